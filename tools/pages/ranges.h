/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of addresses, and counts by address. Both start zeroed, and take additions in any order. */
#ifndef XPMU_PAGES_RANGES_H
#define XPMU_PAGES_RANGES_H

#include <stddef.h>
#include <stdlib.h>

#include "tools/cmd/command.h"

#define END_OF_MEMORY	(~0ULL)

/* @end is the first address after it. */
struct range {
	u64 start;
	u64 end;
};

/* The first @nr_tidy are in order, and do not touch. */
struct ranges {
	struct range *item;
	size_t nr;
	size_t nr_tidy;
};

struct hit {
	u64 address;
	u64 count;
};

struct tally {
	struct hit *item;
	size_t nr;
	size_t nr_tidy;
};

/* One turn, to declare @each. If the body breaks out, .inside stays set. */
#define with_item(each)									\
	for (__auto_type const each = (each##_at.inside = true,				\
				       &each##_at.of->item[each##_at.i]);		\
	     each##_at.inside; each##_at.inside = false)

#define for_each(each, array)								\
	for (struct { typeof(array) of; size_t i; bool inside; } each##_at = { array };	\
	     !each##_at.inside && each##_at.i < each##_at.of->nr; each##_at.i++)	\
		with_item(each)

#define SORT(array, compare) ({								\
	__auto_type sorted_ = (array);							\
											\
	if (sorted_->nr)								\
		qsort(sorted_->item, sorted_->nr, sizeof(typeof(*sorted_->item)), compare); \
})

/* In a sorted array: the index of the first item whose @field is above @value, or .nr. */
#define FIRST_ABOVE(array, field, value) ({						\
	__auto_type searched_ = (array);						\
											\
	first_above(searched_->item, searched_->nr, sizeof(*searched_->item),		\
		    offsetof(typeof(*searched_->item), field), value);			\
})

size_t first_above(const void *items, size_t nr, size_t size, size_t field, u64 value);

static inline int order(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static inline u64 lesser(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 greater(u64 a, u64 b)
{
	return a > b ? a : b;
}

static inline u64 size_of(struct range range)
{
	return range.end > range.start ? range.end - range.start : 0;
}

static inline struct range overlap(struct range a, struct range b)
{
	return (struct range){ greater(a.start, b.start), lesser(a.end, b.end) };
}

/* Extend @hull so that it has @range in it. */
static inline void cover(struct range *hull, struct range range)
{
	hull->start = lesser(hull->start, range.start);
	hull->end = greater(hull->end, range.end);
}

static inline bool contains(struct range range, u64 address)
{
	return address >= range.start && address < range.end;
}

/* The whole units that @range touches. @unit is a power of two. */
static inline struct range widen(struct range range, u64 unit)
{
	return (struct range){ range.start & -unit, (range.end + unit - 1) & -unit };
}

static inline struct range page_around(u64 address, u64 page_size)
{
	return widen((struct range){ address, address + 1 }, page_size);
}

void ranges_add(struct ranges *set, struct range range);
void ranges_remove(struct ranges *set, struct range range);
void ranges_subtract(struct ranges *set, struct ranges *other);
void ranges_tidy(struct ranges *set);

/* Take what is in @range out of one set, and put it into another. @distance may wrap around. */
void ranges_move(struct ranges *from, struct range range, struct ranges *to, u64 distance);

/* How many bytes of the set are in @range. */
u64 ranges_within(struct ranges *set, struct range range);

void tally_add(struct tally *tally, u64 address, u64 count);

/* Leaves one item for each address, in order. */
void tally_tidy(struct tally *tally);

u64 tally_within(struct tally *tally, struct range range);

#endif /* XPMU_PAGES_RANGES_H */
