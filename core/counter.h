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

/* As a CPU comes online: no event has a counter, and the backend is about to reset them. */
void xpmu_cpu_init(struct xpmu_cpu *cpu, const struct xpmu *xpmu);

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
}

static __always_inline void xpmu_program(struct xpmu_cpu *cpu, u32 running)
{
	struct xpmu_plan *plan = &cpu->plan;
	u32 config = plan->new_config & running;
	u32 value = plan->new_value & running;
	u32 toggled = cpu->started ^ running;

	if (config | value | toggled) {
		plan->new_config &= ~running;
		if (cpu->ops->spoils_stopped)
			plan->new_value |= toggled;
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

/* No NMI touches an event during a pause or hold, and guarding against one can be dear. */
static __always_inline void xpmu_add(local64_t *total, u64 amount)
{
	if (IS_ENABLED(CONFIG_64BIT))
		local64_set(total, local64_read(total) + amount);
	else
		local64_add(amount, total);
}

/* How far a loaded counter has come since the last look, now that it reads @now. */
static __always_inline u64 xpmu_advance(const struct xpmu_cpu *cpu, struct perf_event *event,
					u64 now)
{
	u64 before = local64_read(&event->hw.prev_count);

	local64_set(&event->hw.prev_count, now);
	return (now - before) & cpu->unit.value_mask;
}

/* Add @delta events to a sampling event's total, and return whether its period has ended. */
static __always_inline bool xpmu_spend(struct perf_event *event, u64 delta)
{
	s64 left = local64_read(&event->hw.period_left) - delta;

	local64_set(&event->hw.period_left, left);
	xpmu_add(&event->count, delta);
	return left <= 0;
}

/*
 * Add what a loaded counter has counted to the total, and return its value. One that
 * user space owns is only carried from one turn to the next, in hw.prev_count.
 */
static __always_inline u64 xpmu_collect(struct xpmu_cpu *cpu, struct perf_event *event,
					unsigned int counter)
{
	u64 now = cpu->ops->read(counter), delta = xpmu_advance(cpu, event, now);

	if (likely(to_xpmu_event(event)->just_counts))
		xpmu_add(&event->count, delta);
	else if (is_sampling_event(event))
		xpmu_spend(event, delta);
	return now;
}

/* While paused: put all that a loaded counter knows into its event and the plan. */
static __always_inline void xpmu_take_stock(struct xpmu_cpu *cpu, struct perf_event *event,
					    unsigned int counter)
{
	u64 now = cpu->ops->read(counter), delta = xpmu_advance(cpu, event, now);

	cpu->plan.value[counter] = now;
	if (likely(is_sampling_event(event)))
		to_xpmu_event(event)->owes_sample = xpmu_spend(event, delta);
	else if (to_xpmu_event(event)->just_counts)
		xpmu_add(&event->count, delta);
}

/* Begin the next period, and return what is left of it: events since the last one ended count. */
static __always_inline s64 xpmu_next_period(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	s64 period = max_t(u64, hw->sample_period, to_xpmu_event(event)->request.min_period);
	s64 left = local64_read(&hw->period_left) + period;

	local64_set(&hw->period_left, left);
	hw->last_period = period;
	return left;
}

/* Have the counter loaded, so that it overflows after @distance events. */
static __always_inline void xpmu_arm(struct xpmu_cpu *cpu, struct perf_event *event,
				     unsigned int counter, u64 distance)
{
	/* Left negative: a program that reads the counter itself extends its sign. */
	u64 value = cpu->unit.overflow_at - distance;

	cpu->plan.value[counter] = value;
	cpu->plan.new_value |= BIT(counter);
	local64_set(&event->hw.prev_count, value);
}

static __always_inline bool xpmu_value_will_do(const struct xpmu_cpu *cpu,
					       struct perf_event *event, u64 value)
{
	/* The user page would give away what another event has counted. */
	if (event->hw.flags & PERF_EVENT_FLAG_USER_READ_CNT &&
	    value != local64_read(&event->hw.prev_count))
		return false;
	return (value & cpu->safe_mask) == cpu->safe_bits;
}

/* Start an event whose counter is stopped, or has had stock taken. */
void xpmu_start(struct xpmu_cpu *cpu, struct perf_event *event);

/* The same, for one that just counts. */
static __always_inline void xpmu_start_counting(struct xpmu_cpu *cpu, struct perf_event *event,
						unsigned int counter)
{
	u64 value = cpu->plan.value[counter];

	cpu->plan.running |= BIT(counter);
	event->hw.state = 0;
	if (xpmu_loaded(cpu, counter) && xpmu_value_will_do(cpu, event, value))
		local64_set(&event->hw.prev_count, value);
	else
		xpmu_arm(cpu, event, counter, cpu->unit.max_period);
}

/* Stop an event, if it is running. It keeps its counter. */
void xpmu_stop(struct xpmu_cpu *cpu, struct perf_event *event);

/* Returns whether the counter has anything to collect. */
static __always_inline bool xpmu_mark_stopped(struct xpmu_cpu *cpu, struct perf_event *event,
					      unsigned int counter)
{
	event->hw.state = XPMU_STOPPED;
	cpu->plan.running &= ~BIT(counter);
	return xpmu_loaded(cpu, counter);
}

/* The same as xpmu_stop(), for a running event that just counts. */
static __always_inline void xpmu_stop_counting(struct xpmu_cpu *cpu, struct perf_event *event,
					       unsigned int counter)
{
	if (likely(xpmu_mark_stopped(cpu, event, counter))) {
		u64 now = cpu->ops->read(counter);

		cpu->plan.value[counter] = now;
		xpmu_add(&event->count, xpmu_advance(cpu, event, now));
	}
}

#endif /* XPMU_COUNTER_H */
