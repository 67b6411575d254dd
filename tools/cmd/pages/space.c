// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#include "space.h"

static struct file *files;

bool is_kernels(const struct area *area)
{
	return !strncmp(area->name, "[v", 2) || !strcmp(area->name, "[sigpage]") ||
	       !strcmp(area->name, "[uprobes]");
}

/* The device is not compared: overlayfs and btrfs give another to stat() than to /proc. */
static int open_if_elf(const char *path, u64 inode)
{
	struct stat64 status;
	int fd;

	if (stat64(path, &status) || !S_ISREG(status.st_mode) || status.st_ino != inode)
		return -1;

	fd = open64(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0 || is_elf(fd))
		return fd;
	close(fd);
	return -1;
}

/* The process may have another root, may be gone, or may be running a deleted file. */
static int open_mapped_file(pid_t process, const struct area *area)
{
	char path[PATH_MAX + 32];
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/root%s", process, area->name);
	fd = open_if_elf(path, area->inode);
	if (fd < 0)
		fd = open_if_elf(area->name, area->inode);

	snprintf(path, sizeof(path), "/proc/%d/exe", process);
	return fd < 0 ? open_if_elf(path, area->inode) : fd;
}

static struct file *file_of(pid_t process, const struct area *area)
{
	struct file *file;

	if (!area->inode || area->shared)
		return NULL;

	for (file = files; file; file = file->next)
		if (file->device == area->device && file->inode == area->inode)
			return file;

	file = allocated(malloc(sizeof(*file)));
	*file = (struct file){ files, area->device, area->inode, open_mapped_file(process, area) };
	files = file;
	return file;
}

static struct extent *extent_if_within(const struct space *space, size_t i, struct range within)
{
	if (i >= space->extents.nr || !size_of(overlap(space->extents.item[i].range, within)))
		return NULL;
	return &space->extents.item[i];
}

struct extent *first_extent(const struct space *space, struct range within)
{
	return extent_if_within(space, FIRST_ABOVE(&space->extents, range.end, within.start),
				within);
}

bool next_extent(const struct space *space, struct range within, struct extent **extent)
{
	*extent = *extent ? extent_if_within(space, *extent - space->extents.item + 1, within) :
			    first_extent(space, within);
	return *extent;
}

struct mapping *mapping_at(const struct space *space, u64 address)
{
	const struct extent *extent = first_extent(space, (struct range){ address, address + 1 });

	return extent ? extent->mapping : NULL;
}

static void add_extent(struct space *space, struct range range, struct mapping *mapping)
{
	size_t at = FIRST_ABOVE(&space->extents, range.end, range.start);
	struct extent *before = at ? &space->extents.item[at - 1] : NULL;

	if (!size_of(range))
		return;

	mapping->live += size_of(range);
	if (before && before->mapping == mapping && before->range.end == range.start) {
		before->range.end = range.end;
		return;
	}

	APPEND(&space->extents);
	memmove(&space->extents.item[at + 1], &space->extents.item[at],
		(space->extents.nr - 1 - at) * sizeof(struct extent));
	space->extents.item[at] = (struct extent){ range, mapping };
}

void space_unmap(struct space *space, struct range range)
{
	struct extent *extent;

	while ((extent = first_extent(space, range))) {
		const struct extent old = *extent;

		space->extents.nr--;
		memmove(extent, extent + 1,
			(space->extents.item + space->extents.nr - extent) * sizeof(*extent));
		old.mapping->live -= size_of(old.range);
		add_extent(space, (struct range){ old.range.start, range.start }, old.mapping);
		add_extent(space, (struct range){ range.end, old.range.end }, old.mapping);
	}
}

static bool same_memory(const struct area *a, const struct area *b)
{
	return a->device == b->device && a->inode == b->inode && a->shared == b->shared &&
	       (!a->device || a->range.start - a->offset == b->range.start - b->offset);
}

static bool grows(const struct area *area)
{
	return !strcmp(area->name, HEAP) || !strcmp(area->name, STACK);
}

/* What is mapped over and over in one place is one mapping, so that no page counts twice. */
static struct mapping *mapping_for(struct space *space, const struct area *area)
{
	struct mapping *mapping;

	for_each(each, &space->mappings) {
		struct area *known = &(*each)->area;

		if (grows(area) ? strcmp(known->name, area->name) != 0 :
				  memcmp(&known->range, &area->range, sizeof(area->range)) != 0 ||
				  !same_memory(known, area))
			continue;

		known->range.start = lesser(known->range.start, area->range.start);
		known->range.end = greater(known->range.end, area->range.end);
		known->protection |= area->protection;
		return *each;
	}

	mapping = allocated(calloc(1, sizeof(*mapping)));
	mapping->area = *area;
	mapping->area.name = allocated(strdup(area->name));
	mapping->file = file_of(space->pid, area);
	*APPEND(&space->mappings) = mapping;
	return mapping;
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
	return same_memory(&mapping->area, area) && strcmp(mapping->area.name, UNKNOWN) != 0 &&
	       (!area->device || mapping->watched || mapping->area.protection == area->protection ||
		ranges_within(&mapping->used, range));
}

/* perf tells of the stack before the kernel has given it that name. */
static void update(struct area *known, const struct area *area)
{
	known->protection |= area->protection;
	if (!strcmp(area->name, STACK) && !strcmp(known->name, ANONYMOUS)) {
		free(known->name);
		known->name = allocated(strdup(STACK));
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
			update(&extent->mapping->area, area);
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

void space_inherit(struct space *child, const struct space *parent)
{
	for_each(extent, &parent->extents)
		add_extent(child, extent->range, mapping_for(child, &extent->mapping->area));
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
	for_each(mapping, &space->mappings)
		free_mapping(*mapping);
	free(space->mappings.item);
	free(space->extents.item);
	free(space);
}
