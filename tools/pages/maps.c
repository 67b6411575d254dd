// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include "maps.h"

/* A hugetlb area is aligned to its pages, which are no smaller than this. */
#define SMALLEST_HUGE_PAGE	(512 * 1024ULL)

/* These are from Linux 6.11; the C library's headers may be older. */
struct query {
	u64 size;
	u64 flags;
	u64 address;
	struct range range;
	u64 permissions;
	u64 page_size;
	u64 offset;
	u64 inode;
	u32 major, minor;
	u32 name_size, build_id_size;
	u64 name, build_id;
};

#define QUERY_IOCTL		_IOWR('f', 17, struct query)
#define QUERY_OR_NEXT		BIT(4)
/* The bits below it are the same as PROT_READ, PROT_WRITE and PROT_EXEC. */
#define QUERY_SHARED		BIT(3)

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

void cut_area(struct area *area, struct range range)
{
	range = overlap(area->range, range);
	area->offset += range.start - area->range.start;
	area->range = range;
}

/* The kernel goes straight to the address, whereas the text has every lower area before it. */
static bool query_areas(int maps, struct range range, struct areas *areas)
{
	char name[PATH_MAX];

	while (size_of(range)) {
		struct query query = {
			.size = sizeof(query),
			.flags = QUERY_OR_NEXT,
			.address = range.start,
			.name_size = sizeof(name),
			.name = (size_t)name,
		};
		struct area *area;

		if (ioctl(maps, QUERY_IOCTL, &query))
			return errno == ENOENT;
		if (query.range.start >= range.end)
			break;

		area = APPEND(areas);
		*area = (struct area){
			.range = query.range,
			.offset = query.offset,
			.device = makedev(query.major, query.minor),
			.inode = query.inode,
			.page_size = query.page_size,
			.protection = (int)(query.permissions & (QUERY_SHARED - 1)),
			.shared = query.permissions & QUERY_SHARED,
			.name = allocated(strdup(query.name_size ? name : ANONYMOUS)),
		};
		cut_area(area, range);
		range.start = query.range.end;
	}
	return true;
}

static bool parse_areas(pid_t thread, FILE *maps, struct range range, struct areas *areas)
{
	struct range found = {};
	char *line = NULL;
	size_t room = 0;

	while (found.end < range.end && getline(&line, &room, maps) > 0) {
		char *rest = parse_range(line, &found);
		struct area *area;

		if (!rest || !size_of(overlap(found, range)))
			continue;

		area = APPEND(areas);
		area->range = found;
		parse_rest(rest, area);
		area->page_size = page_size_of(thread, area);
		cut_area(area, range);
	}
	free(line);
	return found.end;
}

bool read_areas(pid_t thread, struct range range, struct areas *areas)
{
	FILE *maps = open_text(thread, "maps");
	bool done;

	*areas = (struct areas){};
	if (!maps)
		return false;

	done = query_areas(fileno(maps), range, areas);
	if (!done) {
		free_areas(areas);
		*areas = (struct areas){};
		done = parse_areas(thread, maps, range, areas);
	}
	fclose(maps);
	return done;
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
