// SPDX-License-Identifier: GPL-2.0
#include "ranges.h"

size_t first_above(const void *items, size_t nr, size_t size, size_t field, u64 value)
{
	size_t low = 0, high = nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (*(const u64 *)((const char *)items + middle * size + field) > value)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Tidying whenever the size has doubled keeps both time and memory in bounds. */
static bool is_due_for_tidying(size_t nr, size_t nr_tidy)
{
	return nr > 2 * nr_tidy + 1024;
}

static int by_start(const void *a, const void *b)
{
	return order(((const struct range *)a)->start, ((const struct range *)b)->start);
}

void ranges_tidy(struct ranges *set)
{
	size_t kept = 0;

	if (set->nr_tidy == set->nr)
		return;

	SORT(set, by_start);
	for_each(range, set) {
		if (kept && range->start <= set->item[kept - 1].end)
			set->item[kept - 1].end = greater(set->item[kept - 1].end, range->end);
		else
			set->item[kept++] = *range;
	}
	set->nr = kept;
	set->nr_tidy = kept;
}

void ranges_add(struct ranges *set, struct range range)
{
	struct range *last = set->nr ? &set->item[set->nr - 1] : NULL;

	if (!size_of(range))
		return;
	if (last && range.start >= last->start && range.start <= last->end) {
		last->end = greater(last->end, range.end);
		return;
	}

	if (set->nr_tidy == set->nr && (!last || range.start > last->end))
		set->nr_tidy++;
	*APPEND(set) = range;
	if (is_due_for_tidying(set->nr, set->nr_tidy))
		ranges_tidy(set);
}

static size_t first_ending_after(struct ranges *set, u64 address)
{
	ranges_tidy(set);
	return FIRST_ABOVE(set, end, address);
}

u64 ranges_within(struct ranges *set, struct range range)
{
	u64 bytes = 0;

	for (size_t i = first_ending_after(set, range.start);
	     i < set->nr && set->item[i].start < range.end; i++)
		bytes += size_of(overlap(set->item[i], range));
	return bytes;
}

void ranges_subtract(struct ranges *set, struct ranges *other)
{
	struct ranges rest = {};

	ranges_tidy(set);
	for_each(range, set) {
		u64 from = range->start;

		for (size_t i = first_ending_after(other, from);
		     i < other->nr && other->item[i].start < range->end; i++) {
			ranges_add(&rest, (struct range){ from, other->item[i].start });
			from = other->item[i].end;
		}
		ranges_add(&rest, (struct range){ from, range->end });
	}
	free(set->item);
	*set = rest;
}

void ranges_remove(struct ranges *set, struct range range)
{
	if (ranges_within(set, range))
		ranges_subtract(set, &(struct ranges){ &range, 1, 1 });
}

void ranges_move(struct ranges *from, struct range range, struct ranges *to, u64 distance)
{
	for (size_t i = first_ending_after(from, range.start);
	     i < from->nr && from->item[i].start < range.end; i++) {
		struct range part = overlap(from->item[i], range);

		ranges_add(to, (struct range){ part.start + distance, part.end + distance });
	}
	ranges_remove(from, range);
}

static int by_address(const void *a, const void *b)
{
	return order(((const struct hit *)a)->address, ((const struct hit *)b)->address);
}

void tally_tidy(struct tally *tally)
{
	size_t kept = 0;

	if (tally->nr_tidy == tally->nr)
		return;

	SORT(tally, by_address);
	for_each(hit, tally) {
		if (kept && hit->address == tally->item[kept - 1].address)
			tally->item[kept - 1].count += hit->count;
		else
			tally->item[kept++] = *hit;
	}
	tally->nr = kept;
	tally->nr_tidy = kept;
}

void tally_add(struct tally *tally, u64 address, u64 count)
{
	*APPEND(tally) = (struct hit){ address, count };
	if (is_due_for_tidying(tally->nr, tally->nr_tidy))
		tally_tidy(tally);
}

u64 tally_within(struct tally *tally, struct range range)
{
	u64 count = 0;

	tally_tidy(tally);
	for (size_t i = range.start ? FIRST_ABOVE(tally, address, range.start - 1) : 0;
	     i < tally->nr && tally->item[i].address < range.end; i++)
		count += tally->item[i].count;
	return count;
}
