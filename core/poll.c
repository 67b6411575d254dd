// SPDX-License-Identifier: GPL-2.0
/* A timer stands in for an interrupt that is missing, so no wrap or sample is. */
#include <asm/irq_regs.h>

#include "counter.h"

/* Powers of two, which keep step with no tick. */
#define COUNTING_NS	BIT(26)		/* a quarter of 32 bits lasts that at 16 events a ns */
#define SAMPLING_NS	BIT(18)		/* about perf's usual 4000 a second */
#define STOPPED		U32_MAX

static u32 interval_wanted(const struct xpmu_cpu *cpu)
{
	u32 todo = cpu->plan.running & cpu->watched;
	u32 interval = todo ? COUNTING_NS : STOPPED;

	while (todo && cpu->polled)
		if (is_sampling_event(to_perf_event(cpu->plan.event[xpmu_pop_bit(&todo)])))
			return SAMPLING_NS;
	return interval;
}

/* Counted from the start of a task's turn, it would never fall within a short one. */
static ktime_t next_on_grid(u32 interval)
{
	return round_up(ktime_get() + 1, interval);
}

static enum hrtimer_restart xpmu_poll(struct hrtimer *timer)
{
	struct xpmu_cpu *cpu = container_of(timer, struct xpmu_cpu, poll);

	/* So that the resume does not start the timer. */
	cpu->poll_ns = 0;
	if (!cpu->pauses && cpu->plan.running & cpu->watched) {
		xpmu_pause(cpu);
		xpmu_serve_by_timer(cpu, cpu->watched, get_irq_regs());
		xpmu_resume(cpu);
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

	if (interval < cpu->poll_ns) {
		cpu->poll_ns = interval;
		hrtimer_start(&cpu->poll, next_on_grid(interval), HRTIMER_MODE_ABS_PINNED_HARD);
	}
}
