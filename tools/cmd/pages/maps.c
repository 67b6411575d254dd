// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/sysmacros.h>

#include "maps.h"

/* A hugetlb area is aligned to its pages, which are no smaller than this. */
#define SMALLEST_HUGE_PAGE	(512 * 1024ULL)

int open_proc(pid_t thread, const char *name, int flags)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", thread, name);
	return open(path, flags | O_CLOEXEC | O_LARGEFILE);
}

static FILE *open_text(pid_t thread, const char *name)
{
	int fd = open_proc(thread, name, O_RDONLY);

	return fd < 0 ? NULL : allocated(fdopen(fd, "r"));
}

/* Returns what follows the range, or NULL if the line does not begin with one. */
static char *parse_range(char *line, struct range *range)
{
	range->start = strtoull(line, &line, 16);
	if (*line != '-')
		return NULL;
	range->end = strtoull(line + 1, &line, 16);
	return line;
}

/* As in " rw-p 00002000 fe:01 1234     /bin/true". */
static void parse_rest(char *text, struct area *area)
{
	unsigned int major;

	area->protection = (text[1] == 'r' ? PROT_READ : 0) | (text[2] == 'w' ? PROT_WRITE : 0) |
			   (text[3] == 'x' ? PROT_EXEC : 0);
	area->shared = text[4] == 's';
	area->offset = strtoull(text + 5, &text, 16);
	major = strtoul(text, &text, 16);
	area->device = makedev(major, strtoul(text + 1, &text, 16));
	area->inode = strtoull(text, &text, 10);

	text += strspn(text, " ");
	text[strcspn(text, "\n")] = '\0';
	area->name = allocated(strdup(*text ? text : ANONYMOUS));
}

u64 area_figure(pid_t thread, u64 address, const char *key)
{
	FILE *smaps = open_text(thread, "smaps");
	struct range area = {}, next;
	char *line = NULL;
	size_t room = 0;
	u64 kib = 0;

	if (!smaps)
		return 0;

	while (area.start <= address && getline(&line, &room, smaps) > 0) {
		if (parse_range(line, &next))
			area = next;
		else if (contains(area, address) && !strncmp(line, key, strlen(key)))
			kib = strtoull(line + strlen(key) + 1, NULL, 10);
	}
	free(line);
	fclose(smaps);
	return kib * 1024;
}

static u64 page_size_of(pid_t thread, const struct area *area)
{
	if (!area->device || (area->range.start | area->range.end) % SMALLEST_HUGE_PAGE)
		return BASE_PAGE;
	return area_figure(thread, area->range.start, "KernelPageSize") ?: BASE_PAGE;
}

bool read_areas(pid_t thread, struct range range, struct areas *areas)
{
	FILE *maps = open_text(thread, "maps");
	struct range found = {};
	char *line = NULL;
	size_t room = 0;

	*areas = (struct areas){};
	if (!maps)
		return false;

	while (found.end < range.end && getline(&line, &room, maps) > 0) {
		char *rest = parse_range(line, &found);
		struct area *area;

		if (!rest || !size_of(overlap(found, range)))
			continue;

		area = APPEND(areas);
		area->range = found;
		parse_rest(rest, area);
		area->page_size = page_size_of(thread, area);
		area->range = overlap(found, range);
		area->offset += area->range.start - found.start;
	}
	free(line);
	fclose(maps);
	return found.end;
}

void free_areas(struct areas *areas)
{
	for_each(area, areas)
		free(area->name);
	free(areas->item);
}

u64 machine_figure(const char *path, const char *prefix)
{
	FILE *file = fopen(path, "re");
	char line[128];
	u64 sum = 0;

	if (!file)
		return 0;

	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, prefix, strlen(prefix)))
			sum += strtoull(line + strcspn(line, " "), NULL, 10);
	fclose(file);
	return sum;
}
