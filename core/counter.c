// SPDX-License-Identifier: GPL-2.0
/* Starting and stopping any kind of event. counter.h has the short cuts for those that count. */
#include "counter.h"

void xpmu_cpu_init(struct xpmu_cpu *cpu, const struct xpmu *xpmu)
{
	const struct xpmu_unit *unit = &xpmu->unit;

	cpu->ops = xpmu->ops;
	cpu->unit = *unit;
	cpu->started = 0;
	/* To just count, any value will do that interrupts in time, and not soon. */
	cpu->safe_mask = unit->value_mask & ~(unit->max_period >> 1);
	cpu->safe_bits = (unit->overflow_at - unit->max_period) & cpu->safe_mask;
	xpmu_plan_init(&cpu->plan, unit->counters, unit->table->resources.item);
	xpmu_poll_init(cpu);
}

/* How many events a sampling event's counter should take to interrupt; it is set for @now. */
static u64 sampling_distance(const struct xpmu_cpu *cpu, struct perf_event *event, u64 now)
{
	s64 least = to_xpmu_event(event)->request.min_period, left;
	struct hw_perf_event *hw = &event->hw;

	/* perf asks for a new period by zeroing what is left; an owed sample is due now. */
	left = local64_read(&hw->period_left);
	if (left <= 0 && !to_xpmu_event(event)->owes_sample)
		left = xpmu_next_period(event);

	/* An overflow that nobody serves could stop the counters, or jam a line. */
	if (unlikely(cpu->polled))
		return cpu->unit.max_period;

	if (likely(left >= least))
		return min_t(u64, left, cpu->unit.max_period);

	/* Set back to the minimum each time, a task with short turns would never get there. */
	if (now && now <= least && (s64)now >= left && xpmu_loaded(cpu, hw->idx))
		return now;
	return least;
}

static u64 distance_from(const struct xpmu_unit *unit, u64 value)
{
	return (unit->overflow_at - value) & unit->value_mask;
}

void xpmu_start(struct xpmu_cpu *cpu, struct perf_event *event)
{
	unsigned int counter = event->hw.idx;
	u64 value = cpu->plan.value[counter], distance, wanted;

	if (to_xpmu_event(event)->just_counts) {
		xpmu_start_counting(cpu, event, counter);
		return;
	}

	distance = distance_from(&cpu->unit, value);
	wanted = is_sampling_event(event) ? sampling_distance(cpu, event, distance) :
		 distance_from(&cpu->unit, local64_read(&event->hw.prev_count));
	if (wanted == distance)
		local64_set(&event->hw.prev_count, value);
	else
		xpmu_arm(cpu, event, counter, wanted);
	cpu->plan.running |= BIT(counter);
	event->hw.state = 0;
}

void xpmu_stop(struct xpmu_cpu *cpu, struct perf_event *event)
{
	if (!event->hw.state && xpmu_mark_stopped(cpu, event, event->hw.idx))
		xpmu_take_stock(cpu, event, event->hw.idx);
}
