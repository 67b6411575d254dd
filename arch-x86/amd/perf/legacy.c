// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's core counters before PerfMonV2. Each has its own enable bit and there is no common one.
 * There are no overflow flags either: a counter has overflowed once it is positive.
 */
#include "arch-x86/ibs/perf/forward.h"
#include "driver.h"

static void legacy_reset(const struct xpmu_caps *caps)
{
	xpmu_amd_reset(caps);
	if (caps->features & AMD_HAS_BRS)
		xpmu_amd_brs_forget();
}

/*
 * Write the event selects of @counters, without the bits in @clear. A disabled counter keeps its
 * event, which decides whether a read returns the core's counter or the northbridge's.
 *
 * The counters can only stop and start one after another. Both go through this one copy of the
 * loop, so that each counter runs for the same number of the kernel's instructions. Otherwise the
 * counts of a group would drift apart at every pause.
 */
static noinline void write_selects(const struct xpmu_schedule *sched, u32 counters, u64 clear)
{
	while (counters) {
		unsigned int counter = xpmu_pop_bit(&counters);

		amd_write_select(counter, amd_event_select(sched->config[counter]) & ~clear);
	}
}

/* Returns the counters that it has given the Merge event. */
static noinline u32 start_merges(const struct xpmu_schedule *sched, u32 counters)
{
	u32 merges = 0;

	while (counters) {
		unsigned int counter = xpmu_pop_bit(&counters);
		u64 merge = amd_next_event_select(sched->config[counter]);

		if (merge) {
			amd_write_select(counter + 1, merge);
			merges |= BIT(counter + 1);
		}
	}
	return merges;
}

static void legacy_pause(void)
{
	struct amd_cpu *cpu = this_cpu_ptr(&xpmu_amd_cpu);

	cpu->paused = this_cpu_xchg(xpmu_amd_cpu.enabled, 0);
	write_selects(this_cpu_read(xpmu_x86_cpu.sched), cpu->paused & ~cpu->borrowed,
		      cpu->unusable | EVTSEL_EN);
	for (u32 merges = cpu->paused & cpu->borrowed; unlikely(merges);)
		amd_write_select(xpmu_pop_bit(&merges), 0);
	if (unlikely(cpu->records))
		xpmu_amd_brs_stop();
}

static void legacy_resume(void)
{
	struct x86_cpu *x86 = this_cpu_ptr(&xpmu_x86_cpu);
	struct amd_cpu *cpu = this_cpu_ptr(&xpmu_amd_cpu);
	u32 running = x86_begin_resume(x86);

	cpu->paused = 0;
	cpu->enabled = running;
	if (unlikely(running & cpu->branching) && !amd_branches_await_nmi(cpu, x86))
		xpmu_amd_brs_start();

	/* The Merge event must be there before the counter that it extends starts. */
	if (unlikely(cpu->borrowed))
		cpu->enabled |= start_merges(x86->sched, running);
	write_selects(x86->sched, running, cpu->unusable);
	x86_end_resume(x86);
}

static noinline void prepare_extras(struct amd_cpu *cpu, unsigned int counter, u64 config,
				    bool starts)
{
	if (config & NOTE_MERGED)
		amd_borrow_next(cpu, counter);
	if (config & NOTE_BRANCHES && starts) {
		cpu->branching = BIT(counter);
		xpmu_amd_brs_forget();
	}
}

/* A counter gets its event while disabled; legacy_resume() enables it with a second write. */
static void legacy_program(const struct xpmu_schedule *sched, unsigned long config,
			   unsigned long value, unsigned long toggled)
{
	struct amd_cpu *cpu = this_cpu_ptr(&xpmu_amd_cpu);

	x86_note_program(sched, config);
	/* Another core may have used a shared northbridge counter, so reload it as well. */
	if (x86_this_caps()->shared)
		value |= config;
	cpu->borrowed &= ~sched->running;
	cpu->branching &= ~toggled;

	if (config & sched->running)
		write_selects(sched, config & sched->running, cpu->unusable | EVTSEL_EN);
	for (u32 todo = (config | value | toggled) & sched->running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		if (unlikely(sched->config[counter] & (NOTE_MERGED | NOTE_BRANCHES)))
			prepare_extras(cpu, counter, sched->config[counter],
				       toggled & BIT(counter));
		if (value & BIT(counter)) {
			amd_write_count(counter, sched->value[counter]);
			this_cpu_or(xpmu_amd_cpu.armed, BIT(counter));
		}
	}
}

/*
 * Note an overflow as soon as a read shows it. The core may reload the counter before the NMI
 * arrives, and the handler could then not tell that the NMI is ours.
 */
static u64 legacy_read(unsigned int counter)
{
	s64 value = amd_read_count(counter);

	if (unlikely(value >= 0) && this_cpu_read(xpmu_amd_cpu.armed) & BIT(counter)) {
		/* Expect the NMI first: once the counter is disarmed, the handler ignores it. */
		xpmu_x86_expect_nmi();
		this_cpu_and(xpmu_amd_cpu.armed, ~BIT(counter));
		this_cpu_or(xpmu_x86_cpu.pending, BIT(counter));
	}
	return value;
}

/* An event is marked as stopped before its counter is read, and a late NMI can come in between. */
bool xpmu_amd_legacy_poll(void)
{
	const struct amd_cpu *cpu = this_cpu_ptr(&xpmu_amd_cpu);
	u32 todo = cpu->armed & (this_cpu_read(xpmu_x86_cpu.sched)->running | cpu->paused);

	while (todo)
		legacy_read(xpmu_pop_bit(&todo));
	return false;
}

/* Read the counters again: the pause may have cancelled the NMI of one that had just overflowed. */
static unsigned long legacy_ack(void)
{
	xpmu_amd_legacy_poll();
	return this_cpu_xchg(xpmu_x86_cpu.pending, 0);
}

static enum xpmu_sample legacy_sample(struct perf_event *event, struct perf_sample_data *data,
				      struct pt_regs **regs)
{
	enum xpmu_sample action = xpmu_filter_skid(event, regs);

	if (unlikely(has_branch_stack(event)) && action == XPMU_SAMPLE_TAKE)
		perf_sample_save_brstack(data, event, xpmu_amd_brs_read(event), NULL);
	return action;
}

/* A branch has no tag for its task, so the new task must not see the old one's. */
static void legacy_switch_task(const struct xpmu_schedule *sched, struct task_struct *task,
			       void *storage, bool sched_in)
{
	if (sched_in)
		xpmu_amd_brs_forget();
}

const struct xpmu_ops xpmu_amd_legacy_ops = {
	.reset		= legacy_reset,
	.pause		= legacy_pause,
	.resume		= legacy_resume,
	.program	= legacy_program,
	.read		= legacy_read,
	.ack		= legacy_ack,
	.sample		= legacy_sample,
	.switch_task	= legacy_switch_task,
	.cpu_up		= xpmu_x86_cpu_up,
	.domain		= xpmu_amd_node_of,
	.forward	= xpmu_ibs_forward,
	.open		= xpmu_amd_open,
	.lacks_flags	= true,
};
