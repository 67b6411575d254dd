// SPDX-License-Identifier: GPL-2.0
#include "plan.h"

#define RESOURCE_BITS	((u32)GENMASK(XPMU_MAX_RESOURCES - 1, 0))

void xpmu_plan_init(struct xpmu_plan *plan, u32 counters, const struct xpmu_resource *resources)
{
	memset(plan, 0, sizeof(*plan));
	plan->counters = counters;
	plan->free = counters;
	plan->new_config = counters;
	plan->new_value = counters;
	plan->contested = ~RESOURCE_BITS;
	plan->resources = resources;
}

void xpmu_plan_add_claims(const struct xpmu_plan *plan, struct xpmu_claims *claims, u32 ignored)
{
	for (u32 todo = xpmu_plan_held(plan); todo;) {
		const struct xpmu_option *option = plan->event[xpmu_pop_bit(&todo)]->chosen;

		if (option->zeros)
			xpmu_claims_merge(claims, plan->resources, &option->claims, ignored);
	}
}

static void refresh_claims(struct xpmu_plan *plan)
{
	if (!plan->departed)
		return;

	/* xpmu_plan_claim_zeros() counts on finding its value there. */
	for (u32 todo = plan->contested & RESOURCE_BITS; todo;)
		plan->claims.value[xpmu_pop_bit(&todo)] = 0;

	plan->departed = 0;
	if (plan->fixed)
		xpmu_claims_copy(&plan->claims, plan->fixed);
	else
		xpmu_claims_clear(&plan->claims);
	xpmu_plan_add_claims(plan, &plan->claims, 0);
	plan->contested = ~RESOURCE_BITS | xpmu_claims_nonzero(&plan->claims);
}

static bool claim(struct xpmu_plan *plan, const struct xpmu_option *option)
{
	if (xpmu_plan_claim_zeros(plan, option))
		return true;

	refresh_claims(plan);
	if (!xpmu_claims_merge(&plan->claims, plan->resources, &option->claims, 0))
		return false;

	plan->contested |= xpmu_claims_nonzero(&option->claims);
	return true;
}

static void place(struct xpmu_plan *plan, struct xpmu_request *request,
		  const struct xpmu_option *option, unsigned int counter)
{
	request->chosen = option;
	request->counter = counter;
	xpmu_plan_take(plan, request, option, counter);
}

/* Place @request by @option if that moves nobody; on its last counter if possible. */
static bool try_option(struct xpmu_plan *plan, struct xpmu_request *request,
		       const struct xpmu_option *option)
{
	u32 free = option->counters & plan->free;

	if (!free || !claim(plan, option))
		return false;

	place(plan, request, option, free & BIT(request->counter) ? request->counter : __ffs(free));
	return true;
}

static bool try_options(struct xpmu_plan *plan, struct xpmu_request *request)
{
	if (try_option(plan, request, request->chosen))
		return true;

	for (unsigned int i = 0; i < request->nr_options; i++)
		if (&request->options[i] != request->chosen &&
		    try_option(plan, request, &request->options[i]))
			return true;
	return false;
}

/*
 * Whether any chain of moves leads from @counters to a free one, claims aside.
 * Multiplexing ends every round with an event for which none does, and this
 * spares it the solver.
 */
static bool can_make_room(const struct xpmu_plan *plan, u32 counters)
{
	u32 seen = 0;

	while (!(counters & plan->free)) {
		u32 fresh = counters & ~seen;

		if (!fresh)
			return false;
		seen = counters;
		while (fresh)
			counters |= plan->event[xpmu_pop_bit(&fresh)]->counters;
	}
	return true;
}

enum xpmu_outcome xpmu_plan_add(struct xpmu_plan *plan, struct xpmu_request *request)
{
	/* Once one event waits, the rest do: the free counters are spoken for. */
	if (!plan->nr_waiting && try_options(plan, request))
		return XPMU_PLACED;

	if (plan->nr_waiting == hweight32(plan->free) || !can_make_room(plan, request->counters))
		return XPMU_NO_ROOM;

	plan->waiting[plan->nr_waiting++] = request;
	return XPMU_WAITING;
}

void xpmu_plan_withdraw(struct xpmu_plan *plan, const struct xpmu_request *request)
{
	for (unsigned int i = 0; i < plan->nr_waiting; i++)
		if (plan->waiting[i] == request)
			plan->waiting[i] = plan->waiting[--plan->nr_waiting];
}

bool xpmu_plan_settled(struct xpmu_plan *plan)
{
	if (plan->departed == XPMU_DEMANDING)
		refresh_claims(plan);
	return xpmu_plan_plainly_settled(plan);
}

void xpmu_plan_problem(const struct xpmu_plan *plan, struct xpmu_problem *problem)
{
	*problem = (struct xpmu_problem){ .resources = plan->resources, .fixed = plan->fixed };

	for (u32 held = xpmu_plan_held(plan); held;)
		problem->event[problem->nr_events++] = plan->event[xpmu_pop_bit(&held)];
	problem->nr_placed = problem->nr_events;

	for (unsigned int i = 0; i < plan->nr_waiting; i++)
		problem->event[problem->nr_events++] = plan->waiting[i];
}

bool xpmu_plan_solve(const struct xpmu_plan *plan, struct xpmu_problem *problem,
		     struct xpmu_solver *answer)
{
	xpmu_plan_problem(plan, problem);
	for (unsigned int i = 0; i < problem->nr_placed; i++)
		if (!(plan->was_free & BIT(problem->event[i]->counter)))
			problem->immovable |= BIT(i);

	if (problem->immovable && xpmu_solve(answer, problem, xpmu_all_events(problem)))
		return true;

	problem->immovable = 0;
	return xpmu_solve(answer, problem, xpmu_all_events(problem));
}

bool xpmu_plan_moves(const struct xpmu_problem *problem, const struct xpmu_solver *answer,
		     unsigned int i)
{
	const struct xpmu_request *request = problem->event[i];

	return i >= problem->nr_placed || request->counter != answer->counter[i] ||
	       request->chosen != answer->option[i];
}

void xpmu_plan_adopt(struct xpmu_plan *plan, const struct xpmu_problem *problem,
		     const struct xpmu_solver *answer)
{
	for (unsigned int i = 0; i < problem->nr_placed; i++)
		if (xpmu_plan_moves(problem, answer, i))
			xpmu_plan_remove(plan, problem->event[i]);

	for (unsigned int i = 0; i < problem->nr_events; i++)
		if (xpmu_plan_moves(problem, answer, i))
			place(plan, problem->event[i], answer->option[i], answer->counter[i]);

	plan->nr_waiting = 0;
	plan->departed = XPMU_DEMANDING;
	refresh_claims(plan);
}
