// SPDX-License-Identifier: GPL-2.0
/*
 * As a CPU first comes online, see that its counters move and that an overflow interrupts.
 * What holds a counter, such as firmware, can let go at any time, so stuck ones are tried again.
 */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/cleanup.h>
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>

#include "state.h"

#define STEP_US		10
#define STEPS_TO_MOVE	100
/* A busy hypervisor can deliver the interrupt very late. Only a broken CPU waits this out. */
#define STEPS_TO_INTERRUPT	25000
/* If one CPU gets no interrupt, the others probably get none either, and there can be many. */
#define STEPS_AFTER_A_FAILURE	1000
#define CYCLES_TO_OVERFLOW	10000

static bool selftest = true;
module_param(selftest, bool, 0444);
MODULE_PARM_DESC(selftest, "0 takes it on trust that the counters and their interrupt work");

/* Guards the masks of stuck and of dead counters. */
static DEFINE_MUTEX(testing);

/* One counter runs at a time, under a schedule that is not the CPU's own. */
struct trial {
	struct xpmu *xpmu;
	unsigned int steps_to_move;
	struct xpmu_caps caps;
	struct perf_event_attr attr;
	struct xpmu_mapping mapping;
	struct xpmu_schedule sched;
	struct xpmu_reason names;
};

static struct trial *new_trial(struct xpmu *xpmu, unsigned int steps_to_move)
{
	struct trial *trial = kzalloc(sizeof(*trial), GFP_KERNEL);

	if (trial) {
		trial->xpmu = xpmu;
		trial->steps_to_move = steps_to_move;
		trial->caps = xpmu->caps;
	}
	return trial;
}

/* Schedule an event on one of @counters, even a dead one. Returns false if none can count it. */
static bool place(struct trial *trial, u32 type, u64 config, unsigned long counters)
{
	trial->attr.type = type;
	trial->attr.config = config;
	trial->caps.dead = ~counters;

	xpmu_schedule_init(&trial->sched, &trial->caps);
	return !xpmu_map(&trial->mapping, &trial->caps, &trial->attr, NULL, false, NULL) &&
	       xpmu_schedule_add(&trial->sched, &trial->mapping.constraint) == XPMU_PLACED;
}

/* Start the event that was placed, to overflow after @distance events, or as late as it can. */
static void start(struct trial *trial, u64 distance)
{
	const struct xpmu_constraint *event = &trial->mapping.constraint;
	const struct xpmu_range *range = event->chosen->range;
	unsigned long counter = BIT(event->counter);
	const struct xpmu *xpmu = trial->xpmu;

	trial->sched.value[event->counter] = range->overflow_at - (distance ?: range->max_period);
	trial->sched.running = counter;
	xpmu->ops->reset(&xpmu->caps);
	xpmu->ops->program(&trial->sched, counter, counter, counter);
	xpmu->ops->resume();
}

static void stop(struct trial *trial)
{
	trial->xpmu->ops->pause();
	trial->xpmu->ops->reset(&trial->xpmu->caps);
}

static bool moves(struct trial *trial, unsigned int counter, bool by_increment)
{
	const struct xpmu *xpmu = trial->xpmu;
	bool moved = false;
	u64 before;

	guard(irqsave)();
	start(trial, 0);
	before = xpmu->ops->read(counter);
	for (unsigned int i = 0; i < trial->steps_to_move && !moved; i++) {
		if (i)
			udelay(STEP_US);
		if (by_increment)
			xpmu->ops->increment(BIT(counter));
		moved = xpmu->ops->read(counter) != before;
	}
	stop(trial);
	return moved;
}

/* A counter that can count none of the events that are sure to occur is taken to work. */
static bool is_stuck(struct trial *trial, unsigned int counter)
{
	static const u8 sure[] = {
		PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_REF_CPU_CYCLES,
	};

	if (trial->xpmu->ops->increment && place(trial, PERF_TYPE_RAW, 0, BIT(counter)))
		return !moves(trial, counter, true);

	for (unsigned int i = 0; i < ARRAY_SIZE(sure); i++)
		if (place(trial, PERF_TYPE_HARDWARE, sure[i], BIT(counter)))
			return !moves(trial, counter, false);
	return false;
}

static unsigned long find_stuck(struct trial *trial, unsigned long counters)
{
	struct xpmu *xpmu = trial->xpmu;
	unsigned long stuck = 0;

	while (counters) {
		unsigned int counter = xpmu_pop_bit(&counters);

		if (is_stuck(trial, counter))
			stuck |= BIT(counter);
	}

	if (stuck & ~xpmu->maybe_user_only && xpmu->ops->find_user_only) {
		guard(irqsave)();
		xpmu->ops->find_user_only(xpmu);
	}
	return stuck;
}

bool xpmu_selftest_interrupt(struct xpmu_cpu *cpu)
{
	cpu->ops->pause();
	if (!cpu->ops->ack()) {
		cpu->ops->resume();
		return false;
	}

	WRITE_ONCE(cpu->awaits_interrupt, false);
	return true;
}

static bool lacks_interrupt(struct trial *trial, struct xpmu_cpu *cpu)
{
	static unsigned int steps = STEPS_TO_INTERRUPT;
	const struct xpmu *xpmu = trial->xpmu;
	bool lacks;

	if (!place(trial, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
		   ~(xpmu->caps.table->no_sampling | xpmu->caps.dead | xpmu->maybe_user_only)))
		return false;

	scoped_guard(irqsave) {
		cpu->awaits_interrupt = true;
		start(trial, CYCLES_TO_OVERFLOW);
	}

	/* This spins, because a CPU that sleeps might count no cycles. */
	for (unsigned int i = 0; i < steps && READ_ONCE(cpu->awaits_interrupt); i++)
		udelay(STEP_US);

	guard(irqsave)();
	lacks = cpu->awaits_interrupt;
	stop(trial);
	cpu->awaits_interrupt = false;
	if (lacks)
		steps = STEPS_AFTER_A_FAILURE;
	return lacks;
}

static void report_stuck(struct trial *trial, unsigned int number, unsigned long counters,
			 const char *consequence)
{
	if (!counters)
		return;

	xpmu_reason_clear(&trial->names);
	xpmu_say_counters(&trial->names, trial->caps.table, counters);
	pr_warn("%s: CPU %u: counters that do not move %s (%s): %s\n", trial->xpmu->name, number,
		consequence, xpmu_why_dead(&trial->caps), trial->names.text);
}

/* An event can move to any CPU, so a counter that is stuck on one is taken to be so on all. */
static void set_stuck(struct xpmu *xpmu, unsigned long stuck)
{
	lockdep_assert_held(&testing);
	WRITE_ONCE(xpmu->caps.dead, stuck & ~xpmu->maybe_user_only);
	WRITE_ONCE(xpmu->stuck, stuck);
}

/* Returns whether the CPU has passed. */
static bool test_cpu(struct trial *trial, unsigned int number)
{
	struct xpmu *xpmu = trial->xpmu;
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);
	unsigned long stuck;
	bool no_interrupt;

	/*
	 * Reset the PMU to clear any pending overflow, since the interrupt handler does not
	 * acknowledge one during the pause.
	 */
	scoped_guard(irqsave) {
		xpmu_save_counters(cpu);
		xpmu->ops->reset(&xpmu->caps);
	}

	stuck = find_stuck(trial, xpmu->caps.counters & ~xpmu->caps.dead);
	cpu->stuck = stuck | xpmu->caps.dead;
	set_stuck(xpmu, xpmu->stuck | stuck);
	no_interrupt = !cpu->polled && lacks_interrupt(trial, cpu);

	scoped_guard(irqsave) {
		if (no_interrupt) {
			cpumask_set_cpu(number, &xpmu->polled);
			xpmu_poll_always(cpu);
		}
		xpmu_restore_counters(xpmu);
	}

	report_stuck(trial, number, stuck & ~xpmu->maybe_user_only, "are given no events");
	report_stuck(trial, number, stuck & xpmu->maybe_user_only, "count user space at most");
	if (no_interrupt)
		pr_warn("%s: CPU %u: an overflow did not interrupt; a timer takes its place\n",
			xpmu->name, number);
	return !stuck && !no_interrupt;
}

/* A hotplug callback calls this, so CPUs take turns. */
void xpmu_selftest(struct xpmu *xpmu, unsigned int number)
{
	bool first = cpumask_empty(&xpmu->tested), passed;
	u64 began;

	if (!selftest || xpmu->caps.table->family->is_software ||
	    !cpumask_test_cpu(number, &xpmu->cpus) || cpumask_test_cpu(number, &xpmu->tested))
		return;

	guard(mutex)(&testing);
	struct trial *trial __free(kfree) = new_trial(xpmu, STEPS_TO_MOVE);

	if (!trial) {
		pr_warn("%s: no memory for the self-test of CPU %u\n", xpmu->name, number);
		return;
	}

	cpumask_set_cpu(number, &xpmu->tested);

	scoped_guard(preempt) {
		began = sched_clock();
		passed = test_cpu(trial, number);
	}

	/* Of the other CPUs, only failures are logged. */
	if (passed && first)
		pr_info("%s: CPU %u passed the self-test in %llu us\n", xpmu->name, number,
			div_u64(sched_clock() - began, NSEC_PER_USEC));
}

static void retest_cpu(void *data)
{
	struct trial *trial = data;
	struct xpmu *xpmu = trial->xpmu;
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);

	xpmu_save_counters(cpu);
	cpu->stuck = find_stuck(trial, cpu->stuck);
	xpmu_restore_counters(xpmu);
}

/*
 * Any user can trigger this with a failing open, and it pauses running events. So each counter is
 * read back just once, with no delay.
 */
bool xpmu_selftest_again(struct xpmu *xpmu)
{
	struct trial *trial __free(kfree) = new_trial(xpmu, 1);
	unsigned long stuck = 0, was_stuck, was_dead;
	unsigned int number;

	if (!trial)
		return false;

	guard(mutex)(&testing);
	was_stuck = xpmu->stuck;
	was_dead = xpmu->caps.dead;
	for_each_cpu(number, &xpmu->tested) {
		struct xpmu_cpu *cpu = per_cpu_ptr(xpmu->cpu, number);

		/* The call fails for a CPU that is offline, whose last result then stands. */
		if (cpu->stuck & ~stuck)
			smp_call_function_single(number, retest_cpu, trial, true);
		stuck |= cpu->stuck;
	}

	set_stuck(xpmu, stuck);
	if (xpmu->caps.dead != was_dead)
		pr_info("%s: %lu counters that did not move are given events now\n", xpmu->name,
			hweight_long(was_dead & ~xpmu->caps.dead));
	return stuck != was_stuck || xpmu->caps.dead != was_dead;
}
