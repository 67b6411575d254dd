// SPDX-License-Identifier: GPL-2.0
/*
 * Totals and periods, for a counter that reloads itself each time that it writes a record.
 *
 * The core loads it like any other, so the first record comes when its period ends. Each of the
 * rest comes one whole period after the last.
 */
#include "gather.h"

struct perf_event *xpmu_event_on(const struct xpmu_schedule *sched, unsigned int counter)
{
	return to_perf_event(sched->event[counter]);
}

u64 xpmu_gathering_period(struct perf_event *event, unsigned int lag)
{
	const struct xpmu_constraint *constraint = &to_xpmu_event(event)->constraint;
	u64 period = max_t(u64, event->hw.sample_period, constraint->min_period + lag);

	if (period > constraint->range->max_period || xpmu_wants_each_overflow(event))
		return 0;
	return period;
}

u64 xpmu_count_records(struct perf_event *event, unsigned int nr, u64 reload, u64 period)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	struct hw_perf_event *hw = &event->hw;
	u64 to_first, first_period, overrun;
	s64 left;

	/* A record comes when the counter reaches @reload + @period. It was at prev_count. */
	to_first = (reload + period - local64_read(&hw->prev_count)) & xpmu_range_of(event)->mask;

	/* The first record begins a new period. If it was late, it stands for that one too. */
	left = local64_read(&hw->period_left) - to_first + period;
	overrun = left <= 0 ? xpmu_periods_overrun(left, period) : 0;
	first_period = hw->last_period + overrun;

	xpmu_add_to_count(event, to_first + (nr - 1) * period);
	xpmu_set_private(&hw->prev_count, reload);
	xpmu_set_private(&hw->period_left, left + overrun);
	hw->last_period = period;
	xevent->sample_due = false;
	xevent->retried = false;
	return first_period;
}
