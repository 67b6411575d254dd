// SPDX-License-Identifier: GPL-2.0
/* Serving overflows and taking samples, from the interrupt or from the timer that replaces it. */
#include <linux/irq_work.h>
#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>
#include <asm/irq_regs.h>

#include "counter.h"

enum xpmu_sample xpmu_filter_skid(struct perf_event *event, struct pt_regs **regs)
{
	if (!event->attr.exclude_kernel || user_mode(*regs))
		return XPMU_SAMPLE_TAKE;

	/* A hypervisor's callback shows nobody the registers, and its guest is waiting. */
	if (IS_ENABLED(CONFIG_GUEST_PERF_EVENTS) && !is_default_overflow_handler(event))
		return XPMU_SAMPLE_TAKE;

	/* A guest's sample has the guest's address, but the host's registers. */
	if (perf_guest_state() && !(event->attr.sample_type & PERF_SAMPLE_REGS_INTR))
		return XPMU_SAMPLE_TAKE;

	/*
	 * Attribute the sample to where the task entered the kernel. An NMI cannot do that, since
	 * it may have arrived before the entry code had saved the user registers.
	 */
	if (in_nmi() || current->flags & PF_KTHREAD || !user_mode(task_pt_regs(current)))
		return XPMU_SAMPLE_RETRY;

	*regs = task_pt_regs(current);
	return XPMU_SAMPLE_TAKE;
}

static enum xpmu_sample filter_interrupt(struct xpmu_cpu *cpu, struct perf_event *event,
					 struct perf_sample_data *data, struct pt_regs **regs)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	enum xpmu_sample action = cpu->ops->sample ? cpu->ops->sample(event, data, regs) :
						     xpmu_filter_skid(event, regs);

	/* perf does not throttle retries, so a sample gets only one. */
	if (unlikely(action == XPMU_SAMPLE_RETRY && xevent->retried)) {
		perf_log_lost_samples(event, 1);
		action = XPMU_SAMPLE_DROP;
	}
	xevent->retried = action == XPMU_SAMPLE_RETRY;
	return action;
}

/* The timer can fire at a privilege level that the event excludes. The sample then waits. */
static enum xpmu_sample filter_timer(const struct perf_event *event, struct pt_regs *regs)
{
	if (!regs || (user_mode(regs) ? event->attr.exclude_user : event->attr.exclude_kernel))
		return XPMU_SAMPLE_RETRY;
	return XPMU_SAMPLE_TAKE;
}

static __always_inline void take_sample(struct xpmu_cpu *cpu, struct perf_event *event,
					struct pt_regs *regs)
{
	struct hw_perf_event *hw = &event->hw;
	struct perf_sample_data data;
	enum xpmu_sample action;
	u64 period = 0;
	s64 left;

	perf_sample_data_init(&data, 0, hw->last_period);
	action = cpu->serving ? filter_interrupt(cpu, event, &data, &regs) :
				filter_timer(event, regs);
	if (unlikely(action == XPMU_SAMPLE_RETRY)) {
		xpmu_event_start(cpu, event);
		return;
	}

	left = xpmu_event_next_period(event);
	to_xpmu_event(event)->sample_due = false;

	/*
	 * In frequency mode perf works out the rate of events from last_period, so that must cover
	 * all that a late sample stands for.
	 */
	if (unlikely(left <= 0)) {
		u64 ended = xpmu_periods_overrun(left, hw->last_period);

		left += ended;
		xpmu_set_private(&hw->period_left, left);
		data.period += ended;
		period = hw->last_period;
		hw->last_period = data.period;
	}

	/* perf may read, stop or start the event while it takes the sample. */
	xpmu_event_start(cpu, event);
	if (action == XPMU_SAMPLE_TAKE ? perf_event_overflow(event, &data, regs) :
					 perf_event_account_interrupt(event))
		xpmu_event_stop(cpu, event);

	/* If period_left has changed, perf has begun another period, with its own last_period. */
	if (unlikely(period) && local64_read(&hw->period_left) == left)
		hw->last_period = period;
}

/*
 * Handle overflows. The timer passes the counters that it has found @due. The interrupt passes 0,
 * and the counters then come from the overflow flags.
 */
static bool serve(struct xpmu_cpu *cpu, struct pt_regs *regs, unsigned long due)
{
	u64 began = sched_clock();

	lockdep_assert_once(!cpu->pauses && !cpu->serving);

	/* While paused, reloading loses no event and a group's samples agree with each other. */
	xpmu_pause(cpu);
	if (likely(!due)) {
		due = cpu->ops->ack();
		cpu->serving = due;
	}

	/* One event's handler may stop another. */
	for (unsigned long todo = due; (todo &= cpu->sched.running);) {
		struct perf_event *event = xpmu_pop_event(cpu, &todo);

		/*
		 * An overflow may be a mere wrap, a part of a long period, or left over from
		 * the counter's last event. Only the count says whether a sample is due.
		 */
		xpmu_event_update(cpu, event);
		if (likely(to_xpmu_event(event)->sample_due))
			take_sample(cpu, event, regs);
		else
			xpmu_event_start(cpu, event);
	}

	cpu->serving = 0;
	xpmu_resume(cpu);
	perf_sample_event_took(sched_clock() - began);
	return due;
}

bool xpmu_overflow(struct xpmu *xpmu, struct pt_regs *regs)
{
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);

	/* A misrouted interrupt, on a CPU that does not have this PMU */
	if (unlikely(!cpu->ops))
		return false;
	if (likely(!cpu->pauses))
		return serve(cpu, regs, 0);

	if (cpu->awaits_interrupt)
		return xpmu_selftest_interrupt(cpu);
	cpu->resume_needed = true;
	return in_nmi();
}

static bool needs_serving(const struct xpmu_cpu *cpu, struct perf_event *event)
{
	const struct xpmu_range *range = xpmu_range_of(event);

	if (to_xpmu_event(event)->sample_due ||
	    xpmu_is_past_overflow(range, local64_read(&event->hw.prev_count)))
		return true;

	/* If the overflow would not end a period, reload the counter well before it. */
	return xpmu_distance_left(event) < range->max_period / 2 &&
	       !xpmu_overflows_for_sample(cpu, event);
}

/* Bring the totals up to date, and return the counters that need more than that. */
static unsigned long update_watched(struct xpmu_cpu *cpu)
{
	unsigned long due = 0;

	xpmu_block_nmi(cpu);
	for (unsigned long todo = cpu->sched.running & cpu->watched; todo;) {
		struct perf_event *event = xpmu_pop_event(cpu, &todo);

		xpmu_event_update(cpu, event);
		if (needs_serving(cpu, event))
			due |= BIT(event->hw.idx);
	}
	xpmu_unblock_nmi(cpu);
	return due;
}

enum hrtimer_restart __cold xpmu_poll(struct hrtimer *timer)
{
	struct xpmu_cpu *cpu = container_of(timer, struct xpmu_cpu, poll);
	unsigned long due;

	/* Keep xpmu_poll_start() from restarting the timer while this function runs. */
	cpu->poll_ns = 0;
	due = cpu->pauses ? 0 : update_watched(cpu);
	if (due) {
		serve(cpu, get_irq_regs(), due);

		/* On a CPU that cannot interrupt itself, perf's wake-ups would wait for a tick. */
		if (!arch_irq_work_has_interrupt())
			irq_work_run();
	}
	return xpmu_poll_again(cpu);
}
