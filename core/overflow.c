// SPDX-License-Identifier: GPL-2.0
/* The overflow loop. */
#include <linux/sched/clock.h>

#include "counter.h"

static enum xpmu_sample ask_backend(struct xpmu_cpu *cpu, struct perf_event *event,
				    struct perf_sample_data *data, struct pt_regs **regs)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	enum xpmu_sample verdict = cpu->ops->sample(event, data, regs);

	/* A retry escapes throttling, so there is only one. */
	if (unlikely(verdict == XPMU_SAMPLE_RETRY && xevent->retried)) {
		perf_log_lost_samples(event, 1);
		verdict = XPMU_SAMPLE_DROP;
	}
	xevent->retried = verdict == XPMU_SAMPLE_RETRY;
	return verdict;
}

static void take_sample(struct xpmu_cpu *cpu, struct perf_event *event, struct pt_regs *regs)
{
	enum xpmu_sample verdict = XPMU_SAMPLE_TAKE;
	struct perf_sample_data data;

	perf_sample_data_init(&data, 0, event->hw.last_period);
	if (cpu->ops->sample)
		verdict = ask_backend(cpu, event, &data, &regs);
	if (likely(verdict != XPMU_SAMPLE_RETRY)) {
		to_xpmu_event(event)->owes_sample = false;
		xpmu_next_period(event);
	}

	/* perf may read, stop or start the event from here, so it must be running. */
	xpmu_start(cpu, event);
	xpmu_update_userpage(event);
	if (verdict == XPMU_SAMPLE_TAKE ? perf_event_overflow(event, &data, regs) :
	    verdict == XPMU_SAMPLE_DROP && perf_event_account_interrupt(event))
		xpmu_stop(cpu, event);
}

/*
 * The flag may be a wrap, a part of a long period, or left over from the
 * counter's last event. Only the count says whether a sample is due.
 */
static void serve(struct xpmu_cpu *cpu, struct perf_event *event, struct pt_regs *regs)
{
	xpmu_stop(cpu, event);
	if (to_xpmu_event(event)->owes_sample) {
		take_sample(cpu, event, regs);
	} else {
		xpmu_start(cpu, event);
		xpmu_update_userpage(event);
	}
}

bool xpmu_overflow(struct xpmu *xpmu, struct pt_regs *regs)
{
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);
	u64 began = sched_clock();
	u32 overflowed;

	/* A misrouted interrupt, on a CPU that does not have this PMU */
	if (unlikely(!cpu->ops))
		return false;

	if (unlikely(cpu->pauses)) {
		cpu->deferred = true;
		return true;
	}

	/* Paused, reloading loses no event and a group's samples agree with each other. */
	xpmu_pause(cpu);
	overflowed = cpu->ops->ack();
	/* One event's handler may stop another. */
	for (u32 todo = overflowed; (todo &= cpu->plan.running);)
		serve(cpu, to_perf_event(cpu->plan.event[xpmu_pop_bit(&todo)]), regs);
	xpmu_resume(cpu);

	perf_sample_event_took(sched_clock() - began);
	return overflowed;
}
