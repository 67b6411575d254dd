// SPDX-License-Identifier: GPL-2.0
#include <search.h>

#include "report.h"

const char *const mode_names[NR_MODES] = { "touched", "dirty", "hot" };

static int by_pid(const void *a, const void *b)
{
	return order(((const struct space *)a)->pid, ((const struct space *)b)->pid);
}

struct space *space_of(const struct report *report, pid_t pid)
{
	const struct space key = { .pid = pid };
	struct space **found = tfind(&key, &report->latest, by_pid);

	return found ? *found : NULL;
}

struct space *add_space(struct report *report, pid_t pid, pid_t parent)
{
	struct space *space = allocated(calloc(1, sizeof(*space)));

	space->pid = pid;
	space->parent = parent;
	*APPEND(&report->spaces) = space;
	tdelete(space, &report->latest, by_pid);
	allocated(tsearch(space, &report->latest, by_pid));
	return space;
}

u64 count_pages(struct ranges *set)
{
	return ranges_within(set, EVERYWHERE) / BASE_PAGE;
}

u64 uncertain_within(struct mapping *mapping, struct range range)
{
	u64 bytes = 0;

	for (int doubt = 0; doubt < NR_DOUBTS; doubt++)
		bytes += ranges_within(&mapping->uncertain[doubt], range);
	return bytes / BASE_PAGE;
}

u64 pages_of(const struct space *space)
{
	u64 pages = 0;

	for_each(mapping, &space->mappings)
		pages += count_pages(&(*mapping)->used);
	return pages;
}

bool missed_any(const struct report *report)
{
	for (int kind = 0; kind < NR_MISSED; kind++)
		if (report->missed[kind])
			return true;
	return false;
}

const char *permissions_of(const struct mapping *mapping, char text[5])
{
	int protection = mapping->area.protection;

	snprintf(text, 5, "%c%c%c%c", protection & PROT_READ ? 'r' : '-',
		 protection & PROT_WRITE ? 'w' : '-', protection & PROT_EXEC ? 'x' : '-',
		 mapping->area.shared ? 's' : 'p');
	return text;
}

/*
 * If the mapping at @index has the first segment of a file that was loaded to be run, claim the
 * other parts. The mappings are in order, so those are its neighbours.
 */
static void claim_image(struct space *space, size_t index)
{
	struct mapping **mappings = space->mappings.item;
	const struct mapping *first = mappings[index];
	const struct image *image = image_of(first->file);
	size_t from = index, to = index;
	bool runs = false;
	u64 bias;

	if (!image || first->image || first->area.offset != (image->first_offset & -BASE_PAGE))
		return;

	bias = first->area.range.start - (image->loaded.start & -BASE_PAGE);
	while (from && mappings[from - 1]->area.range.start == first->area.range.start)
		from--;
	while (to < space->mappings.nr && mappings[to]->area.range.start < image->loaded.end + bias)
		to++;

	for (size_t i = from; i < to; i++)
		runs |= mappings[i]->file == first->file &&
			(mappings[i]->area.protection & PROT_EXEC);

	for (size_t i = from; runs && i < to; i++) {
		struct mapping *part = mappings[i];
		bool is_bss = !part->area.device && !part->live == !first->live;

		if (part->file == first->file || is_bss) {
			part->image = image;
			part->bias = bias;
		}
	}
}

/* Leave out the ends that were unmapped unused, such as the slack of an aligned allocation. */
static void trim(const struct space *space, struct mapping *mapping)
{
	struct range hull = { END_OF_MEMORY, 0 };

	if (!mapping->live)
		return;

	for (struct extent *extent = NULL; next_extent(space, mapping->area.range, &extent);)
		if (extent->mapping == mapping)
			cover(&hull, extent->range);
	for_each(range, &mapping->used)
		cover(&hull, *range);
	for (int doubt = 0; doubt < NR_DOUBTS; doubt++)
		for_each(range, &mapping->uncertain[doubt])
			cover(&hull, *range);

	if (mapping->area.device)
		mapping->area.offset += hull.start - mapping->area.range.start;
	mapping->area.range = hull;
}

/* A page is in one set at most. */
static void settle_doubts(struct report *report, struct mapping *mapping)
{
	ranges_tidy(&mapping->used);
	for (int doubt = 0; doubt < NR_DOUBTS; doubt++) {
		ranges_subtract(&mapping->uncertain[doubt], &mapping->used);
		for (int earlier = 0; earlier < doubt; earlier++)
			ranges_subtract(&mapping->uncertain[doubt], &mapping->uncertain[earlier]);
		report->missed[doubt] += count_pages(&mapping->uncertain[doubt]);
	}
}

static int by_start(const void *one, const void *other)
{
	const struct mapping *a = *(struct mapping *const *)one;
	const struct mapping *b = *(struct mapping *const *)other;

	return order(a->area.range.start, b->area.range.start) ?: order(a->live, b->live);
}

static void finish_space(struct report *report, struct space *space)
{
	size_t kept = 0;

	space_join_twins(space);
	SORT(&space->mappings, by_start);
	for (size_t i = 0; i < space->mappings.nr; i++)
		claim_image(space, i);
	for_each(mapping, &space->mappings) {
		settle_doubts(report, *mapping);
		trim(space, *mapping);
	}

	space_close(space);
	for_each(each, &space->mappings) {
		struct mapping *mapping = *each;

		if (mapping->used.nr || mapping->code.nr || uncertain_within(mapping, EVERYWHERE))
			space->mappings.item[kept++] = mapping;
		else
			free_mapping(mapping);
	}
	space->mappings.nr = kept;
	SORT(&space->mappings, by_start);
}

void finish_report(struct report *report)
{
	for_each(space, &report->spaces)
		finish_space(report, *space);
}

void free_report(struct report *report)
{
	for_each(space, &report->spaces)
		tdelete(*space, &report->latest, by_pid);
	for_each(space, &report->spaces)
		free_space(*space);
	free(report->spaces.item);
}
