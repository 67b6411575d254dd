// SPDX-License-Identifier: GPL-2.0
/* Counters that cannot interrupt are read by a timer, so that no wrap is missed. */
#include "counter.h"

/* 32 bits last that long at 40 events a nanosecond. */
#define POLL_NS		(100 * NSEC_PER_MSEC)

static enum hrtimer_restart xpmu_poll(struct hrtimer *timer)
{
	struct xpmu_cpu *cpu = container_of(timer, struct xpmu_cpu, poll);
	u32 mute = cpu->unit.table->no_sampling;

	if (!(cpu->plan.running & mute)) {
		cpu->unpolled = mute;
		return HRTIMER_NORESTART;
	}

	for (u32 todo = cpu->plan.running & mute; todo;) {
		struct perf_event *event = to_perf_event(cpu->plan.event[xpmu_pop_bit(&todo)]);

		event->pmu->read(event);
	}
	hrtimer_forward_now(timer, POLL_NS);
	return HRTIMER_RESTART;
}

void xpmu_poll_init(struct xpmu_cpu *cpu)
{
	hrtimer_init(&cpu->poll, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	cpu->poll.function = xpmu_poll;
	cpu->unpolled = cpu->unit.table->no_sampling;
}

/* It stops by itself, or events that come and go with their task would keep restarting it. */
void xpmu_poll_start(struct xpmu_cpu *cpu)
{
	cpu->unpolled = 0;
	hrtimer_start(&cpu->poll, POLL_NS, HRTIMER_MODE_REL_PINNED_HARD);
}
