/* SPDX-License-Identifier: GPL-2.0 */
/* Turn a perf_event_attr into options, or refuse it. */
#ifndef XPMU_MAP_H
#define XPMU_MAP_H

#include "reason.h"
#include "request.h"
#include "unit.h"

/**
 * struct xpmu_mapping - one event on its way to options
 * @unit: the PMU
 * @attr: the event. Any type but the two generic ones is taken as raw.
 * @request: initialised by the caller; receives the options
 * @reason: a refusal is appended to it
 * @excluded: the levels to leave out, of those that the machine has
 * @offered: the counters that could count the code, but for their properties
 *
 * The caller fills in the first four.
 */
struct xpmu_mapping {
	const struct xpmu_unit *unit;
	const struct perf_event_attr *attr;
	struct xpmu_request *request;
	struct xpmu_reason *reason;

	unsigned int excluded;
	u32 offered;
};

/* Returns 0 with at least one option, or the errno for perf_event_open(). */
int xpmu_map(struct xpmu_mapping *mapping);

/* Both opening and PERF_EVENT_IOC_PERIOD go by this. */
int xpmu_check_period(const struct xpmu_unit *unit, u64 period, struct xpmu_reason *reason);

/*
 * For a family's decoder: one way to count the event. The table's rules and the
 * counters' properties are applied to @option here, and may rule it out.
 */
int xpmu_offer(struct xpmu_mapping *mapping, struct xpmu_option *option);

#endif /* XPMU_MAP_H */
