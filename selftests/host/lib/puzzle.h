/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Allocation problems in a form of their own, with a brute-force referee that
 * shares no code with the solver.
 */
#ifndef XPMU_TEST_PUZZLE_H
#define XPMU_TEST_PUZZLE_H

#include "core/model/map.h"
#include "core/model/schedule.h"

#define PUZZLE_COUNTERS		6
#define PUZZLE_RESOURCES	5
#define PUZZLE_EVENTS		7
#define PUZZLE_WAYS		3

/* One raw code. A pair also takes the next counter. For a service, see the two values below. */
struct way {
	u32 counters;
	bool is_pair;
	bool claims[PUZZLE_RESOURCES];
	u64 value[PUZZLE_RESOURCES];
};

#define WAY_NEEDS	1
#define WAY_PROVIDES	2

struct piece {
	int nr_ways;
	struct way way[PUZZLE_WAYS];
	bool samples;
	bool filters;
};

/*
 * In the table, its counters and resources are numbered from @first_counter and @first_resource.
 * @fixed has the other CPUs' claims. If it has one on isolation, they are on @others_use, and their
 * claimants of it on @others_isolate.
 */
struct puzzle {
	unsigned int first_counter, first_resource;
	u32 counters, no_sampling, no_filter;
	int nr_resources;
	struct xpmu_resource resource[PUZZLE_RESOURCES];
	struct way fixed;
	u32 others_use, others_isolate;
	int nr_pieces;
	struct piece piece[PUZZLE_EVENTS];
};

/* The same seed gives the same numbers everywhere. */
void random_seed(u64 seed);
unsigned int random_below(unsigned int limit);

void puzzle_generate(struct puzzle *puzzle);

/* Whether the pieces in @set fit, with the rules in @ignored switched off. */
bool referee_fits(const struct puzzle *puzzle, u32 set, u32 ignored);

/* Whether this choice of a way and a counter for each piece in @set is legal. */
bool referee_accepts(const struct puzzle *puzzle, u32 set, u32 ignored, const int *way,
		     const int *counter);

/* A puzzle written as a table, and its pieces mapped through it as raw events. */
struct posed {
	struct xpmu_rule rules[PUZZLE_EVENTS * PUZZLE_WAYS * (2 * PUZZLE_RESOURCES + 1)];
	struct xpmu_synonyms synonyms[PUZZLE_EVENTS];
	struct xpmu_resource resources[XPMU_MAX_RESOURCES];
	struct xpmu_table table;
	struct xpmu_caps caps;
	struct xpmu_claims fixed;
	struct perf_event_attr attr[PUZZLE_EVENTS];
	struct xpmu_mapping mapping[PUZZLE_EVENTS];
	/* The pieces that the mapper accepted. */
	u32 mapped;
};

/* The table's rows come in random order. */
void puzzle_pose(const struct puzzle *puzzle, struct posed *posed);

static inline int way_of(const struct xpmu_option *option)
{
	return (int)(option->code & 0xf);
}

static inline int piece_of(const struct posed *posed, const struct xpmu_constraint *event)
{
	return (int)(event->attr - posed->attr);
}

#endif /* XPMU_TEST_PUZZLE_H */
