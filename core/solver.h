/* SPDX-License-Identifier: GPL-2.0 */
/* Give each event of a set an option and a counter. */
#ifndef XPMU_SOLVER_H
#define XPMU_SOLVER_H

#include "request.h"

/**
 * struct xpmu_problem - a set of events that should count together
 * @resources: what their claims refer to
 * @fixed: claims that stand already, such as other CPUs'; may be NULL
 * @ignored: resources whose rules are switched off
 * @nr_events: length of @event
 * @nr_placed: the first so many are on the PMU, and stay put unless in the way
 * @immovable: placed events that must keep their option and counter
 * @event: the events
 */
struct xpmu_problem {
	const struct xpmu_resource *resources;
	const struct xpmu_claims *fixed;
	u32 ignored;
	unsigned int nr_events;
	unsigned int nr_placed;
	u32 immovable;
	struct xpmu_request *event[XPMU_MAX_EVENTS];
};

/* Which event each counter is given to. */
struct xpmu_matching {
	u32 taken;
	u8 owner[XPMU_MAX_COUNTERS];
};

/* The search at one depth: the event to decide, and what those before it took. */
struct xpmu_step {
	u8 event;
	u8 tries;
	struct xpmu_matching matching;
	struct xpmu_claims claims;
};

/**
 * struct xpmu_solver - the answer, and room to work in (too much for a stack)
 * @option: for each event of the problem, its option
 * @counter: and its counter
 * @nodes: how many options the last search tried
 * @homes: the counters that placed events are on
 * @step: the search's stack
 */
struct xpmu_solver {
	const struct xpmu_option *option[XPMU_MAX_EVENTS];
	u8 counter[XPMU_MAX_EVENTS];
	unsigned long nodes;

	u32 homes;
	struct xpmu_step step[XPMU_MAX_COUNTERS + 1];
};

static inline u32 xpmu_all_events(const struct xpmu_problem *problem)
{
	return BIT(problem->nr_events) - 1;
}

/*
 * Solve for the events in the mask @events. It finds an answer whenever one
 * exists, and changes nothing but @solver.
 */
bool xpmu_solve(struct xpmu_solver *solver, const struct xpmu_problem *problem, u32 events);

/* Whether the events fit if each takes the first counter that it can. If not, they still may. */
bool xpmu_fits_at_sight(const struct xpmu_problem *problem);

#endif /* XPMU_SOLVER_H */
