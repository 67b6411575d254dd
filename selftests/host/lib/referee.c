// SPDX-License-Identifier: GPL-2.0
/* Try every choice of ways and every placement, and judge each by the rules as stated. */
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

static bool may_use(const struct puzzle *puzzle, int p, int way, int counter)
{
	const struct piece *piece = &puzzle->piece[p];

	return puzzle->counters >> counter & 1 && piece->way[way].counters >> counter & 1 &&
	       !(piece->samples && puzzle->no_sampling >> counter & 1) &&
	       !(piece->filters && puzzle->no_filter >> counter & 1);
}

static bool try_counters(const struct puzzle *puzzle, u32 set, const int *way, int p, u32 used)
{
	if (p == puzzle->nr_pieces)
		return true;
	if (!(set >> p & 1))
		return try_counters(puzzle, set, way, p + 1, used);

	for (int counter = 0; counter < PUZZLE_COUNTERS; counter++)
		if (!(used >> counter & 1) && may_use(puzzle, p, way[p], counter) &&
		    try_counters(puzzle, set, way, p + 1, used | 1U << counter))
			return true;
	return false;
}

static bool try_ways(const struct puzzle *puzzle, u32 set, u32 ignored, int *way, int p)
{
	if (p == puzzle->nr_pieces)
		return rules_hold(puzzle, set, ignored, way) &&
		       try_counters(puzzle, set, way, 0, 0);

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
		if (!(set >> p & 1))
			continue;
		if (used >> counter[p] & 1 || !may_use(puzzle, p, way[p], counter[p]))
			return false;
		used |= 1U << counter[p];
	}
	return rules_hold(puzzle, set, ignored, way);
}
