// SPDX-License-Identifier: GPL-2.0
/* perf has no record of an mremap(), so the samplers meet addresses in no known mapping. */
#include <search.h>

#include "sampler.h"

/* The stretch around @address in which we know of no mapping. */
static struct range gap_around(const struct space *space, u64 address)
{
	const struct extent *below = highest_extent(&space->extents, (struct range){ 0, address });
	const struct extent *above = first_extent(space, (struct range){ address, END_OF_MEMORY });

	return (struct range){ below ? below->range.end : 0,
			       above ? above->range.start : END_OF_MEMORY };
}

/* If it goes on from a mapping, that one has grown. */
static void add_area(struct space *space, const struct area *area)
{
	struct mapping *below = mapping_at(space, area->range.start - 1);

	if (below && is_same_memory(&below->area, area) && !strcmp(below->area.name, area->name))
		space_extend(space, below, area->range);
	else
		space_map(space, area);
}

static void make_up_area(struct space *space, struct range range)
{
	add_area(space, &(struct area){ range, .page_size = BASE_PAGE, .name = UNKNOWN });
}

struct mapping *find_mapping(struct space *space, pid_t thread, u64 address)
{
	struct mapping *mapping = mapping_at(space, address);
	struct areas areas;
	struct range gap;

	if (mapping)
		return mapping;

	gap = gap_around(space, address);
	read_areas(thread, gap, &areas);
	for_each(area, &areas)
		if (contains(area->range, address))
			add_area(space, area);
	free_areas(&areas);

	if (!mapping_at(space, address))
		make_up_area(space, overlap(page_around(address, UNKNOWN_PIECE), gap));

	mapping = mapping_at(space, address);
	mapping->is_unrecorded = true;
	return mapping;
}

static int by_address(const void *a, const void *b)
{
	return order((size_t)a, (size_t)b);
}

/*
 * A buffer that has moved may grow back over its old addresses, which are counted already.
 * Its new pages show only as second faults there, and those can have other causes.
 */
void note_fault(struct report *report, struct space *space, const struct mapping *mapping,
		u64 address)
{
	void *page = (void *)(size_t)page_around(address, BASE_PAGE).start;

	if (mapping->area.device || mapping == space->heap || mapping == space->stack)
		return;

	space->remaps |= mapping->is_unrecorded;
	if (tfind(page, &space->faulted, by_address))
		report->missed[MISSED_REMAPPED] += space->remaps;
	else
		allocated(tsearch(page, &space->faulted, by_address));
}
