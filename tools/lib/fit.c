// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "fit.h"

/* Enough for every subset of XPMU_MAX_EVENTS events; under a second. */
#define CONFLICT_EFFORT	4000000

bool xpmu_set_join(struct xpmu_set *set, const struct xpmu_set *more)
{
	if (set->nr + more->nr > XPMU_MAX_COUNTERS)
		return false;

	for (unsigned int i = 0; i < more->nr; i++)
		set->event[set->nr++] = more->event[i];
	return true;
}

static u32 services(const struct xpmu_set *set, bool needed)
{
	u32 all = 0;

	for (unsigned int i = 0; i < set->nr; i++) {
		for (unsigned int k = 0; k < set->event[i]->nr_options; k++) {
			const struct xpmu_claims *claims = &set->event[i]->options[k].claims;

			all |= needed ? claims->needs : claims->provides;
		}
	}
	return all;
}

u32 xpmu_set_needs(const struct xpmu_set *set)
{
	return services(set, true);
}

u32 xpmu_set_provides(const struct xpmu_set *set)
{
	return services(set, false);
}

static void pose(struct xpmu_fitter *fitter, struct xpmu_request *const *events, unsigned int nr)
{
	fitter->problem = (struct xpmu_problem){
		.resources = fitter->table->resources.item,
		.nr_events = nr,
	};
	for (unsigned int i = 0; i < nr; i++)
		fitter->problem.event[i] = events[i];
}

static bool solve(struct xpmu_fitter *fitter, u32 events)
{
	bool solved = xpmu_solve(&fitter->solver, &fitter->problem, events);

	fitter->effort += fitter->solver.nodes + 1;
	return solved;
}

bool xpmu_has_room(struct xpmu_fitter *fitter, const struct xpmu_set *set)
{
	pose(fitter, set->event, set->nr);
	fitter->problem.ignored = xpmu_set_needs(set);
	return solve(fitter, xpmu_all_events(&fitter->problem));
}

/* The kernel checks a group as each member is opened, the first too. */
static bool extend_order(struct xpmu_fitter *fitter, u32 opened, struct xpmu_set *order)
{
	u32 rest = xpmu_all_events(&fitter->problem) & ~opened;

	if (!rest)
		return true;

	while (rest) {
		unsigned int next = xpmu_pop_bit(&rest);
		u32 then = opened | BIT(next);

		if (fitter->dead_ends[then / 8] & BIT(then % 8))
			continue;

		order->event[hweight32(opened)] = fitter->problem.event[next];
		if (solve(fitter, then) && extend_order(fitter, then, order))
			return true;
		fitter->dead_ends[then / 8] |= BIT(then % 8);
	}
	return false;
}

bool xpmu_arrange(struct xpmu_fitter *fitter, struct xpmu_set *set)
{
	struct xpmu_set order = { .nr = set->nr };

	pose(fitter, set->event, set->nr);
	if (!solve(fitter, xpmu_all_events(&fitter->problem)))
		return false;
	if (!xpmu_set_needs(set))
		return true;

	memset(fitter->dead_ends, 0, (BIT(set->nr) + 7) / 8);
	if (!extend_order(fitter, 0, &order))
		return false;
	*set = order;
	return true;
}

/* Fill @subset up to @size from @events, in each way, until it has no room. */
static bool find_cramped(struct xpmu_fitter *fitter, struct xpmu_request *const *events,
			 unsigned int nr, struct xpmu_set *subset, unsigned int size)
{
	if (subset->nr == size)
		return !xpmu_has_room(fitter, subset);

	for (unsigned int i = 0; i + size - subset->nr <= nr; i++) {
		if (fitter->effort > CONFLICT_EFFORT)
			return false;

		subset->event[subset->nr++] = events[i];
		if (find_cramped(fitter, events + i + 1, nr - i - 1, subset, size))
			return true;
		subset->nr--;
	}
	return false;
}

/* The kernel is content with a conflict that has no event to spare; a smaller may be beside it. */
struct xpmu_conflict xpmu_smallest_conflict(struct xpmu_fitter *fitter,
					    struct xpmu_request *const *events, unsigned int nr)
{
	unsigned int posed = MIN(nr, XPMU_MAX_EVENTS);
	struct xpmu_conflict conflict = {};
	struct xpmu_set subset = {};

	pose(fitter, events, posed);
	if (solve(fitter, xpmu_all_events(&fitter->problem)))
		return conflict;
	conflict = xpmu_find_conflict(&fitter->solver, &fitter->problem);

	fitter->effort = 0;
	for (unsigned int size = 2; size < hweight32(conflict.events); size++) {
		if (find_cramped(fitter, events, nr, &subset, size)) {
			pose(fitter, subset.event, size);
			return xpmu_find_conflict(&fitter->solver, &fitter->problem);
		}
	}

	pose(fitter, events, posed);
	return conflict;
}
