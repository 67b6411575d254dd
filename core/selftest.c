// SPDX-License-Identifier: GPL-2.0
/* As a CPU first comes online: do its counters move, and does an overflow interrupt? */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/cleanup.h>
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>

#include "counter.h"
#include "map.h"

#define STEP_US		10
#define STEPS_TO_MOVE	100
/* Only a broken CPU waits it out, and a busy hypervisor's can be very late. */
#define STEPS_TO_INTERRUPT	25000
/* Once one has, the rest are likely to be alike, and there can be many. */
#define STEPS_AFTER_A_MUTE	1000
#define CYCLES_TO_OVERFLOW	10000

static bool selftest = true;
module_param(selftest, bool, 0444);
MODULE_PARM_DESC(selftest, "0 takes it on trust that the counters and their interrupt work");

/* One counter at a time runs, under a plan of its own. */
struct trial {
	struct xpmu *xpmu;
	struct perf_event_attr attr;
	struct xpmu_request request;
	struct xpmu_option options[XPMU_MAX_OPTIONS];
	struct xpmu_plan plan;
	struct xpmu_reason reason;
};

/* Plan the event onto the first of @counters that takes it, and return that, or -1. */
static int place(struct trial *trial, u32 type, u64 config, u32 counters)
{
	const struct xpmu_unit *unit = &trial->xpmu->unit;
	struct xpmu_mapping mapping = {
		.unit = unit, .attr = &trial->attr, .request = &trial->request,
		.reason = &trial->reason,
	};

	trial->attr = (struct perf_event_attr){ .type = type, .config = config };
	xpmu_request_init(&trial->request, &trial->attr, trial->options);
	xpmu_reason_clear(&trial->reason);
	if (xpmu_map(&mapping) || !(trial->request.counters & counters))
		return -1;

	for (unsigned int i = 0; i < trial->request.nr_options; i++)
		trial->options[i].counters &= counters;
	xpmu_plan_init(&trial->plan, unit->counters, unit->table->resources.item);
	if (xpmu_plan_add(&trial->plan, &trial->request) != XPMU_PLACED)
		return -1;
	return trial->request.counter;
}

static void start(struct trial *trial, unsigned int counter, u64 distance)
{
	const struct xpmu *xpmu = trial->xpmu;

	trial->plan.value[counter] = xpmu->unit.overflow_at - distance;
	trial->plan.running = BIT(counter);
	xpmu->ops->reset(&xpmu->unit);
	xpmu->ops->program(&trial->plan, BIT(counter), BIT(counter), BIT(counter));
	xpmu->ops->resume();
}

static void stop(struct trial *trial)
{
	trial->xpmu->ops->pause();
	trial->xpmu->ops->reset(&trial->xpmu->unit);
}

static bool moves(struct trial *trial, unsigned int counter, bool by_increment)
{
	const struct xpmu *xpmu = trial->xpmu;
	bool moved = false;
	u64 before;

	guard(irqsave)();
	start(trial, counter, xpmu->unit.max_period);
	before = xpmu->ops->read(counter);
	for (unsigned int i = 0; i < STEPS_TO_MOVE && !moved; i++) {
		if (by_increment)
			xpmu->ops->increment(BIT(counter));
		udelay(STEP_US);
		moved = xpmu->ops->read(counter) != before;
	}
	stop(trial);
	return moved;
}

/* A counter that takes no event that is sure to occur gets the benefit of the doubt. */
static bool is_dead(struct trial *trial, unsigned int counter)
{
	static const u8 sure[] = {
		PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_REF_CPU_CYCLES,
	};

	if (trial->xpmu->ops->increment && place(trial, PERF_TYPE_RAW, 0, BIT(counter)) >= 0)
		return !moves(trial, counter, true);

	for (unsigned int i = 0; i < ARRAY_SIZE(sure); i++)
		if (place(trial, PERF_TYPE_HARDWARE, sure[i], BIT(counter)) >= 0)
			return !moves(trial, counter, false);
	return false;
}

static u32 find_dead_counters(struct trial *trial)
{
	u32 dead = 0;

	for (u32 todo = trial->xpmu->unit.counters; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		dead |= is_dead(trial, counter) << counter;
	}
	return dead;
}

bool xpmu_selftest_interrupt(struct xpmu_cpu *cpu)
{
	cpu->ops->pause();
	if (!cpu->ops->ack()) {
		cpu->ops->resume();
		return false;
	}

	WRITE_ONCE(cpu->on_trial, false);
	return true;
}

static bool is_mute(struct trial *trial, struct xpmu_cpu *cpu)
{
	const struct xpmu *xpmu = trial->xpmu;
	int counter = place(trial, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
			    xpmu->unit.counters & ~xpmu->unit.table->no_sampling &
			    ~xpmu->maybe_user_only);
	static unsigned int patience = STEPS_TO_INTERRUPT;
	bool mute;

	if (counter < 0)
		return false;

	scoped_guard(irqsave) {
		cpu->on_trial = true;
		start(trial, counter, CYCLES_TO_OVERFLOW);
	}

	/* Asleep, the CPU might count no cycles. */
	for (unsigned int i = 0; i < patience && READ_ONCE(cpu->on_trial); i++)
		udelay(STEP_US);

	guard(irqsave)();
	mute = cpu->on_trial;
	stop(trial);
	cpu->on_trial = false;
	if (mute)
		patience = STEPS_AFTER_A_MUTE;
	return mute;
}

static void report_still(struct trial *trial, unsigned int number, u32 counters, const char *fate)
{
	const struct xpmu_unit *unit = &trial->xpmu->unit;

	if (!counters)
		return;

	xpmu_reason_clear(&trial->reason);
	while (counters)
		xpmu_say(&trial->reason, " %s",
			 unit->table->family->counter_names[xpmu_pop_bit(&counters)]);
	pr_warn("%s: CPU %u: counters that do not move %s (%s):%s\n", trial->xpmu->name, number,
		fate, xpmu_why_dead(unit), trial->reason.text);
}

/* Returns whether all is well. */
static bool examine(struct trial *trial, unsigned int number)
{
	struct xpmu *xpmu = trial->xpmu;
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);
	bool mute;
	u32 dead;

	/* Nobody would acknowledge an overflow that is pending. */
	scoped_guard(irqsave) {
		xpmu_let_go_of_registers(cpu);
		xpmu->ops->reset(&xpmu->unit);
	}

	/* An event can move to any CPU, so a counter that is dead on one is dead on all. */
	dead = find_dead_counters(trial);
	WRITE_ONCE(xpmu->unit.dead, xpmu->unit.dead | (dead & ~xpmu->maybe_user_only));
	mute = !cpu->polled && is_mute(trial, cpu);

	scoped_guard(irqsave) {
		if (mute) {
			cpumask_set_cpu(number, &xpmu->polled);
			xpmu_poll_always(cpu);
		}
		xpmu_take_back_registers(xpmu);
	}

	report_still(trial, number, dead & ~xpmu->maybe_user_only, "are given no events");
	report_still(trial, number, dead & xpmu->maybe_user_only, "count user space at most");
	if (mute)
		pr_warn("%s: CPU %u: an overflow did not interrupt; a timer takes its place\n",
			xpmu->name, number);
	return !dead && !mute;
}

/* A hotplug callback, so CPUs take turns. It never keeps one from coming online. */
int xpmu_selftest(unsigned int number, struct hlist_node *node)
{
	struct xpmu *xpmu = hlist_entry(node, struct xpmu, first_online);
	bool first = cpumask_empty(&xpmu->tested), well;
	u64 began;

	if (!selftest || xpmu->unit.table->family->is_software ||
	    !cpumask_test_cpu(number, &xpmu->cpus) || cpumask_test_cpu(number, &xpmu->tested))
		return 0;

	struct trial *trial __free(kfree) = kmalloc(sizeof(*trial), GFP_KERNEL);

	if (!trial) {
		pr_warn("%s: no memory for the self-test of CPU %u\n", xpmu->name, number);
		return 0;
	}

	trial->xpmu = xpmu;
	cpumask_set_cpu(number, &xpmu->tested);

	scoped_guard(preempt) {
		began = sched_clock();
		well = examine(trial, number);
	}

	/* The other CPUs are heard of only if something is wrong. */
	if (well && first)
		pr_info("%s: CPU %u passed the self-test in %llu us\n", xpmu->name, number,
			div_u64(sched_clock() - began, NSEC_PER_USEC));
	return 0;
}
