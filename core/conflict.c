// SPDX-License-Identifier: GPL-2.0
#include "conflict.h"
#include "names.h"

static u32 resources_used(const struct xpmu_problem *problem, bool needed)
{
	u32 used = 0;

	for (unsigned int i = 0; i < problem->nr_events; i++) {
		const struct xpmu_request *request = problem->event[i];

		for (unsigned int k = 0; k < request->nr_options; k++) {
			const struct xpmu_claims *claims = &request->options[k].claims;

			used |= needed ? claims->needs : claims->held;
		}
	}
	return used & ~problem->ignored;
}

u32 xpmu_problem_needs(const struct xpmu_problem *problem)
{
	return resources_used(problem, true);
}

/*
 * Drop each event that the failure does not depend on. The last go first, which
 * blames the fewest newcomers.
 */
static u32 drop_events(struct xpmu_solver *solver, const struct xpmu_problem *problem, u32 events)
{
	for (unsigned int i = problem->nr_events; i--;)
		if (events & BIT(i) && !xpmu_solve(solver, problem, events & ~BIT(i)))
			events &= ~BIT(i);
	return events;
}

/* Switch off each of @rules that the failure does not depend on; return the rest. */
static u32 drop_rules(struct xpmu_solver *solver, struct xpmu_problem *problem, u32 events,
		      u32 rules)
{
	for (u32 todo = rules; todo;) {
		u32 rule = BIT(xpmu_pop_bit(&todo));

		problem->ignored |= rule;
		if (xpmu_solve(solver, problem, events))
			problem->ignored &= ~rule;
	}
	return rules & ~problem->ignored;
}

/*
 * A set can stop fitting when a provider leaves it, so one pass is not enough.
 * Needs that the whole set meets are switched off first, or they would take
 * the blame once their provider has been dropped.
 */
static void narrow_needs(struct xpmu_solver *solver, struct xpmu_problem *problem,
			 struct xpmu_conflict *conflict)
{
	u32 before;

	do {
		before = conflict->events;
		conflict->resources = drop_rules(solver, problem, before,
						 xpmu_problem_needs(problem));
		conflict->events = drop_events(solver, problem, before);
	} while (conflict->events != before);
}

struct xpmu_conflict xpmu_find_conflict(struct xpmu_solver *solver,
					const struct xpmu_problem *problem)
{
	struct xpmu_conflict conflict = { .events = xpmu_all_events(problem) };
	struct xpmu_problem relaxed = *problem;

	relaxed.ignored |= xpmu_problem_needs(problem);
	if (xpmu_solve(solver, &relaxed, conflict.events)) {
		relaxed.ignored = problem->ignored;
		narrow_needs(solver, &relaxed, &conflict);
	} else {
		conflict.events = drop_events(solver, &relaxed, conflict.events);
		conflict.resources = drop_rules(solver, &relaxed, conflict.events,
						resources_used(&relaxed, false));
	}

	for (u32 events = conflict.events; events;)
		conflict.counters |= problem->event[xpmu_pop_bit(&events)]->counters;
	return conflict;
}

static void say_shortage(struct xpmu_reason *reason, const struct xpmu_table *table,
			 const struct xpmu_conflict *conflict)
{
	unsigned int nr = hweight32(conflict->counters);

	xpmu_say(reason, "%u events compete for %u counter%s (", hweight32(conflict->events), nr,
		 nr == 1 ? "" : "s");
	xpmu_say_counters(reason, table, conflict->counters);
	xpmu_say(reason, ")");
}

static void say_resource(struct xpmu_reason *reason, const struct xpmu_resource *resource)
{
	switch (resource->kind) {
	case XPMU_FIELD:
		xpmu_say(reason, "%s cannot hold two values", resource->name);
		break;
	case XPMU_POOL:
		xpmu_say(reason, "%s has room for only %u", resource->name, resource->capacity);
		break;
	case XPMU_CHOICE:
		xpmu_say(reason, "no %s suits them all", resource->name);
		break;
	case XPMU_SERVICE:
		xpmu_say(reason, "%s is needed and missing", resource->name);
		break;
	}
}

/* Events that read alike are listed once: "6 x instructions". */
static void say_events(struct xpmu_reason *reason, const struct xpmu_table *table,
		       const struct xpmu_problem *problem, u32 events)
{
	while (events) {
		const struct perf_event_attr *attr = problem->event[xpmu_pop_bit(&events)]->attr;
		unsigned int count = 1;

		for (u32 rest = events; rest;) {
			unsigned int i = xpmu_pop_bit(&rest);

			if (xpmu_same_name(attr, problem->event[i]->attr)) {
				events &= ~BIT(i);
				count++;
			}
		}

		if (count > 1)
			xpmu_say(reason, "%u x ", count);
		xpmu_say_event(reason, table, attr);
		if (events)
			xpmu_say(reason, ", ");
	}
}

void xpmu_say_conflict(struct xpmu_reason *reason, const struct xpmu_table *table,
		       const struct xpmu_problem *problem, const struct xpmu_conflict *conflict)
{
	if (!conflict->resources)
		say_shortage(reason, table, conflict);

	for (u32 resources = conflict->resources; resources;) {
		say_resource(reason, &problem->resources[xpmu_pop_bit(&resources)]);
		if (resources)
			xpmu_say(reason, " and ");
	}

	xpmu_say(reason, ": ");
	say_events(reason, table, problem, conflict->events);
	if (problem->fixed && problem->fixed->held & conflict->resources)
		xpmu_say(reason, ", and an event on another CPU that shares it");
}
