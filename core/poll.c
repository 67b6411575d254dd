// SPDX-License-Identifier: GPL-2.0
/* A timer stands in for an interrupt that is missing, so no wrap or sample is. */
#include <linux/irq_work.h>
#include <asm/irq_regs.h>

#include "counter.h"

/* Powers of two, which keep step with no tick. */
#define COUNTING_NS	BIT(26)
#define SAMPLING_NS	BIT(18)		/* about perf's usual 4000 a second */
#define STOPPED		U32_MAX

/* At 16 a nanosecond; a quarter of what 32 bits hold. */
#define MOST_EVENTS_IN_A_ROUND	BIT(30)

static bool may_soon_be_due(struct perf_event *event)
{
	return is_sampling_event(event) &&
	       local64_read(&event->hw.period_left) < (s64)MOST_EVENTS_IN_A_ROUND;
}

static u32 interval_wanted(const struct xpmu_cpu *cpu)
{
	u32 todo = cpu->plan.running & cpu->watched;
	u32 interval = todo ? COUNTING_NS : STOPPED;

	while (todo && cpu->polled)
		if (may_soon_be_due(to_perf_event(cpu->plan.event[xpmu_pop_bit(&todo)])))
			return SAMPLING_NS;
	return interval;
}

/* Counted from the start of a task's turn, it would never fall within a short one. */
static ktime_t next_on_grid(u32 interval)
{
	return round_up(ktime_get() + 1, interval);
}

/* Bring the totals up to date, and return the counters that need more than that. */
static u32 read_watched(struct xpmu_cpu *cpu)
{
	const struct xpmu_unit *unit = &cpu->unit;
	u32 due = 0;

	xpmu_hold(cpu);
	for (u32 todo = cpu->plan.running & cpu->watched; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);
		struct perf_event *event = to_perf_event(cpu->plan.event[counter]);
		u64 distance = (unit->overflow_at - xpmu_collect(cpu, event, counter)) &
			       unit->value_mask;

		if ((is_sampling_event(event) && local64_read(&event->hw.period_left) <= 0) ||
		    (cpu->polled && distance < unit->max_period / 2))
			due |= BIT(counter);
	}
	xpmu_release(cpu);
	return due;
}

static enum hrtimer_restart xpmu_poll(struct hrtimer *timer)
{
	struct xpmu_cpu *cpu = container_of(timer, struct xpmu_cpu, poll);
	u32 due = cpu->pauses ? 0 : read_watched(cpu);

	/* So that the resume does not start the timer. */
	cpu->poll_ns = 0;
	if (due) {
		xpmu_pause(cpu);
		xpmu_serve_by_timer(cpu, due, get_irq_regs());
		xpmu_resume(cpu);

		/* On a CPU that cannot interrupt itself, perf's wake-ups would wait for a tick. */
		if (!arch_irq_work_has_interrupt())
			irq_work_run();
	}

	cpu->poll_ns = interval_wanted(cpu);
	if (cpu->poll_ns == STOPPED)
		return HRTIMER_NORESTART;

	hrtimer_set_expires(timer, next_on_grid(cpu->poll_ns));
	return HRTIMER_RESTART;
}

void xpmu_poll_init(struct xpmu_cpu *cpu)
{
	const struct xpmu_table *table = cpu->unit.table;

	hrtimer_init(&cpu->poll, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	cpu->poll.function = xpmu_poll;
	cpu->poll_ns = STOPPED;
	cpu->watched = table->loses_overflows ? cpu->unit.counters : table->no_sampling;
}

void xpmu_poll_always(struct xpmu_cpu *cpu)
{
	cpu->polled = true;
	cpu->watched = cpu->unit.counters;
}

/* It stops by itself, or events that come and go with their task would keep restarting it. */
void xpmu_poll_start(struct xpmu_cpu *cpu)
{
	u32 interval = interval_wanted(cpu);

	/* A CPU wakes before the clocks do. The timer then runs already, and mends its interval. */
	if (interval < cpu->poll_ns && !timekeeping_suspended) {
		cpu->poll_ns = interval;
		hrtimer_start(&cpu->poll, next_on_grid(interval), HRTIMER_MODE_ABS_PINNED_HARD);
	}
}
