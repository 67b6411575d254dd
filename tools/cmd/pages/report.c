// SPDX-License-Identifier: GPL-2.0
#include "report.h"

const char *const mode_names[NR_MODES] = { "touched", "dirty", "hot" };

struct space *add_space(struct report *report, pid_t pid, pid_t parent)
{
	struct space *space = allocated(calloc(1, sizeof(*space)));

	space->pid = pid;
	space->parent = parent;
	*APPEND(&report->spaces) = space;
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

static const struct image *image_of(struct file *file)
{
	if (!file || file->fd < 0)
		return NULL;
	if (!file->is_read)
		read_image(file->fd, &file->image);
	file->is_read = true;
	return &file->image;
}

/* If @first has the first segment of a file that was loaded to be run, claim the other parts. */
static void claim_image(struct space *space, const struct mapping *first)
{
	const struct image *image = image_of(first->file);
	struct range loaded;
	bool runs = false;
	u64 bias;

	if (!image || first->image || first->area.offset != (image->first_offset & -BASE_PAGE))
		return;

	bias = first->area.range.start - (image->loaded.start & -BASE_PAGE);
	loaded = (struct range){ first->area.range.start, image->loaded.end + bias };
	for_each(each, &space->mappings)
		runs |= (*each)->file == first->file && ((*each)->area.protection & PROT_EXEC) &&
			contains(loaded, (*each)->area.range.start);

	for_each(each, &space->mappings) {
		struct mapping *part = *each;
		bool is_bss = !part->area.device && !part->live == !first->live;

		if (runs && (part->file == first->file || is_bss) &&
		    contains(loaded, part->area.range.start)) {
			part->image = image;
			part->bias = bias;
		}
	}
}

static void cover(struct range *hull, struct range range)
{
	hull->start = lesser(hull->start, range.start);
	hull->end = greater(hull->end, range.end);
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

	SORT(&space->mappings, by_start);
	for_each(mapping, &space->mappings)
		claim_image(space, *mapping);
	for_each(mapping, &space->mappings) {
		settle_doubts(report, *mapping);
		trim(space, *mapping);
	}

	space->extents.nr = 0;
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
		free_space(*space);
	free(report->spaces.item);
}
