// SPDX-License-Identifier: GPL-2.0
#include <search.h>

#include "space.h"

bool is_kernels(const struct area *area)
{
	return !strncmp(area->name, "[v", 2) || !strcmp(area->name, "[sigpage]") ||
	       !strcmp(area->name, "[uprobes]");
}

struct extent *first_extent(const struct space *space, struct range within)
{
	return lowest_extent(&space->extents, within);
}

bool next_extent(const struct space *space, struct range within, struct extent **extent)
{
	if (*extent)
		within.start = (*extent)->range.end;
	*extent = first_extent(space, within);
	return *extent;
}

struct mapping *mapping_at(const struct space *space, u64 address)
{
	const struct extent *extent = first_extent(space, (struct range){ address, address + 1 });

	return extent ? extent->mapping : NULL;
}

static void add_extent(struct space *space, struct range range, struct mapping *mapping)
{
	struct extent *before = first_extent(space, (struct range){ range.start - 1, range.start });

	if (!size_of(range))
		return;

	mapping->live += size_of(range);
	if (before && before->mapping == mapping)
		before->range.end = range.end;
	else
		insert_extent(&space->extents, range, mapping);
}

/* For a file: where its offset 0 would be. */
static u64 origin_of(const struct area *area)
{
	return area->device ? area->range.start - area->offset : 0;
}

static int by_memory(const struct area *a, const struct area *b)
{
	return order(a->device, b->device) ?: order(a->inode, b->inode) ?:
	       order(a->shared, b->shared) ?: order(origin_of(a), origin_of(b));
}

bool is_same_memory(const struct area *a, const struct area *b)
{
	return !by_memory(a, b);
}

/* Buffers that grow from one address are in the same place, however far each gets. */
static u64 end_of_place(const struct mapping *mapping)
{
	return mapping->has_grown ? END_OF_MEMORY : mapping->area.range.end;
}

static int by_place(const void *one, const void *other)
{
	const struct mapping *a = one, *b = other;

	return order(a->area.range.start, b->area.range.start) ?:
	       order(end_of_place(a), end_of_place(b)) ?: by_memory(&a->area, &b->area);
}

/* Add what was found in @twin, which was in the same place, to @mapping, and free it. */
static void absorb(struct space *space, struct mapping *mapping, struct mapping *twin)
{
	struct mapping *last = space->mappings.item[--space->mappings.nr];

	mapping->area.protection |= twin->area.protection;
	cover(&mapping->area.range, twin->area.range);
	for_each(range, &twin->used)
		ranges_add(&mapping->used, *range);
	for (int doubt = 0; doubt < NR_DOUBTS; doubt++)
		for_each(range, &twin->uncertain[doubt])
			ranges_add(&mapping->uncertain[doubt], *range);
	for_each(hit, &twin->data)
		tally_add(&mapping->data, hit->address, hit->count);
	for_each(hit, &twin->code)
		tally_add(&mapping->code, hit->address, hit->count);

	last->index = twin->index;
	space->mappings.item[last->index] = last;
	free_mapping(twin);
}

/*
 * What is mapped over and over in one place is one mapping, so that no page counts twice.
 * They are joined only when they end, because until then a mapping may still grow or move.
 */
static void retire(struct space *space, struct mapping *mapping)
{
	struct mapping **first;

	if (mapping == space->heap || mapping == space->stack)
		return;

	first = allocated(tsearch(mapping, &space->retired, by_place));
	if (*first != mapping)
		absorb(space, *first, mapping);
}

void space_unmap(struct space *space, struct range range)
{
	struct extent *extent;

	while ((extent = first_extent(space, range))) {
		const struct extent old = *extent;

		remove_extent(&space->extents, extent);
		old.mapping->live -= size_of(old.range);
		add_extent(space, (struct range){ old.range.start, range.start }, old.mapping);
		add_extent(space, (struct range){ range.end, old.range.end }, old.mapping);
		if (!old.mapping->live)
			retire(space, old.mapping);
	}
}

static struct mapping *new_mapping(struct space *space, const struct area *area)
{
	struct mapping *mapping = allocated(calloc(1, sizeof(*mapping)));

	mapping->area = *area;
	mapping->area.name = allocated(strdup(area->name));
	mapping->file = file_of(space->pid, area);
	mapping->index = space->mappings.nr;
	*APPEND(&space->mappings) = mapping;
	return mapping;
}

/* The heap is one mapping however it grows and shrinks, and so is the stack. */
static struct mapping *mapping_for(struct space *space, const struct area *area)
{
	struct mapping **only;

	if (!strcmp(area->name, HEAP))
		only = &space->heap;
	else if (!strcmp(area->name, STACK))
		only = &space->stack;
	else
		return new_mapping(space, area);

	if (!*only)
		*only = new_mapping(space, area);
	cover(&(*only)->area.range, area->range);
	(*only)->area.protection |= area->protection;
	return *only;
}

static void add_part(struct space *space, const struct area *area, struct range range)
{
	struct area part = *area;

	if (!size_of(range))
		return;

	part.range = range;
	part.offset = area->device ? area->offset + range.start - area->range.start : 0;
	add_extent(space, range, mapping_for(space, &part));
}

/* A loader maps a whole file, and then each segment over that: those are mappings of their own. */
static bool goes_on_as(struct mapping *mapping, const struct area *area, struct range range)
{
	return is_same_memory(&mapping->area, area) && strcmp(mapping->area.name, UNKNOWN) != 0 &&
	       (!area->device || mapping->watched || mapping->area.protection == area->protection ||
		ranges_within(&mapping->used, range));
}

/* perf tells of the stack before the kernel has given it that name. */
static void update(struct space *space, struct mapping *mapping, const struct area *area)
{
	struct area *known = &mapping->area;

	known->protection |= area->protection;
	if (!strcmp(area->name, STACK) && !strcmp(known->name, ANONYMOUS)) {
		free(known->name);
		known->name = allocated(strdup(STACK));
		space->stack = space->stack ?: mapping;
	}
}

void space_map(struct space *space, const struct area *area)
{
	struct range rest = area->range;
	u64 unknown_from = rest.start;
	const struct extent *extent;

	while ((extent = first_extent(space, rest))) {
		struct range common = overlap(extent->range, rest);

		if (goes_on_as(extent->mapping, area, common)) {
			update(space, extent->mapping, area);
			add_part(space, area, (struct range){ unknown_from, common.start });
			unknown_from = common.end;
		} else {
			space_unmap(space, common);
		}
		rest.start = common.end;
	}
	add_part(space, area, (struct range){ unknown_from, rest.end });
}

void space_match(struct space *space, struct range range, const struct areas *areas)
{
	for_each(area, areas) {
		space_unmap(space, (struct range){ range.start, area->range.start });
		space_map(space, area);
		range.start = area->range.end;
	}
	space_unmap(space, range);
}

void space_extend(struct space *space, struct mapping *mapping, struct range range)
{
	cover(&mapping->area.range, range);
	mapping->has_grown = true;
	add_extent(space, range, mapping);
}

void space_move(struct space *space, struct range old, struct range new)
{
	const struct mapping *source = mapping_at(space, old.start);
	const u64 distance = new.start - old.start;
	struct mapping *moved;
	struct area area;

	if (!source) {
		space_unmap(space, old);
		return;
	}

	area = source->area;
	area.range = new;
	area.offset = area.device ? old.start - origin_of(&source->area) : 0;
	if (source == space->heap || source == space->stack)
		area.name = ANONYMOUS;
	moved = new_mapping(space, &area);
	moved->has_grown = true;

	for (struct extent *extent = NULL; next_extent(space, old, &extent);) {
		struct range part = overlap(extent->range, old);
		struct mapping *from = extent->mapping;

		ranges_move(&from->used, part, &moved->used, distance);
		for (int doubt = 0; doubt < NR_DOUBTS; doubt++)
			ranges_move(&from->uncertain[doubt], part, &moved->uncertain[doubt],
				    distance);
	}
	space_unmap(space, old);
	add_extent(space, new, moved);
}

void space_inherit(struct space *child, const struct space *parent)
{
	for (struct extent *extent = NULL; next_extent(parent, EVERYWHERE, &extent);)
		extent->mapping->copy = NULL;

	for (struct extent *extent = NULL; next_extent(parent, EVERYWHERE, &extent);) {
		struct mapping *mapping = extent->mapping;

		if (!mapping->copy)
			mapping->copy = mapping_for(child, &mapping->area);
		add_extent(child, extent->range, mapping->copy);
	}
}

void space_join_twins(struct space *space)
{
	for (struct extent *extent = NULL; next_extent(space, EVERYWHERE, &extent);) {
		struct mapping **found = tfind(extent->mapping, &space->retired, by_place), *twin;

		if (!found)
			continue;
		twin = *found;
		tdelete(twin, &space->retired, by_place);
		absorb(space, extent->mapping, twin);
	}
}

static void keep(void *key __always_unused)
{
}

void space_forget_faults(struct space *space)
{
	tdestroy(space->faulted, keep);
	space->faulted = NULL;
}

void space_close(struct space *space)
{
	space_forget_faults(space);
	free_extents(&space->told);
	free_extents(&space->extents);
	tdestroy(space->retired, keep);
	space->retired = NULL;
}

void free_mapping(struct mapping *mapping)
{
	for (int doubt = 0; doubt < NR_DOUBTS; doubt++)
		free(mapping->uncertain[doubt].item);
	free(mapping->used.item);
	free(mapping->resident.item);
	free(mapping->data.item);
	free(mapping->code.item);
	free(mapping->area.name);
	free(mapping);
}

void free_space(struct space *space)
{
	space_close(space);
	for_each(mapping, &space->mappings)
		free_mapping(*mapping);
	free(space->mappings.item);
	free(space);
}
