// SPDX-License-Identifier: GPL-2.0
#include <search.h>

#include "extents.h"

/**
 * struct probe - a key for tfind(), which by itself finds only equals and not their neighbours
 * @within: the range to look in
 * @onward: -1 to go on to lower addresses from an extent that overlaps it, 1 to higher ones
 * @found: the last such extent on the way down the tree, which is the lowest or the highest
 */
struct probe {
	struct range within;
	int onward;
	struct extent **found;
};

static int steer(const void *key, const void *item)
{
	const struct probe *probe = key;
	const struct extent *extent = item;

	if (extent->range.end <= probe->within.start)
		return 1;
	if (extent->range.start >= probe->within.end)
		return -1;

	*probe->found = (struct extent *)extent;
	return probe->onward;
}

static struct extent *outermost(const struct extents *extents, struct range within, int onward)
{
	struct extent *found = NULL;

	if (size_of(within))
		tfind(&(struct probe){ within, onward, &found }, &extents->tree, steer);
	return found;
}

struct extent *lowest_extent(const struct extents *extents, struct range within)
{
	return outermost(extents, within, -1);
}

struct extent *highest_extent(const struct extents *extents, struct range within)
{
	return outermost(extents, within, 1);
}

static int by_start(const void *one, const void *other)
{
	const struct extent *a = one, *b = other;

	return order(a->range.start, b->range.start);
}

struct extent *insert_extent(struct extents *extents, struct range range, struct mapping *mapping)
{
	struct extent *extent = allocated(malloc(sizeof(*extent)));

	*extent = (struct extent){ range, mapping };
	allocated(tsearch(extent, &extents->tree, by_start));
	return extent;
}

void remove_extent(struct extents *extents, struct extent *extent)
{
	tdelete(extent, &extents->tree, by_start);
	free(extent);
}

void free_extents(struct extents *extents)
{
	tdestroy(extents->tree, free);
	extents->tree = NULL;
}
