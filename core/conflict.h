/* SPDX-License-Identifier: GPL-2.0 */
/* Find out, and put into words, why a set of events does not fit. */
#ifndef XPMU_CONFLICT_H
#define XPMU_CONFLICT_H

#include "reason.h"
#include "solver.h"
#include "table.h"

/**
 * struct xpmu_conflict - the heart of a problem that has no answer
 * @events: events that do not fit together, but do without any one of them
 * @resources: rules that stop them, none of which is idle in that; empty if
 *	they are simply short of counters
 * @counters: the counters that they can use
 */
struct xpmu_conflict {
	u32 events;
	u32 resources;
	u32 counters;
};

/* This solves many times: keep it off hot paths. */
struct xpmu_conflict xpmu_find_conflict(struct xpmu_solver *solver,
					const struct xpmu_problem *problem);

void xpmu_say_conflict(struct xpmu_reason *reason, const struct xpmu_table *table,
		       const struct xpmu_problem *problem, const struct xpmu_conflict *conflict);

/* The services among the resources that the problem's events need. */
u32 xpmu_problem_needs(const struct xpmu_problem *problem);

#endif /* XPMU_CONFLICT_H */
