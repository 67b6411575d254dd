// SPDX-License-Identifier: GPL-2.0
/* Resuming the PMU, setting periods, and checking counter values that look overwritten. */
#include "counter.h"

static void program(struct xpmu_cpu *cpu, unsigned long running)
{
	struct xpmu_schedule *sched = &cpu->sched;
	unsigned long config = sched->new_config & running;
	unsigned long value = sched->new_value & running;
	unsigned long toggled = (cpu->started ^ running) | config;

	lockdep_assert_once(!(running & ~xpmu_schedule_used(sched)));

	if (value | toggled) {
		sched->new_config &= ~running;
		sched->new_value &= ~running;
		cpu->started = running;
		cpu->ops->program(sched, config, value, toggled);
	}
	if (unlikely(running & cpu->watched))
		xpmu_poll_start(cpu);
}

void xpmu_resume(struct xpmu_cpu *cpu)
{
	unsigned long running = cpu->sched.running;

	if (cpu->pauses != 1) {
		if (!WARN_ON_ONCE(!cpu->pauses))
			cpu->pauses--;
		return;
	}

	if (running) {
		program(cpu, running);
	} else if (cpu->started && cpu->ops->rest) {
		cpu->ops->rest();
		cpu->started = 0;
	}

	/* Only now may an NMI look at the schedule. */
	barrier();
	cpu->pauses = 0;
	barrier();
	/* If an NMI was put off during the pause, the backend's resume raises it again. */
	cpu->resume_needed = false;
	if (running)
		cpu->ops->resume();
}

bool xpmu_overflows_for_sample(const struct xpmu_cpu *cpu, struct perf_event *event)
{
	return is_sampling_event(event) && !cpu->polled &&
	       local64_read(&event->hw.period_left) <= (s64)xpmu_distance_left(event);
}

/*
 * A counter is never loaded for less than the minimum period. If it were reloaded with that period
 * at each start, a task that runs only briefly each time would never overflow. So leave the
 * counter where it was stopped, if the register still holds that value. Returns true if the
 * counter is left alone.
 */
static noinline __cold bool continue_without_reload(struct xpmu_cpu *cpu, struct perf_event *event)
{
	u64 value = local64_read(&event->hw.prev_count), distance = xpmu_distance_left(event);
	unsigned int counter = event->hw.idx;

	if (!distance || distance >= to_xpmu_event(event)->constraint.min_period ||
	    (s64)distance < local64_read(&event->hw.period_left) ||
	    cpu->sched.new_value & BIT(counter) ||
	    (cpu->ops->read(counter) ^ value) & xpmu_range_of(event)->mask)
		return false;

	cpu->sched.value[counter] = value;
	return true;
}

/* Choose the counter's start value for a sampling event, or for one that user space owns. */
static void set_period(struct xpmu_cpu *cpu, struct perf_event *event, unsigned int counter)
{
	const struct xpmu_range *range = xpmu_range_of(event);
	struct xpmu_event *xevent = to_xpmu_event(event);
	s64 left;

	if (unlikely(xevent->constraint.user_owned)) {
		/* User space owns the counter, so restore the value that it last had. */
		left = xpmu_distance_left(event);
	} else {
		/* perf asks for a new period by zeroing what is left of the old one. */
		left = local64_read(&event->hw.period_left);
		if (unlikely(left <= 0) && !xevent->sample_due)
			left = xpmu_event_next_period(event);

		/* Without an interrupt, an overflow could stop counters or jam a shared line. */
		if (unlikely(left > (s64)range->max_period || cpu->polled)) {
			left = range->max_period;
		} else if (unlikely(left <= xevent->constraint.min_period)) {
			if (continue_without_reload(cpu, event))
				return;
			left = xevent->constraint.min_period;
		}
	}
	xpmu_event_load(cpu, event, counter, range->overflow_at - left);
}

void xpmu_update_period(struct perf_event *event, u64 delta)
{
	s64 left = local64_read(&event->hw.period_left) - delta;

	if (unlikely(to_xpmu_event(event)->constraint.user_owned))
		return;

	xpmu_set_private(&event->hw.period_left, left);
	to_xpmu_event(event)->sample_due = left <= 0;
	xpmu_add_to_count(event, delta);
}

/* A counter reads as if it had overflowed. Has it, or has somebody zeroed it? */
static bool has_overflowed(const struct xpmu_cpu *cpu, struct perf_event *event)
{
	const struct xpmu_ops *ops = cpu->ops;

	/*
	 * Without a reliable flag, a wrap and a zeroed counter look the same. Believe the overflow
	 * if the counter was loaded to end a period. The timer reloads all other counters before
	 * they can overflow.
	 */
	if ((ops->lacks_flags || cpu->caps->table->loses_overflows) &&
	    xpmu_overflows_for_sample(cpu, event))
		return true;

	return !ops->lacks_flags && (!ops->overflowed || ops->overflowed(event->hw.idx));
}

/* The rest of xpmu_reading_is_valid(). It is apart so that a sample needs no stack frame there. */
static noinline bool validate_reading_slowpath(struct xpmu_cpu *cpu, struct perf_event *event,
					       bool crossed)
{
	if ((crossed && has_overflowed(cpu, event)) || to_xpmu_event(event)->constraint.user_owned)
		return true;

	/*
	 * Whatever wrote a running event's counter may have written its other registers too, so
	 * program them all again. In another PMU's NMI (a read from BPF), leave that to the next
	 * reading.
	 */
	if (!event->hw.state && (cpu->serving || !in_nmi())) {
		cpu->sched.new_config |= BIT(event->hw.idx);
		cpu->resume_needed = true;
		xpmu_event_start(cpu, event);
	}
	return false;
}

/*
 * @now is behind the last reading, or in the other half of the counter's range. Return whether
 * counting can explain that. If not, something has overwritten the counter, and the events since
 * the last reading are lost.
 */
bool xpmu_reading_is_valid(struct xpmu_cpu *cpu, struct perf_event *event, u64 now)
{
	const struct xpmu_range *range = xpmu_range_of(event);
	bool crossed = xpmu_is_past_overflow(range, now) &&
		       !xpmu_is_past_overflow(range, local64_read(&event->hw.prev_count));

	if (likely(crossed && cpu->serving & BIT(event->hw.idx) && !cpu->ops->lacks_flags))
		return true;
	return validate_reading_slowpath(cpu, event, crossed);
}

noinline void xpmu_event_start(struct xpmu_cpu *cpu, struct perf_event *event)
{
	unsigned int counter = event->hw.idx;

	xpmu_event_mark_started(cpu, event, counter);
	if (to_xpmu_event(event)->is_counting)
		xpmu_event_load(cpu, event, counter, xpmu_range_of(event)->lowest);
	else
		set_period(cpu, event, counter);
	xpmu_update_userpage(event);
}

noinline void xpmu_event_update(struct xpmu_cpu *cpu, struct perf_event *event)
{
	__xpmu_event_update(cpu, event, event->hw.idx);
}

void xpmu_event_stop(struct xpmu_cpu *cpu, struct perf_event *event)
{
	if (xpmu_event_mark_stopped(cpu, event, event->hw.idx))
		xpmu_event_update(cpu, event);
}
