// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel merges a new mapping with its like on either side, and perf's record is of the whole
 * area. Going through all the mappings in it for each record would take quadratic time. So each
 * space remembers the areas that it was told of, and only the rest of a record is looked at.
 */
#include "sampler.h"

static bool says_the_same(const struct space *space, const struct extent *told,
			  const struct area *area)
{
	const struct mapping *mapping = mapping_at(space, told->range.start);

	return mapping && told->protection == area->protection &&
	       is_same_memory(&mapping->area, area) && !strcmp(mapping->area.name, area->name);
}

static void remember(struct space *space, struct range range, int protection)
{
	if (size_of(range))
		insert_extent(&space->told, range, NULL)->protection = protection;
}

static void map_part(struct space *space, const struct area *area, struct range range)
{
	struct area part = *area;

	cut_area(&part, range);
	if (size_of(part.range))
		space_map(space, &part);
}

void take_area(struct space *space, const struct area *area)
{
	struct range rest = area->range;
	struct extent *next;

	while ((next = lowest_extent(&space->told, area->range))) {
		const struct extent told = *next;

		remove_extent(&space->told, next);
		remember(space, (struct range){ told.range.start, area->range.start },
			 told.protection);
		remember(space, (struct range){ area->range.end, told.range.end }, told.protection);

		if (says_the_same(space, &told, area)) {
			map_part(space, area, (struct range){ rest.start, told.range.start });
			rest.start = told.range.end;
		}
	}
	map_part(space, area, rest);
	remember(space, area->range, area->protection);
}
