// SPDX-License-Identifier: GPL-2.0
/* The mapper, the solver and the conflicts, against brute force on random tables. */
#include "lib/harness.h"

#include "core/conflict.h"
#include "lib/puzzle.h"

#define PUZZLES		120000
#define ORDERS		3

static struct puzzle puzzle;
static struct posed posed;
static struct xpmu_problem problem;
static struct xpmu_solver solver;

static void pose(int seed)
{
	random_seed(seed);
	puzzle_generate(&puzzle);
	puzzle_pose(&puzzle, &posed);
}

/* The mapped pieces, in a new random order. */
static void shuffle_problem(void)
{
	problem = (struct xpmu_problem){ .resources = puzzle.resource, .fixed = &posed.fixed };

	for (u32 pieces = posed.mapped; pieces;) {
		unsigned int last = problem.nr_events++, at = random_below(last + 1);

		problem.event[last] = problem.event[at];
		problem.event[at] = &posed.request[xpmu_pop_bit(&pieces)];
	}
}

static u32 pieces_of(u32 events)
{
	u32 pieces = 0;

	while (events)
		pieces |= BIT(piece_of(&posed, problem.event[xpmu_pop_bit(&events)]));
	return pieces;
}

static bool answer_is_legal(void)
{
	int way[PUZZLE_EVENTS] = {}, counter[PUZZLE_EVENTS] = {};

	for (unsigned int i = 0; i < problem.nr_events; i++) {
		way[piece_of(&posed, problem.event[i])] = way_of(solver.option[i]);
		counter[piece_of(&posed, problem.event[i])] = solver.counter[i];
	}
	return referee_accepts(&puzzle, posed.mapped, 0, way, counter);
}

static u32 resources_of_kind(enum xpmu_resource_kind kind)
{
	u32 resources = 0;

	for (int r = 0; r < puzzle.nr_resources; r++)
		if (puzzle.resource[r].kind == kind)
			resources |= BIT(r);
	return resources;
}

FIXTURE(random_tables) {
	int seed;
};

FIXTURE_SETUP(random_tables)
{
	self->seed = 0;
}

FIXTURE_TEARDOWN(random_tables)
{
	TH_LOG("stopped at seed %d", self->seed);
}

TEST_F(random_tables, verdict_is_brute_forces)
{
	unsigned long most_nodes = 0;
	int fitting = 0;

	for (; self->seed < PUZZLES; self->seed++) {
		bool fits;

		pose(self->seed);
		for (int p = 0; p < puzzle.nr_pieces; p++)
			ASSERT_EQ(!!(posed.mapped & BIT(p)), referee_fits(&puzzle, BIT(p), ~0U));

		fits = referee_fits(&puzzle, posed.mapped, 0);
		fitting += fits;
		for (int order = 0; order < ORDERS; order++) {
			shuffle_problem();
			ASSERT_EQ(xpmu_solve(&solver, &problem, xpmu_all_events(&problem)), fits);
			ASSERT_TRUE(!fits || answer_is_legal());
			if (solver.nodes > most_nodes)
				most_nodes = solver.nodes;
		}
	}

	TH_LOG("%d of %d fit; at most %lu nodes", fitting, PUZZLES, most_nodes);
	EXPECT_GT(fitting, PUZZLES / 4);
	EXPECT_LT(fitting, PUZZLES * 3 / 4);
}

TEST_F(random_tables, what_fits_at_sight_does_fit)
{
	int seen = 0, seen_with_claims = 0;

	for (; self->seed < PUZZLES; self->seed++) {
		u32 claimed = 0;

		pose(self->seed);
		shuffle_problem();
		puzzle.fixed = (struct way){};
		problem.fixed = NULL;
		if (!xpmu_fits_at_sight(&problem))
			continue;

		ASSERT_TRUE(referee_fits(&puzzle, posed.mapped, 0));
		for (unsigned int i = 0; i < problem.nr_events; i++)
			claimed |= problem.event[i]->claimed;
		seen++;
		seen_with_claims += !!claimed;
	}

	TH_LOG("%d of %d do, %d of them with claims", seen, PUZZLES, seen_with_claims);
	EXPECT_GT(seen_with_claims, PUZZLES / 100);
}

/* Under only the rules in @rules: @set does not fit, but does without any one piece. */
static bool is_minimal(u32 set, u32 rules)
{
	for (u32 rest = set; rest;)
		if (!referee_fits(&puzzle, set & ~BIT(xpmu_pop_bit(&rest)), ~rules))
			return false;
	return !referee_fits(&puzzle, set, ~rules);
}

/* Under @rules, with any one of @blamed off, @set fits. */
static bool each_rule_matters(u32 set, u32 rules, u32 blamed)
{
	while (blamed)
		if (!referee_fits(&puzzle, set, ~rules | BIT(xpmu_pop_bit(&blamed))))
			return false;
	return true;
}

TEST_F(random_tables, conflicts_are_minimal)
{
	int by_kind[XPMU_SERVICE + 1] = {}, by_counters = 0;

	for (; self->seed < PUZZLES; self->seed++) {
		struct xpmu_conflict conflict;
		u32 services, set, rules;

		pose(self->seed);
		if (referee_fits(&puzzle, posed.mapped, 0))
			continue;

		shuffle_problem();
		conflict = xpmu_find_conflict(&solver, &problem);
		set = pieces_of(conflict.events);
		services = resources_of_kind(XPMU_SERVICE);

		/* A need is blamed if, and only if, all fits otherwise. */
		if (referee_fits(&puzzle, posed.mapped, services)) {
			ASSERT_TRUE(conflict.resources && !(conflict.resources & ~services));
			rules = ~services | conflict.resources;
		} else {
			ASSERT_FALSE(conflict.resources & services);
			ASSERT_TRUE(is_minimal(set, ~services));
			rules = conflict.resources;
		}
		ASSERT_TRUE(is_minimal(set, rules));
		ASSERT_TRUE(each_rule_matters(set, rules, conflict.resources));

		if (!conflict.resources) {
			ASSERT_EQ(hweight32(conflict.counters), hweight32(set) - 1);
			by_counters++;
		}
		for (int kind = 0; kind <= XPMU_SERVICE; kind++)
			by_kind[kind] += !!(conflict.resources & resources_of_kind(kind));
	}

	TH_LOG("blamed: counters %d, fields %d, pools %d, choices %d, services %d", by_counters,
	       by_kind[XPMU_FIELD], by_kind[XPMU_POOL], by_kind[XPMU_CHOICE],
	       by_kind[XPMU_SERVICE]);
	EXPECT_GT(by_counters, 1000);
	for (int kind = 0; kind <= XPMU_SERVICE; kind++)
		EXPECT_GT(by_kind[kind], 1000);
}

/* As many events as there are counters, where each new one shifts all before it. */
TEST(longest_chain_and_one_too_many)
{
	static struct xpmu_option options[XPMU_MAX_EVENTS][XPMU_MAX_OPTIONS];
	static struct xpmu_request requests[XPMU_MAX_EVENTS];
	struct xpmu_conflict conflict;

	problem = (struct xpmu_problem){ .nr_events = XPMU_MAX_EVENTS };
	for (unsigned int i = 0; i < XPMU_MAX_EVENTS; i++) {
		struct xpmu_option option = { .counters = 3U << i };

		if (i >= XPMU_MAX_COUNTERS - 1)
			option.counters = i == XPMU_MAX_COUNTERS ? BIT(i - 1) : BIT(0);
		xpmu_request_init(&requests[i], NULL, options[i]);
		xpmu_request_add(&requests[i], &option);
		problem.event[i] = &requests[i];
	}

	ASSERT_TRUE(xpmu_solve(&solver, &problem, GENMASK(XPMU_MAX_COUNTERS - 1, 0)));
	for (unsigned int i = 0; i < XPMU_MAX_COUNTERS; i++)
		EXPECT_EQ(solver.counter[i], (i + 1) % XPMU_MAX_COUNTERS);

	ASSERT_FALSE(xpmu_solve(&solver, &problem, xpmu_all_events(&problem)));
	conflict = xpmu_find_conflict(&solver, &problem);
	EXPECT_EQ(conflict.events, xpmu_all_events(&problem));
}

TEST_HARNESS_MAIN
