/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Starting, stopping and reading events: 64-bit totals over narrow counters.
 *
 * Starting and stopping happen while the PMU is paused, and only edit the schedule. The last
 * resume writes what has changed. What every context switch runs is inline.
 *
 * Firmware, hypervisors and other tools write these registers too. So an event that
 * starts has all of its registers written, and a reading is believed only if the
 * counter can have got there by counting.
 */
#ifndef XPMU_COUNTER_H
#define XPMU_COUNTER_H

#include <linux/math64.h>

#include "state.h"

static __always_inline void xpmu_pause(struct xpmu_cpu *cpu)
{
	if (!cpu->pauses++ && cpu->sched.running) {
		cpu->ops->pause();
		if (unlikely(xpmu_any_gathers(cpu)))
			cpu->ops->drain();
	}
	barrier();
}

void xpmu_resume(struct xpmu_cpu *cpu);

/* Make an NMI leave the core's state alone, as a pause does, but let the counters run on. */
static __always_inline void xpmu_block_nmi(struct xpmu_cpu *cpu)
{
	cpu->pauses++;
	barrier();
}

static __always_inline void xpmu_unblock_nmi(struct xpmu_cpu *cpu)
{
	barrier();
	cpu->pauses--;
	barrier();
	if (unlikely(cpu->resume_needed) && !cpu->pauses) {
		xpmu_pause(cpu);
		xpmu_resume(cpu);
	}
}

static __always_inline void xpmu_update_userpage(struct perf_event *event)
{
	if (READ_ONCE(event->rb))
		perf_event_update_userpage(event);
}

static __always_inline const struct xpmu_range *xpmu_range_of(const struct perf_event *event)
{
	return to_xpmu_event(event)->constraint.range;
}

/*
 * Set prev_count or period_left. Only this CPU uses them, so a plain store will do, and a 32-bit
 * CPU is spared the atomic loop of local64_set().
 */
static __always_inline void xpmu_set_private(local64_t *field, u64 value)
{
	*field = (local64_t)LOCAL64_INIT(value);
}

/* A counter is loaded with a value in the half of its range that comes before the overflow. */
static inline bool xpmu_is_past_overflow(const struct xpmu_range *range, u64 value)
{
	return !((value ^ range->overflow_at) & range->top_bit);
}

/* How many events after its last update or load the counter overflows. */
static inline u64 xpmu_distance_left(struct perf_event *event)
{
	const struct xpmu_range *range = xpmu_range_of(event);

	return (range->overflow_at - local64_read(&event->hw.prev_count)) & range->mask;
}

/* Whether the counter overflows as its event's period ends, and not merely when it wraps. */
bool xpmu_overflows_for_sample(const struct xpmu_cpu *cpu, struct perf_event *event);

/*
 * Have the next resume load the counter. @value is not masked to the counter's width, because a
 * program that reads the counter itself extends the sign.
 */
static __always_inline void xpmu_event_load(struct xpmu_cpu *cpu, struct perf_event *event,
					    unsigned int counter, u64 value)
{
	cpu->sched.value[counter] = value;
	cpu->sched.new_value |= BIT(counter);
	xpmu_set_private(&event->hw.prev_count, value);
}

/*
 * Begin a sampling event's next period, and return what is left of it. Events since the last one
 * ended count toward it.
 */
static inline s64 xpmu_event_next_period(struct perf_event *event)
{
	u64 shortest = to_xpmu_event(event)->constraint.min_period;
	struct hw_perf_event *hw = &event->hw;
	s64 left;

	hw->last_period = max(hw->sample_period, shortest);
	left = local64_read(&hw->period_left) + hw->last_period;
	xpmu_set_private(&hw->period_left, left);
	return left;
}

/*
 * A sample that is late stands for all the periods that have ended by now. With @left of a period
 * of @period, which is 0 or less, return how many events those further periods have.
 */
static inline u64 xpmu_periods_overrun(s64 left, u64 period)
{
	return (div64_u64(-left, period) + 1) * period;
}

static __always_inline void xpmu_event_mark_started(struct xpmu_cpu *cpu, struct perf_event *event,
						    unsigned int counter)
{
	lockdep_assert_once(cpu->pauses);

	cpu->sched.running |= BIT(counter);
	event->hw.state = 0;
}

bool xpmu_reading_is_valid(struct xpmu_cpu *cpu, struct perf_event *event, u64 now);
void xpmu_update_period(struct perf_event *event, u64 delta);

/* The caller has blocked the overflow NMI, so a 64-bit CPU can use a plain addition. */
static __always_inline void xpmu_add_to_count(struct perf_event *event, u64 delta)
{
	if (IS_ENABLED(CONFIG_64BIT))
		local64_set(&event->count, local64_read(&event->count) + delta);
	else
		local64_add(delta, &event->count);
}

/* Add what a started event's @counter has counted since the last update. */
static __always_inline void __xpmu_event_update(struct xpmu_cpu *cpu, struct perf_event *event,
						unsigned int counter)
{
	const struct xpmu_range *range;
	u64 now, before, delta;

	lockdep_assert_once(cpu->pauses);

	/* It was started during this pause, and the register does not have its value yet. */
	if (unlikely(cpu->sched.new_value & BIT(counter)))
		return;

	now = cpu->ops->read(counter);
	before = local64_read(&event->hw.prev_count);
	range = xpmu_range_of(event);
	delta = (now - before) & range->mask;

	/* The top bit shows a counter that has gone backwards, or has overflowed. */
	if (unlikely((delta | (now ^ before)) & range->top_bit) &&
	    !xpmu_reading_is_valid(cpu, event, now))
		return;

	xpmu_set_private(&event->hw.prev_count, now);
	if (likely(to_xpmu_event(event)->is_counting))
		xpmu_add_to_count(event, delta);
	else
		xpmu_update_period(event, delta);
}

/*
 * Mark an event as stopped; it keeps its @counter. Returns true if it was running, and the caller
 * must then update its count.
 */
static __always_inline bool xpmu_event_mark_stopped(struct xpmu_cpu *cpu, struct perf_event *event,
						    unsigned int counter)
{
	if (unlikely(event->hw.state))
		return false;

	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	cpu->sched.running &= ~BIT(counter);
	return true;
}

/* Start an event on its counter, or reload it after an update. */
void xpmu_event_start(struct xpmu_cpu *cpu, struct perf_event *event);
/* __xpmu_event_update() for callers that can afford a call. */
void xpmu_event_update(struct xpmu_cpu *cpu, struct perf_event *event);
void xpmu_event_stop(struct xpmu_cpu *cpu, struct perf_event *event);

#endif /* XPMU_COUNTER_H */
