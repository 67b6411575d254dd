// SPDX-License-Identifier: GPL-2.0
/*
 * The search is depth-first, and branches only where an event's options differ
 * in their claims. Counters need no search: each step extends a bipartite
 * matching of events to counters by one augmenting path, which exists if any
 * assignment of those events does.
 */
#include "solver.h"

#define NOWHERE		0xff

static bool is_placed(const struct xpmu_problem *problem, unsigned int event)
{
	return event < problem->nr_placed;
}

static u32 reach_of(const struct xpmu_solver *solver, const struct xpmu_problem *problem,
		    unsigned int event)
{
	if (problem->immovable & BIT(event))
		return BIT(problem->event[event]->counter);

	return solver->option[event]->reach;
}

/* Its own counter if it has one; otherwise one that is nobody's. */
static unsigned int pick_counter(const struct xpmu_solver *solver,
				 const struct xpmu_problem *problem, unsigned int event, u32 free)
{
	if (is_placed(problem, event) && free & BIT(problem->event[event]->counter))
		return problem->event[event]->counter;

	return __ffs(free & ~solver->homes ?: free);
}

/* Find @event a counter. Breadth first, so that the fewest others move. */
static bool augment(const struct xpmu_solver *solver, const struct xpmu_problem *problem,
		    struct xpmu_matching *matching, unsigned int event)
{
	u8 queue[XPMU_MAX_COUNTERS], wanted_from[XPMU_MAX_COUNTERS];
	unsigned int mover = event, from = NOWHERE, head = 0, tail = 0, to;
	u32 reach = reach_of(solver, problem, event), seen = 0;

	while (!(reach & ~matching->taken)) {
		for (u32 fresh = reach & ~seen; fresh;) {
			to = xpmu_pop_bit(&fresh);
			wanted_from[to] = from;
			queue[tail++] = to;
		}
		seen |= reach;
		if (head == tail)
			return false;

		from = queue[head++];
		mover = matching->owner[from];
		reach = reach_of(solver, problem, mover);
	}

	to = pick_counter(solver, problem, mover, reach & ~matching->taken);
	matching->taken |= BIT(to);
	for (; from != NOWHERE; to = from, from = wanted_from[from])
		matching->owner[to] = matching->owner[from];
	matching->owner[to] = event;
	return true;
}

/* The next branch at @step. A placed event tries the claims that it has first. */
static const struct xpmu_option *next_option(const struct xpmu_problem *problem,
					     struct xpmu_step *step)
{
	const struct xpmu_request *request = problem->event[step->event];
	unsigned int start = is_placed(problem, step->event) ? request->chosen->first : 0;
	unsigned int limit = problem->immovable & BIT(step->event) ? 1 : request->nr_options;

	while (step->tries < limit) {
		unsigned int i = start + step->tries++;

		if (i >= request->nr_options)
			i -= request->nr_options;
		if (request->options[i].reach)
			return &request->options[i];
	}
	return NULL;
}

/* Fill in the step after @step from its next option that fits. */
static bool advance(struct xpmu_solver *solver, const struct xpmu_problem *problem,
		    struct xpmu_step *step)
{
	const struct xpmu_option *option;
	struct xpmu_step *next = step + 1;

	while ((option = next_option(problem, step))) {
		solver->nodes++;
		solver->option[step->event] = option;
		next->matching = step->matching;
		next->tries = 0;
		xpmu_claims_copy(&next->claims, &step->claims);

		if (xpmu_claims_merge(&next->claims, problem->resources, &option->claims,
				      problem->ignored) &&
		    augment(solver, problem, &next->matching, step->event))
			return true;
	}
	return false;
}

static bool serves(const struct xpmu_option *option, const struct xpmu_option *branch,
		   unsigned int counter)
{
	return option->first == branch->first && option->counters & BIT(counter);
}

/* Of the options that @branch stands for, one that can use @counter. */
static const struct xpmu_option *option_on(const struct xpmu_problem *problem, unsigned int event,
					   const struct xpmu_option *branch, unsigned int counter)
{
	const struct xpmu_option *option = branch;

	if (is_placed(problem, event) && serves(problem->event[event]->chosen, branch, counter))
		return problem->event[event]->chosen;

	while (!serves(option, branch, counter))
		option++;
	return option;
}

static void read_answer(struct xpmu_solver *solver, const struct xpmu_problem *problem,
			const struct xpmu_matching *matching)
{
	for (u32 taken = matching->taken; taken;) {
		unsigned int counter = xpmu_pop_bit(&taken);
		unsigned int event = matching->owner[counter];

		solver->counter[event] = counter;
		solver->option[event] = option_on(problem, event, solver->option[event], counter);
	}
}

/* Set up the first step, and return the one that follows the last event's. */
static struct xpmu_step *begin(struct xpmu_solver *solver, const struct xpmu_problem *problem,
			       u32 events)
{
	struct xpmu_step *step = solver->step;

	step->tries = 0;
	step->matching.taken = 0;
	if (problem->fixed)
		xpmu_claims_copy(&step->claims, problem->fixed);
	else
		xpmu_claims_clear(&step->claims);

	for (solver->homes = 0; events; step++) {
		step->event = xpmu_pop_bit(&events);
		if (is_placed(problem, step->event))
			solver->homes |= BIT(problem->event[step->event]->counter);
	}
	return step;
}

bool xpmu_solve(struct xpmu_solver *solver, const struct xpmu_problem *problem, u32 events)
{
	struct xpmu_step *step = solver->step, *end;

	solver->nodes = 0;
	if (hweight32(events) > XPMU_MAX_COUNTERS)
		return false;

	end = begin(solver, problem, events);
	while (step != end || xpmu_claims_unmet(&end->claims)) {
		if (step != end && advance(solver, problem, step))
			step++;
		else if (step != solver->step)
			step--;
		else
			return false;
	}

	read_answer(solver, problem, &end->matching);
	return true;
}

/* The first of @free that the event can have with no claim but zeros, as a mask. */
static u32 first_fit(const struct xpmu_request *request, u32 free)
{
	for (unsigned int i = 0; i < request->nr_options; i++) {
		const struct xpmu_option *option = &request->options[i];

		if (option->counters & free && option->zeros != XPMU_DEMANDING)
			return BIT(__ffs(option->counters & free));
	}
	return 0;
}

bool xpmu_fits_at_sight(const struct xpmu_problem *problem)
{
	u32 free = ~0U;

	if (problem->fixed || problem->immovable)
		return false;

	for (unsigned int i = 0; i < problem->nr_events; i++) {
		u32 counter = first_fit(problem->event[i], free);

		if (!counter)
			return false;
		free &= ~counter;
	}
	return true;
}
