/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting and periods: 64-bit totals over narrow counters.
 *
 * Starting and stopping happen while paused and only edit the plan; the last
 * resume writes what has changed. All of this is on the context switch path,
 * which is why it is inline.
 */
#ifndef XPMU_COUNTER_H
#define XPMU_COUNTER_H

#include "state.h"

#define XPMU_STOPPED	(PERF_HES_STOPPED | PERF_HES_UPTODATE)

static __always_inline void xpmu_pause(struct xpmu_cpu *cpu)
{
	if (!cpu->pauses++ && cpu->plan.running)
		cpu->ops->pause();
	barrier();
}

/* A pause in name only: it keeps an NMI off, but the counters run on. */
static __always_inline void xpmu_hold(struct xpmu_cpu *cpu)
{
	cpu->pauses++;
	barrier();
}

static __always_inline void xpmu_release(struct xpmu_cpu *cpu)
{
	barrier();
	cpu->pauses--;
	barrier();
	if (unlikely(cpu->deferred) && !cpu->pauses) {
		cpu->deferred = false;
		if (cpu->plan.running)
			cpu->ops->resume();
	}
}

/* Assume nothing of the registers but that all counters are stopped. */
static inline void xpmu_forget_registers(struct xpmu_cpu *cpu)
{
	cpu->started = 0;
	cpu->plan.new_config = cpu->plan.counters;
	cpu->plan.new_value = cpu->plan.counters;
}

static inline void xpmu_rest(struct xpmu_cpu *cpu)
{
	cpu->ops->rest();
	xpmu_forget_registers(cpu);
	/* As all are loaded anyway, let none begin just short of an interrupt. */
	memset(cpu->plan.value, 0, sizeof(cpu->plan.value));
}

static __always_inline void xpmu_program(struct xpmu_cpu *cpu, u32 running)
{
	struct xpmu_plan *plan = &cpu->plan;
	u32 config = plan->new_config & running;
	u32 value = plan->new_value & running;
	u32 toggled = cpu->started ^ running;

	if (config | value | toggled) {
		plan->new_config &= ~running;
		plan->new_value &= ~running;
		cpu->started = running;
		cpu->ops->program(plan, config, value, toggled);
	}
	if (unlikely(running & cpu->watched))
		xpmu_poll_start(cpu);
}

static __always_inline void xpmu_resume(struct xpmu_cpu *cpu)
{
	u32 running = cpu->plan.running;

	if (cpu->pauses > 1) {
		cpu->pauses--;
		return;
	}

	/* With nothing to run, leave all as it is if we may: the same events may be back next. */
	if (running)
		xpmu_program(cpu, running);
	else if (cpu->started && cpu->ops->rest)
		xpmu_rest(cpu);

	/* Only now may an NMI look at the plan. */
	barrier();
	cpu->pauses = 0;
	if (running)
		cpu->ops->resume();
}

static __always_inline void xpmu_update_userpage(struct perf_event *event)
{
	if (READ_ONCE(event->rb))
		perf_event_update_userpage(event);
}

/* Whether a started event's counter holds its value yet. */
static __always_inline bool xpmu_loaded(const struct xpmu_cpu *cpu, unsigned int counter)
{
	return !(cpu->plan.new_value & BIT(counter));
}

/* Such a counter's value is only carried from one turn to the next, in hw.prev_count. */
static __always_inline bool xpmu_is_user_owned(const struct perf_event *event)
{
	return to_xpmu_event(event)->request.user_owned;
}

/* Add what a loaded counter has counted to the total, and return its value. */
static __always_inline u64 xpmu_collect(struct xpmu_cpu *cpu, struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	u64 now = cpu->ops->read(hw->idx);
	u64 delta = (now - local64_read(&hw->prev_count)) & cpu->unit.value_mask;

	local64_set(&hw->prev_count, now);
	if (is_sampling_event(event))
		local64_sub(delta, &hw->period_left);
	else if (unlikely(xpmu_is_user_owned(event)))
		return now;

	local64_add(delta, &event->count);
	return now;
}

/* Begin the next period. Events that came after the last one ended count towards it. */
static inline void xpmu_next_period(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	s64 period = max_t(u64, hw->sample_period, to_xpmu_event(event)->request.min_period);
	s64 left = local64_read(&hw->period_left) + period;

	local64_set(&hw->period_left, left > 0 ? left : period);
	hw->last_period = period;
}

/* How many events a sampling event's counter should take to interrupt; it is set for @now. */
static inline u64 xpmu_sampling_distance(const struct xpmu_cpu *cpu, struct perf_event *event,
					 u64 now)
{
	s64 least = to_xpmu_event(event)->request.min_period, left;
	struct hw_perf_event *hw = &event->hw;

	/* perf asks for a new period by zeroing what is left; an owed sample is due now. */
	if (local64_read(&hw->period_left) <= 0 && !to_xpmu_event(event)->owes_sample)
		xpmu_next_period(event);

	/* An overflow that nobody serves could stop the counters, or jam a line. */
	if (unlikely(cpu->polled))
		return cpu->unit.max_period;

	left = local64_read(&hw->period_left);
	if (likely(left >= least))
		return min_t(u64, left, cpu->unit.max_period);

	/* Set back to the minimum each time, a task with short turns would never get there. */
	if (now && now <= least && (s64)now >= left && xpmu_loaded(cpu, hw->idx))
		return now;
	return least;
}

/* To just count, any value will do that interrupts in time, and not soon. */
static __always_inline bool xpmu_value_will_do(const struct xpmu_unit *unit,
					       struct perf_event *event, u64 value, u64 distance)
{
	/* The user page would give away what another event has counted. */
	if (event->hw.flags & PERF_EVENT_FLAG_USER_READ_CNT &&
	    value != local64_read(&event->hw.prev_count))
		return false;
	return unit->max_period - distance <= unit->max_period / 2;
}

/* Start an event whose counter is stopped. */
static __always_inline void xpmu_start(struct xpmu_cpu *cpu, struct perf_event *event)
{
	const struct xpmu_unit *unit = &cpu->unit;
	struct xpmu_plan *plan = &cpu->plan;
	unsigned int counter = event->hw.idx;
	u64 value = plan->value[counter];
	u64 distance = (unit->overflow_at - value) & unit->value_mask;
	u64 wanted = distance;

	if (is_sampling_event(event))
		wanted = xpmu_sampling_distance(cpu, event, distance);
	else if (unlikely(xpmu_is_user_owned(event)))
		wanted = (unit->overflow_at - local64_read(&event->hw.prev_count)) &
			 unit->value_mask;
	else if (unlikely(!xpmu_value_will_do(unit, event, value, distance)))
		wanted = unit->max_period;

	if (wanted != distance) {
		/* Left negative: a program that reads the counter itself extends its sign. */
		value = unit->overflow_at - wanted;
		plan->value[counter] = value;
		plan->new_value |= BIT(counter);
	}
	local64_set(&event->hw.prev_count, value);
	plan->running |= BIT(counter);
	event->hw.state = 0;
}

/* Stop an event, if it is running. It keeps its counter. */
static __always_inline void xpmu_stop(struct xpmu_cpu *cpu, struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	unsigned int counter = hw->idx;

	if (unlikely(hw->state))
		return;

	hw->state = XPMU_STOPPED;
	cpu->plan.running &= ~BIT(counter);
	if (unlikely(!xpmu_loaded(cpu, counter)))
		return;

	cpu->plan.value[counter] = xpmu_collect(cpu, event);
	if (is_sampling_event(event))
		to_xpmu_event(event)->owes_sample = local64_read(&hw->period_left) <= 0;
}

#endif /* XPMU_COUNTER_H */
