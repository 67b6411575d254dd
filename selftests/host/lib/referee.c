// SPDX-License-Identifier: GPL-2.0
/* Try every choice of ways and every placement, and judge each by the rules as stated. */
#include <assert.h>

#include "puzzle.h"

static bool rule_holds(const struct xpmu_resource *resource, const u64 *values, int nr)
{
	u64 sum = 0, all = ~0ULL, any = 0;
	bool equal = true;

	for (int i = 0; i < nr; i++) {
		equal &= values[i] == values[0];
		sum += values[i];
		all &= values[i];
		any |= values[i];
	}

	switch (resource->kind) {
	case XPMU_FIELD:
		return equal;
	case XPMU_POOL:
		return sum <= resource->capacity;
	case XPMU_CHOICE:
		return all != 0;
	case XPMU_ISOLATION:
		return true;
	default:
		return any != WAY_NEEDS;
	}
}

static bool rules_hold(const struct puzzle *puzzle, u32 set, u32 ignored, const int *way)
{
	for (int r = 0; r < puzzle->nr_resources; r++) {
		u64 values[PUZZLE_EVENTS + 1];
		int nr = 0;

		if (puzzle->fixed.claims[r])
			values[nr++] = puzzle->fixed.value[r];
		for (int p = 0; p < puzzle->nr_pieces; p++)
			if (set >> p & 1 && puzzle->piece[p].way[way[p]].claims[r])
				values[nr++] = puzzle->piece[p].way[way[p]].value[r];

		if (!(ignored >> r & 1) && !rule_holds(&puzzle->resource[r], values, nr))
			return false;
	}
	return true;
}

/* The counters on which @way would disturb another CPU's event, or be disturbed by it. */
static u32 disturbed(const struct puzzle *puzzle, u32 ignored, const struct way *way)
{
	for (int r = 0; r < puzzle->nr_resources; r++)
		if (puzzle->resource[r].kind == XPMU_ISOLATION && puzzle->fixed.claims[r] &&
		    !(ignored >> r & 1))
			return way->claims[r] ? puzzle->others_use : puzzle->others_isolate;
	return 0;
}

/* The counters that a way takes up if it is on @counter; 0 if it cannot be there. */
static u32 taken_by(const struct puzzle *puzzle, u32 ignored, int p, int w, int counter)
{
	const struct piece *piece = &puzzle->piece[p];
	u32 taken = (piece->way[w].is_pair ? 3U : 1U) << counter;
	u32 fit = puzzle->counters & ~(piece->samples ? puzzle->no_sampling : 0) &
		  ~(piece->filters ? puzzle->no_filter : 0) &
		  ~disturbed(puzzle, ignored, &piece->way[w]);

	return piece->way[w].counters >> counter & 1 && !(taken & ~fit) ? taken : 0;
}

static_assert(1 << PUZZLE_COUNTERS <= 64, "a u64 must have a bit for each set of counters");

/*
 * The pieces that are left care only which counters are @used, and not who has which. So each
 * such set is tried once, and gets a bit in @tried.
 */
static bool try_counters(const struct puzzle *puzzle, u32 left, u32 ignored, const int *way,
			 u32 used, u64 *tried)
{
	int p = __builtin_ffs((int)left) - 1;

	if (!left)
		return true;
	if (*tried >> used & 1)
		return false;
	*tried |= 1ULL << used;

	for (int counter = 0; counter < PUZZLE_COUNTERS; counter++) {
		u32 taken = taken_by(puzzle, ignored, p, way[p], counter);

		if (taken && !(taken & used) &&
		    try_counters(puzzle, left & (left - 1), ignored, way, used | taken, tried))
			return true;
	}
	return false;
}

static bool can_be_placed(const struct puzzle *puzzle, u32 set, u32 ignored, const int *way)
{
	u64 tried = 0;

	return try_counters(puzzle, set, ignored, way, 0, &tried);
}

static bool try_ways(const struct puzzle *puzzle, u32 set, u32 ignored, int *way, int p)
{
	if (p == puzzle->nr_pieces)
		return rules_hold(puzzle, set, ignored, way) &&
		       can_be_placed(puzzle, set, ignored, way);

	for (way[p] = 0; way[p] < (set >> p & 1 ? puzzle->piece[p].nr_ways : 1); way[p]++)
		if (try_ways(puzzle, set, ignored, way, p + 1))
			return true;
	return false;
}

bool referee_fits(const struct puzzle *puzzle, u32 set, u32 ignored)
{
	int way[PUZZLE_EVENTS] = {};

	return try_ways(puzzle, set, ignored, way, 0);
}

bool referee_accepts(const struct puzzle *puzzle, u32 set, u32 ignored, const int *way,
		     const int *counter)
{
	u32 used = 0;

	for (int p = 0; p < puzzle->nr_pieces; p++) {
		u32 taken;

		if (!(set >> p & 1))
			continue;
		if (counter[p] < 0 || counter[p] >= PUZZLE_COUNTERS)
			return false;

		taken = taken_by(puzzle, ignored, p, way[p], counter[p]);
		if (!taken || taken & used)
			return false;
		used |= taken;
	}
	return rules_hold(puzzle, set, ignored, way);
}
