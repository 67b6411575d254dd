// SPDX-License-Identifier: GPL-2.0
/* The mapper, the solver and the conflicts, against brute force on random tables. */
#include "lib/harness.h"

#include "core/diag/model/check.h"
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
	problem = (struct xpmu_problem){ .resources = posed.resources, .fixed = &posed.fixed };

	for (u32 pieces = posed.mapped; pieces;) {
		unsigned int last = problem.nr_events++, at = random_below(last + 1);

		problem.event[last] = problem.event[at];
		problem.event[at] = &posed.mapping[xpmu_pop_bit(&pieces)].constraint;
	}
}

static u32 pieces_in_problem(void)
{
	u32 pieces = 0;

	for (unsigned int i = 0; i < problem.nr_events; i++)
		pieces |= BIT(piece_of(&posed, problem.event[i]));
	return pieces;
}

static bool answer_is_legal(void)
{
	int way[PUZZLE_EVENTS] = {}, counter[PUZZLE_EVENTS] = {};

	for (unsigned int i = 0; i < problem.nr_events; i++) {
		way[piece_of(&posed, problem.event[i])] = way_of(solver.option[i]);
		counter[piece_of(&posed, problem.event[i])] =
			solver.counter[i] - (int)puzzle.first_counter;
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
	unsigned long most_steps = 0;
	int fitting = 0, with_pairs = 0;

	for (; self->seed < PUZZLES; self->seed++) {
		bool fits;

		pose(self->seed);
		for (int p = 0; p < puzzle.nr_pieces; p++)
			ASSERT_EQ(!!(posed.mapped & BIT(p)), referee_fits(&puzzle, BIT(p), ~0U));

		fits = referee_fits(&puzzle, posed.mapped, 0);
		fitting += fits;
		for (int order = 0; order < ORDERS; order++) {
			shuffle_problem();
			ASSERT_EQ(xpmu_solve(&solver, &problem), fits);
			ASSERT_TRUE(!fits || answer_is_legal());
			if (solver.steps > most_steps)
				most_steps = solver.steps;
		}
		with_pairs += fits && solver.pairs;
	}

	TH_LOG("%d of %d fit, %d with pairs; at most %lu steps", fitting, PUZZLES, with_pairs,
	       most_steps);
	EXPECT_GT(with_pairs, 1000);
	EXPECT_GT(fitting, PUZZLES / 4);
	EXPECT_LT(fitting, PUZZLES * 3 / 4);
}

TEST_F(random_tables, what_fits_greedily_does_fit)
{
	int seen = 0, seen_with_claims = 0;

	for (; self->seed < PUZZLES; self->seed++) {
		unsigned long claimed = 0;

		pose(self->seed);
		shuffle_problem();
		puzzle.fixed = (struct way){};
		problem.fixed = NULL;
		if (!xpmu_fits_greedily(&problem))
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

static void ignore_fault(struct xpmu_check *check __always_unused,
			 const char *fault __always_unused)
{
}

TEST_F(random_tables, no_search_passes_its_bound)
{
	static struct xpmu_check check = { .table = &posed.table, .report = ignore_fault };
	int sound = 0;

	for (; self->seed < PUZZLES / 10; self->seed++) {
		pose(self->seed);
		if (!xpmu_check_table(&check))
			continue;

		shuffle_problem();
		xpmu_solve(&solver, &problem);
		ASSERT_LE((u64)solver.steps, xpmu_search_bound(&check));
		sound++;
	}
	EXPECT_GT(sound, PUZZLES / 20);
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

/* Pairs can be short of counters in other ways. */
static bool is_one_counter_short(void)
{
	unsigned long counters = 0;

	for (unsigned int i = 0; i < problem.nr_events; i++) {
		for (unsigned int k = 0; k < problem.event[i]->nr_options; k++)
			if (problem.event[i]->options[k].is_pair)
				return true;
		counters |= problem.event[i]->counters;
	}
	return hweight_long(counters) == problem.nr_events - 1;
}

TEST_F(random_tables, conflicts_are_minimal)
{
	int by_kind[XPMU_ISOLATION + 1] = {}, by_counters = 0;

	for (; self->seed < PUZZLES; self->seed++) {
		u32 services, set, rules, blamed;

		pose(self->seed);
		if (referee_fits(&puzzle, posed.mapped, 0))
			continue;

		shuffle_problem();
		blamed = xpmu_find_conflict(&solver, &problem) >> puzzle.first_resource;
		set = pieces_in_problem();
		services = resources_of_kind(XPMU_SERVICE);

		/* A need is blamed if, and only if, all fits otherwise. */
		if (referee_fits(&puzzle, posed.mapped, services)) {
			ASSERT_TRUE(blamed && !(blamed & ~services));
			rules = ~services | blamed;
		} else {
			ASSERT_FALSE(blamed & services);
			ASSERT_TRUE(is_minimal(set, ~services));
			rules = blamed;
		}
		ASSERT_TRUE(is_minimal(set, rules));
		ASSERT_TRUE(each_rule_matters(set, rules, blamed));

		if (!blamed) {
			ASSERT_TRUE(is_one_counter_short());
			by_counters++;
		}
		for (int kind = 0; kind <= XPMU_ISOLATION; kind++)
			by_kind[kind] += !!(blamed & resources_of_kind(kind));
	}

	TH_LOG("blamed: counters %d, fields %d, pools %d, choices %d, services %d, isolation %d",
	       by_counters, by_kind[XPMU_FIELD], by_kind[XPMU_POOL], by_kind[XPMU_CHOICE],
	       by_kind[XPMU_SERVICE], by_kind[XPMU_ISOLATION]);
	EXPECT_GT(by_counters, 1000);
	for (int kind = 0; kind <= XPMU_ISOLATION; kind++)
		EXPECT_GT(by_kind[kind], 1000);
}

static void add_event(unsigned long counters, bool is_pair)
{
	static struct xpmu_constraint events[XPMU_MAX_EVENTS];
	static struct xpmu_option options[XPMU_MAX_EVENTS];
	unsigned int i = problem.nr_events++;

	options[i] = (struct xpmu_option){ .counters = counters, .is_pair = is_pair };
	events[i] = (struct xpmu_constraint){ .options = &options[i] };
	xpmu_constraint_extend(&events[i]);
	problem.event[i] = &events[i];
}

/* As many events as there are counters, where the last one shifts all before it. */
TEST(longest_chain_and_one_too_many)
{
	ASSERT_EQ(XPMU_MAX_COUNTERS, 64);
	for (unsigned int i = 0; i < XPMU_MAX_COUNTERS - 1; i++)
		add_event(3UL << i, false);
	add_event(BIT(0), false);

	ASSERT_TRUE(xpmu_solve(&solver, &problem));
	for (unsigned int i = 0; i < XPMU_MAX_COUNTERS; i++)
		EXPECT_EQ(solver.counter[i], (i + 1) % XPMU_MAX_COUNTERS);

	add_event(BIT(XPMU_MAX_COUNTERS - 1), false);
	ASSERT_FALSE(xpmu_solve(&solver, &problem));
	EXPECT_EQ(xpmu_find_conflict(&solver, &problem), 0UL);
	EXPECT_EQ(problem.nr_events, XPMU_MAX_EVENTS + 0U);
}

#define EVEN	0x5555555555555555UL

/* Events that can have any counter come first, and would take every even one if they could. */
TEST(pairs_on_like_counters_need_no_search)
{
	for (unsigned int pairs = 0; pairs <= XPMU_MAX_COUNTERS / 2; pairs++) {
		unsigned long taken = 0;

		problem.nr_events = 0;
		for (unsigned int i = 2 * pairs; i < XPMU_MAX_COUNTERS; i++)
			add_event(~0UL, false);
		for (unsigned int i = 0; i < pairs; i++)
			add_event(EVEN, true);

		ASSERT_TRUE(xpmu_solve(&solver, &problem));
		EXPECT_EQ(solver.steps, XPMU_MAX_COUNTERS + 0UL);
		for (unsigned int i = 0; i < problem.nr_events; i++)
			taken |= xpmu_footprint(solver.option[i], BIT(solver.counter[i]));
		EXPECT_EQ(taken, ~0UL);

		add_event(~0UL, false);
		ASSERT_FALSE(xpmu_solve(&solver, &problem));
		EXPECT_LE(solver.steps, XPMU_MAX_COUNTERS + 0UL);
	}
}

/* They leave 20 even counters and 20 odd ones, but only 8 places for a pair. */
TEST(nor_do_pairs_among_events_that_cannot_move)
{
	for (unsigned int i = 0; i < 24; i++) {
		add_event(~0UL, false);
		problem.event[i]->counter = 2 * i + i % 2;
		problem.immovable |= BIT(problem.event[i]->counter);
	}
	problem.nr_placed = problem.nr_events;
	for (unsigned int i = 0; i < 9; i++)
		add_event(EVEN, true);

	EXPECT_FALSE(xpmu_solve(&solver, &problem));
	EXPECT_LE(solver.steps, problem.nr_events + 0UL);
}

#define BYSTANDERS	16

/* Each event has two branches, and a field to itself. The last two want another field to differ. */
static void pose_late_conflict(unsigned long counters_of_the_last)
{
	static const struct xpmu_resource fields[BYSTANDERS + 3];
	static struct xpmu_constraint events[BYSTANDERS + 2];
	static struct xpmu_option options[BYSTANDERS + 2][2];

	xpmu_problem_init(&problem, fields, NULL);
	for (unsigned int i = 0; i < ARRAY_SIZE(events); i++) {
		xpmu_constraint_init(&events[i], options[i], NULL);
		for (unsigned int k = 0; k < 2; k++) {
			struct xpmu_option *option = &options[i][k];

			*option = (struct xpmu_option){ .counters = ~0UL };
			xpmu_claim_new(&option->claims, i, k);
			if (i >= BYSTANDERS) {
				option->counters = counters_of_the_last;
				xpmu_claim_new(&option->claims, BYSTANDERS + 2, i);
			}
			xpmu_constraint_extend(&events[i]);
		}
		problem.event[problem.nr_events++] = &events[i];
	}
}

TEST(a_conflict_is_not_found_again_for_every_guess_before_it)
{
	pose_late_conflict(~0UL);
	EXPECT_FALSE(xpmu_solve(&solver, &problem));
	EXPECT_LE(solver.steps, 4UL * problem.nr_events);
}

TEST(events_with_few_counters_are_tried_first)
{
	pose_late_conflict(0xf);
	EXPECT_FALSE(xpmu_solve(&solver, &problem));
	EXPECT_LE(solver.steps, 2UL);
}

TEST_HARNESS_MAIN
