/* SPDX-License-Identifier: GPL-2.0 */
/* Samples that the hardware gathers. */
#ifndef XPMU_GATHER_H
#define XPMU_GATHER_H

#include "core/perf/counter.h"

/* Whether an overflow is to do more than write a sample. That can change after the open. */
static inline bool xpmu_wants_each_overflow(struct perf_event *event)
{
	return !is_default_overflow_handler(event) || READ_ONCE(event->prog) || event->aux_event ||
	       atomic_read(&event->event_limit) || READ_ONCE(*perf_event_fasync(event));
}

#endif /* XPMU_GATHER_H */
