// SPDX-License-Identifier: GPL-2.0
/* Groups come and go on one schedule, as perf would have them, under the referee's eye. */
#include "lib/harness.h"

#include "core/perf/solver-cache.h"
#include "lib/puzzle.h"

#define PUZZLES		30000
#define MOVES		12

static struct puzzle puzzle;
static struct posed posed;
static struct xpmu_schedule sched;
static struct xpmu_problem problem;
static struct xpmu_solver solver;
static struct xpmu_solver_cache cache;
/* Problems that were put to the cache, and those that it had to have solved */
static int searches, misses;

struct layout {
	int way[PUZZLE_EVENTS];
	int counter[PUZZLE_EVENTS];
	u32 pieces;
};

static struct layout layout_now(void)
{
	struct layout layout = {};

	for (unsigned long held = xpmu_schedule_used(&sched); held;) {
		unsigned int counter = xpmu_pop_bit(&held);
		int p = piece_of(&posed, sched.event[counter]);

		layout.pieces |= BIT(p);
		layout.counter[p] = (int)(counter - puzzle.first_counter);
		layout.way[p] = way_of(sched.event[counter]->chosen);
		if (sched.config[counter] != sched.event[counter]->chosen->config)
			abort();
		if (sched.event[counter]->range->mask != (layout.way[p] & 1 ? ~0ULL : ~0U))
			abort();
	}
	return layout;
}

static bool is_legal(const struct layout *layout)
{
	return referee_accepts(&puzzle, layout->pieces, 0, layout->way, layout->counter);
}

static bool stayed_put(const struct layout *before, const struct layout *after)
{
	for (u32 pieces = before->pieces; pieces;) {
		unsigned int p = xpmu_pop_bit(&pieces);

		if (before->way[p] != after->way[p] || before->counter[p] != after->counter[p])
			return false;
	}
	return true;
}

static void take_out(u32 pieces)
{
	u32 placed = layout_now().pieces;

	while (pieces) {
		unsigned int p = xpmu_pop_bit(&pieces);

		if (placed & BIT(p))
			xpmu_schedule_remove(&sched, &posed.mapping[p].constraint);
		else
			xpmu_schedule_withdraw(&sched, &posed.mapping[p].constraint);
	}
}

/* It must give the solver's own answer, whether or not it remembers it. */
static bool solve_by_cache(void)
{
	static struct xpmu_solver fresh;
	bool fits;

	xpmu_schedule_problem(&sched, &problem);
	fits = xpmu_schedule_solve(&sched, &problem, &fresh);
	solver.steps = ~0UL;
	if (xpmu_solve_cached(&cache, &sched, &problem, &solver) != fits)
		abort();
	misses += solver.steps != ~0UL;

	for (unsigned int i = 0; fits && i < problem.nr_events; i++)
		if (solver.option[i] != fresh.option[i] || solver.counter[i] != fresh.counter[i])
			abort();
	return fits;
}

static bool commit(void)
{
	if (xpmu_schedule_is_complete(&sched))
		return true;

	searches++;
	if (!solve_by_cache())
		return false;
	xpmu_schedule_apply(&sched, &problem, &solver);
	return true;
}

static bool add_group(u32 group)
{
	u32 added = 0;

	xpmu_schedule_begin_group(&sched);
	for (u32 todo = group; todo;) {
		unsigned int p = xpmu_pop_bit(&todo);
		struct xpmu_constraint *event = &posed.mapping[p].constraint;

		if ((posed.caps.isolation || !xpmu_schedule_reuse(&sched, event)) &&
		    xpmu_schedule_add(&sched, event) == XPMU_NO_ROOM)
			break;
		added |= BIT(p);
	}

	if (added == group && commit())
		return true;
	take_out(added);
	return false;
}

static void start(int seed, bool with_other_cpus)
{
	random_seed(seed);
	puzzle_generate(&puzzle);
	if (!with_other_cpus)
		puzzle.fixed = (struct way){};
	puzzle_pose(&puzzle, &posed);
	memset(&cache, 0, sizeof(cache));
	xpmu_schedule_init(&sched, &posed.caps);
}

static u32 random_subset(u32 set)
{
	return set & random_below(1 << PUZZLE_EVENTS);
}

TEST(group_goes_on_exactly_when_it_fits)
{
	int accepted = 0, refused = 0;

	for (int move = 0; move < PUZZLES * MOVES; move++) {
		struct layout before, after;
		bool fits;
		u32 group;

		if (move % MOVES == 0) {
			start(move / MOVES, move / MOVES % 2);
			xpmu_schedule_set_fixed(&sched, &posed.fixed);
		}
		if (!random_below(3))
			take_out(random_subset(layout_now().pieces));

		before = layout_now();
		group = random_subset(posed.mapped & ~before.pieces);
		if (!group)
			continue;

		fits = referee_fits(&puzzle, before.pieces | group, 0);
		ASSERT_EQ(add_group(group), fits)
			TH_LOG("move %d", move);
		after = layout_now();

		ASSERT_EQ(after.pieces, before.pieces | (fits ? group : 0));
		ASSERT_EQ(sched.nr_waiting, 0U);
		ASSERT_TRUE(fits ? is_legal(&after) : stayed_put(&before, &after));
		accepted += fits;
		refused += !fits;
	}

	TH_LOG("%d groups accepted, %d refused, %d searches", accepted, refused, searches);
	EXPECT_GT(accepted, PUZZLES);
	EXPECT_GT(refused, PUZZLES);
}

/* Whether @group fits with those in @layout held to their counters and codes. */
static bool fits_beside(const struct layout *layout, u32 group)
{
	struct puzzle frozen = puzzle;

	for (u32 pieces = layout->pieces; pieces;) {
		unsigned int p = xpmu_pop_bit(&pieces);

		frozen.piece[p].nr_ways = 1;
		frozen.piece[p].way[0] = puzzle.piece[p].way[layout->way[p]];
		frozen.piece[p].way[0].counters = BIT(layout->counter[p]);
	}
	return referee_fits(&frozen, layout->pieces | group, 0);
}

TEST(nobody_moves_unless_in_the_way)
{
	for (int seed = 0; seed < PUZZLES; seed++) {
		start(seed, false);
		for (int round = 0; round < 4; round++) {
			struct layout before = layout_now(), after;
			u32 group = random_subset(posed.mapped & ~before.pieces);
			bool room = fits_beside(&before, group);

			add_group(group);
			after = layout_now();
			ASSERT_TRUE(!room || stayed_put(&before, &after))
				TH_LOG("seed %d", seed);
		}
	}
}

/* This is every context switch. */
TEST(returning_group_needs_no_search)
{
	int searched_once = 0;

	for (int seed = 0; seed < PUZZLES; seed++) {
		struct layout first, second;

		start(seed, false);
		searches = 0;
		if (!add_group(posed.mapped))
			continue;
		searched_once += searches;
		first = layout_now();
		take_out(posed.mapped);

		searches = 0;
		ASSERT_TRUE(add_group(posed.mapped));
		second = layout_now();
		ASSERT_EQ(searches, 0);
		ASSERT_TRUE(stayed_put(&first, &second));
	}
	EXPECT_GT(searched_once, 1000);
}

/* As perf does: each event is first in its turn, and the first that does not fit ends the round. */
static void rotate(int rounds)
{
	for (int round = 0; round < rounds; round++) {
		static const struct xpmu_claims nothing;

		/* Another CPU's events come and go. */
		xpmu_schedule_set_fixed(&sched, round % 2 ? &posed.fixed : &nothing);
		for (int i = 0; i < PUZZLE_EVENTS; i++)
			if (!add_group(posed.mapped & BIT((round + i) % PUZZLE_EVENTS)))
				break;
		take_out(layout_now().pieces);
	}
}

TEST(multiplexing_repeats_no_search)
{
	int asked = 0, searched = 0;

	for (int seed = 0; seed < PUZZLES / 30; seed++) {
		start(seed, true);
		rotate(20 * PUZZLE_EVENTS);
		searches = 0;
		misses = 0;
		rotate(4 * PUZZLE_EVENTS);
		asked += searches;
		searched += misses;
	}

	TH_LOG("%d problems, %d searches", asked, searched);
	EXPECT_GT(asked, 5000);
	/* Events can take longer to settle on their counters, and that makes new problems. */
	EXPECT_LT(searched, asked / 100);
}

TEST_HARNESS_MAIN
