// SPDX-License-Identifier: GPL-2.0
/* Make random puzzles, and write them as tables. */
#include "puzzle.h"

#define CODE(piece, way)	((u64)(piece) << 4 | (u64)(way))
#define CODE_MASK		0xff

static u64 random_state;

void random_seed(u64 seed)
{
	/* Near seeds would give related first numbers. */
	random_state = (seed + 1) * 0x9e3779b97f4a7c15ULL >> 16;
}

/* These are erand48()'s numbers. The machine draws in each basic block, and libc is slow at it. */
unsigned int random_below(unsigned int limit)
{
	random_state = (random_state * 0x5deece66dULL + 11) & ((1ULL << 48) - 1);
	return (unsigned int)((double)random_state / (1ULL << 48) * limit);
}

static bool one_in(unsigned int n)
{
	return !random_below(n);
}

static u32 random_counters(void)
{
	u32 mask = random_below(1 << PUZZLE_COUNTERS);

	return one_in(3) ? GENMASK(PUZZLE_COUNTERS - 1, 0) :
			   mask | BIT(random_below(PUZZLE_COUNTERS));
}

/* Never more than the resource can give to one event alone. */
static u64 random_value(const struct xpmu_resource *resource)
{
	switch (resource->kind) {
	case XPMU_FIELD:
		return (u64)random_below(3) << (one_in(4) ? 40 : 0);
	case XPMU_POOL:
		return 1 + random_below(resource->capacity);
	case XPMU_CHOICE:
		return (u64)(1 + random_below(15)) << 30;
	case XPMU_ISOLATION:
		return 1;
	default:
		return 1 + random_below(3);
	}
}

static void random_claims(const struct puzzle *puzzle, struct way *way, unsigned int rarity)
{
	for (int r = 0; r < puzzle->nr_resources; r++) {
		way->claims[r] = one_in(rarity);
		way->value[r] = random_value(&puzzle->resource[r]);
	}
}

static void random_piece(const struct puzzle *puzzle, struct piece *piece, unsigned int rarity,
			 bool has_pairs)
{
	piece->nr_ways = 1 + (int)random_below(PUZZLE_WAYS);
	piece->samples = one_in(3);
	piece->filters = one_in(3);

	for (int w = 0; w < piece->nr_ways; w++) {
		/* Ways that differ only in their counters are the ones that get merged. */
		if (w && one_in(3))
			piece->way[w] = piece->way[random_below(w)];
		else
			random_claims(puzzle, &piece->way[w], rarity);
		piece->way[w].counters = random_counters();
		piece->way[w].is_pair = has_pairs && one_in(3);
	}
}

/* Mistakes are most likely at the ends of a mask, and in its middle. */
static unsigned int random_first(unsigned int last)
{
	const unsigned int likely[] = { 0, last, 29, random_below(last) };

	return likely[random_below(ARRAY_SIZE(likely))];
}

/* A table has one such resource at most, and its counters are among the first 16. */
static void add_isolation(struct puzzle *puzzle, int r)
{
	puzzle->first_counter = random_below(16 - PUZZLE_COUNTERS + 1);
	puzzle->resource[r].kind = XPMU_ISOLATION;
	puzzle->resource[r].shared = true;
	puzzle->resource[r].counters = GENMASK(PUZZLE_COUNTERS - 1, 0) << puzzle->first_counter;

	puzzle->others_use = 1 + random_below((1 << PUZZLE_COUNTERS) - 1);
	puzzle->others_isolate = puzzle->others_use & random_below(1 << PUZZLE_COUNTERS);
	puzzle->fixed.claims[r] = true;
}

void puzzle_generate(struct puzzle *puzzle)
{
	unsigned int rarity = 2 + random_below(3);
	bool has_pairs = one_in(3);

	*puzzle = (struct puzzle){
		.first_counter = random_first(XPMU_MAX_COUNTERS - PUZZLE_COUNTERS),
		.first_resource = random_first(XPMU_MAX_RESOURCES - PUZZLE_RESOURCES),
	};
	puzzle->counters = GENMASK(PUZZLE_COUNTERS - 1, 0) & ~(one_in(2) ? random_below(32) : 0);
	puzzle->no_sampling = one_in(2) ? BIT(random_below(PUZZLE_COUNTERS)) : 0;
	puzzle->no_filter = one_in(2) ? BIT(random_below(PUZZLE_COUNTERS)) : 0;
	puzzle->nr_resources = (int)random_below(PUZZLE_RESOURCES + 1);
	puzzle->nr_pieces = 1 + (int)random_below(PUZZLE_EVENTS);

	for (int r = 0; r < puzzle->nr_resources; r++) {
		puzzle->resource[r].name = "R";
		puzzle->resource[r].kind = random_below(XPMU_SERVICE + 1);
		puzzle->resource[r].capacity = 1 + random_below(3);
	}

	random_claims(puzzle, &puzzle->fixed, 8);
	for (int r = 0; r < puzzle->nr_resources; r++)
		if (puzzle->resource[r].kind == XPMU_SERVICE)
			puzzle->fixed.value[r] = WAY_PROVIDES;
	if (puzzle->nr_resources && one_in(4))
		add_isolation(puzzle, (int)random_below(puzzle->nr_resources));

	for (int p = 0; p < puzzle->nr_pieces; p++)
		random_piece(puzzle, &puzzle->piece[p], rarity, has_pairs);
}

static int decode(struct xpmu_mapping *mapping, u64 code)
{
	const struct puzzle *puzzle = mapping->caps->table->detail;
	static struct xpmu_range wide;
	struct xpmu_option option = {
		.code = code,
		.config = code + 1,
		.counters = ~0UL,
		.is_pair = puzzle->piece[code >> 4].way[code & 0xf].is_pair,
		.range = code & 1 ? &wide : NULL,
	};

	xpmu_range_init(&wide, 64, 64);
	return xpmu_offer(mapping, &option);
}

static const struct xpmu_field format[] = { { .name = "event", .mask = CODE_MASK } };
static const char *const counter_names[] = { [0 ... XPMU_MAX_COUNTERS - 1] = "C" };

static const struct xpmu_family family = {
	.backend = "puzzle",
	.counter_names = counter_names,
	.width = 32,
	.overflow_bit = 32,
	.format = XPMU_LIST(format),
	.filters = XPMU_USER | XPMU_KERNEL,
	.decode = decode,
};

static void add_rule(struct posed *posed, struct xpmu_rule rule)
{
	unsigned int last = posed->table.rules.nr++, at = random_below(last + 1);

	posed->rules[last] = posed->rules[at];
	posed->rules[at] = rule;
}

static void pose_way(const struct puzzle *puzzle, const struct way *way, u64 code,
		     struct posed *posed)
{
	u64 counters = (u64)way->counters << puzzle->first_counter;

	add_rule(posed, (struct xpmu_rule)XPMU_ONLY_ON(code, CODE_MASK, counters));

	for (int r = 0; r < puzzle->nr_resources; r++) {
		bool service = puzzle->resource[r].kind == XPMU_SERVICE;
		unsigned int at = puzzle->first_resource + r;
		u64 value = way->value[r];

		if (!way->claims[r])
			continue;
		if (!service)
			add_rule(posed, (struct xpmu_rule)XPMU_CLAIMS(code, CODE_MASK, at, value));
		if (service && value & WAY_NEEDS)
			add_rule(posed, (struct xpmu_rule)XPMU_NEEDS(code, CODE_MASK, at));
		if (service && value & WAY_PROVIDES)
			add_rule(posed, (struct xpmu_rule)XPMU_PROVIDES(code, CODE_MASK, at));
	}
}

static void pose_fixed(const struct puzzle *puzzle, struct posed *posed)
{
	u64 others = xpmu_isolation_value(puzzle->others_use, puzzle->others_isolate) <<
		     puzzle->first_counter;

	xpmu_clear_claims(&posed->fixed);
	for (int r = 0; r < puzzle->nr_resources; r++) {
		unsigned int at = puzzle->first_resource + r;

		if (!puzzle->fixed.claims[r])
			continue;

		posed->resources[at].shared = puzzle->resource[r].kind != XPMU_SERVICE;
		if (puzzle->resource[r].kind == XPMU_SERVICE)
			posed->fixed.provides |= BIT(at);
		else if (puzzle->resource[r].kind == XPMU_ISOLATION)
			xpmu_claim(&posed->fixed, posed->resources, at, others);
		else
			xpmu_claim(&posed->fixed, posed->resources, at, puzzle->fixed.value[r]);
	}
}

static void map_piece(const struct piece *piece, int p, struct posed *posed)
{
	posed->attr[p] = (struct perf_event_attr){
		.type = PERF_TYPE_RAW,
		.config = CODE(p, random_below(piece->nr_ways)),
		.sample_period = piece->samples,
		.exclude_kernel = piece->filters,
	};
	if (!xpmu_map(&posed->mapping[p], &posed->caps, &posed->attr[p], NULL, false, NULL))
		posed->mapped |= BIT(p);
}

void puzzle_pose(const struct puzzle *puzzle, struct posed *posed)
{
	posed->table = (struct xpmu_table){
		.name = "puzzle",
		.pmu_name = "puzzle",
		.source = "a random seed",
		.family = &family,
		.detail = puzzle,
		.counters = (unsigned long)puzzle->counters << puzzle->first_counter,
		.no_sampling = (unsigned long)puzzle->no_sampling << puzzle->first_counter,
		.no_filter = (unsigned long)puzzle->no_filter << puzzle->first_counter,
		.resources = { posed->resources, puzzle->first_resource + puzzle->nr_resources },
		.rules = { posed->rules, 0 },
		.synonyms = { posed->synonyms, puzzle->nr_pieces },
	};

	for (unsigned int r = 0; r < puzzle->first_resource; r++)
		posed->resources[r] = (struct xpmu_resource){ .name = "UNUSED" };
	memcpy(&posed->resources[puzzle->first_resource], puzzle->resource,
	       sizeof(puzzle->resource));
	pose_fixed(puzzle, posed);

	for (int p = 0; p < puzzle->nr_pieces; p++) {
		posed->synonyms[p].nr = puzzle->piece[p].nr_ways;
		for (int w = 0; w < puzzle->piece[p].nr_ways; w++) {
			posed->synonyms[p].code[w] = CODE(p, w);
			pose_way(puzzle, &puzzle->piece[p].way[w], CODE(p, w), posed);
		}
	}

	xpmu_caps_init(&posed->caps, &posed->table);
	posed->mapped = 0;
	for (int p = 0; p < puzzle->nr_pieces; p++)
		map_piece(&puzzle->piece[p], p, posed);
}
