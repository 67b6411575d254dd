// SPDX-License-Identifier: GPL-2.0
/* The timer that stands in for a missing interrupt: how often it must fire to lose nothing. */
#include <linux/prandom.h>

#include "state.h"

/* These are powers of two, so that they do not fall into step with the tick. */
#define LONGEST_NS	BIT_ULL(36)	/* about a minute */
#define COUNTING_NS	BIT(26)
#define SAMPLING_NS	BIT(18)		/* about perf's usual 4000 a second */
#define STOPPED		U64_MAX

/*
 * The most events that can occur in COUNTING_NS, at 16 a nanosecond. That is a quarter of the
 * range of a 32-bit counter.
 */
#define MOST_EVENTS_IN_A_ROUND	BIT(30)

/* On a polled CPU: whether a running sampling event has fewer than @events left of its period. */
static bool any_is_due_within(const struct xpmu_cpu *cpu, s64 events)
{
	for (unsigned long todo = cpu->polled ? cpu->sched.running : 0; todo;) {
		struct perf_event *event = xpmu_pop_event(cpu, &todo);

		if (is_sampling_event(event) && local64_read(&event->hw.period_left) < events)
			return true;
	}
	return false;
}

static u64 interval_wanted(const struct xpmu_cpu *cpu)
{
	if (!(cpu->sched.running & cpu->watched))
		return STOPPED;
	return any_is_due_within(cpu, MOST_EVENTS_IN_A_ROUND) ? SAMPLING_NS : cpu->counting_ns;
}

static u32 random_time(struct xpmu_cpu *cpu, u32 limit)
{
	cpu->jitter = next_pseudo_random32(cpu->jitter);
	return reciprocal_scale(cpu->jitter, limit);
}

/*
 * Samples are taken at random times. The kernel ends a sleep early if another timer fires
 * within its slack, so a task that sleeps often can fall into step with a regular timer,
 * and then never be running when that fires.
 */
static ktime_t next_expiry(struct xpmu_cpu *cpu)
{
	if (cpu->poll_ns == SAMPLING_NS)
		return ktime_get() + SAMPLING_NS / 2 + random_time(cpu, SAMPLING_NS);
	return round_up(ktime_get() + 1, cpu->poll_ns);
}

/*
 * A task may run for less than one interval, so the first expiry falls anywhere within the
 * interval, or within its first quarter if a sample is due already.
 */
static ktime_t first_expiry(struct xpmu_cpu *cpu)
{
	if (cpu->poll_ns != SAMPLING_NS)
		return next_expiry(cpu);
	return ktime_get() + random_time(cpu, SAMPLING_NS / (any_is_due_within(cpu, 1) ? 4 : 1));
}

enum hrtimer_restart xpmu_poll_again(struct xpmu_cpu *cpu)
{
	cpu->poll_ns = interval_wanted(cpu);
	if (cpu->poll_ns == STOPPED)
		return HRTIMER_NORESTART;

	hrtimer_set_expires(&cpu->poll, next_expiry(cpu));
	return HRTIMER_RESTART;
}

void xpmu_poll_init(struct xpmu_cpu *cpu, enum hrtimer_restart (*function)(struct hrtimer *))
{
	const struct xpmu_table *table = cpu->caps->table;

	hrtimer_init(&cpu->poll, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	cpu->poll.function = function;
	cpu->poll_ns = STOPPED;
	cpu->counting_ns = COUNTING_NS;
	cpu->watched = table->loses_overflows ? cpu->caps->counters : table->no_sampling;

	/*
	 * Without overflow flags, every counter must be reloaded before it wraps. If all
	 * interrupts are reliable, the timer need run only often enough for that.
	 */
	if (cpu->ops->lacks_flags) {
		if (!cpu->watched)
			cpu->counting_ns = min_t(u64, cpu->caps->range.max_period / 32 + 1,
						 LONGEST_NS);
		cpu->watched = cpu->caps->counters;
	}
}

void xpmu_poll_always(struct xpmu_cpu *cpu)
{
	cpu->polled = true;
	cpu->counting_ns = COUNTING_NS;
	cpu->watched = cpu->caps->counters;
}

/* The timer is never cancelled, because each context switch would then have to restart it. */
void xpmu_poll_start(struct xpmu_cpu *cpu)
{
	u64 interval = interval_wanted(cpu);

	/* With no interrupt to clear it, an old flag would make a zeroed counter look wrapped. */
	if (cpu->polled)
		cpu->ops->ack();

	/*
	 * After system sleep a CPU wakes before the clocks do, when no timer can be started. Ours
	 * is still pending then, and sets its new interval when it fires.
	 */
	if (interval < cpu->poll_ns && !timekeeping_suspended) {
		cpu->poll_ns = interval;
		hrtimer_start(&cpu->poll, first_expiry(cpu), HRTIMER_MODE_ABS_PINNED_HARD);
	}
}
