// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>

#include "descriptors.h"
#include "scan.h"

void scan_note_hidden(struct scan *scan)
{
	scan->report->missed[MISSED_HIDDEN] += !scan->is_hidden;
	scan->is_hidden = true;
}

void scan_note_failure(struct scan *scan, int error)
{
	if (!is_out_of_descriptors(error)) {
		scan_note_hidden(scan);
		return;
	}
	scan->report->missed[MISSED_DESCRIPTORS] += !scan->lacked_descriptors;
	scan->lacked_descriptors = true;
}

void scan_note_foreign(struct scan *scan)
{
	scan->report->missed[MISSED_FOREIGN] += !scan->is_foreign;
	scan->is_foreign = true;
}

long scan_call(struct scan *scan, long number, u64 first, u64 second, u64 third)
{
	if (!may_make_calls(scan->thread, !scan->report->request.pid))
		return -EPERM;
	return remote_call(scan->thread, number, first, second, third);
}

static bool begins_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* A driver's pages need not be in the page tables, nor come back if they are dropped. */
static bool is_a_drivers(const struct area *area)
{
	static const char *const memory[] = { "/dev/shm/", "/dev/zero", "/dev/hugepages" };
	static const char *const drivers[] = {
		"/dev/", "/sys/", "/proc/", "/[aio]", "/dmabuf", "/secretmem",
		"anon_inode:", "socket:",
	};

	for (size_t i = 0; i < ARRAY_SIZE(memory); i++)
		if (begins_with(area->name, memory[i]))
			return false;
	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (begins_with(area->name, drivers[i]))
			return true;
	return false;
}

/* Bring the space up to date within @range. The caller frees @areas. */
static void look(struct scan *scan, struct range range, struct areas *areas)
{
	errno = 0;
	if (read_areas(scan->thread, range, areas))
		space_match(scan->space, range, areas);
	else if (is_out_of_descriptors(errno))
		scan_note_failure(scan, errno);
	else if (!has_ended(scan->thread))
		scan_note_hidden(scan);
}

void scan_arm(struct scan *scan, struct range range)
{
	struct areas areas;

	if (!size_of(range))
		return;

	look(scan, range, &areas);
	for_each(area, &areas) {
		for (struct extent *extent = NULL;
		     next_extent(scan->space, area->range, &extent);) {
			struct area part = *area;

			part.range = overlap(extent->range, area->range);
			extent->mapping->watched = true;
			if (scan->scanner->arm && !is_kernels(area) && !is_a_drivers(area))
				scan->scanner->arm(scan, extent->mapping, &part);
		}
	}
	free_areas(&areas);

	if (scan->scanner->armed)
		scan->scanner->armed(scan);
}

void scan_collect(struct scan *scan, struct range range)
{
	int usable = scan->scanner->sees_reads ? ~PROT_NONE : PROT_WRITE;

	for (struct extent *extent = NULL; next_extent(scan->space, range, &extent);) {
		struct mapping *mapping = extent->mapping;
		struct range part = overlap(extent->range, range);

		if (!(mapping->area.protection & usable) || is_kernels(&mapping->area))
			continue;

		if (is_a_drivers(&mapping->area))
			ranges_add(&mapping->uncertain[DOUBT_UNTRACKED], part);
		else
			scan->scanner->collect(scan, mapping, part);
	}
}

/* The stack grows without a call. While a call is in progress, the rest is left for it to find. */
void scan_collect_all(struct scan *scan)
{
	struct areas areas;

	if (!scan->calls_in_progress) {
		look(scan, EVERYWHERE, &areas);
	} else if (read_areas(scan->thread, EVERYWHERE, &areas)) {
		for_each(area, &areas)
			if (!strcmp(area->name, STACK))
				space_map(scan->space, area);
	}
	free_areas(&areas);
	scan_collect(scan, EVERYWHERE);
}

bool scan_open(struct scan *scan, const struct scanner *scanner)
{
	scan->uffd = -1;
	scan->pagemap = keep_descriptor(open_proc(scan->thread, "pagemap", O_RDONLY));
	if (scan->pagemap < 0)
		return false;

	if (scanner->open && !scanner->open(scan)) {
		int error = errno;

		close(scan->pagemap);
		errno = error;
		return false;
	}
	scan->scanner = scanner;
	return true;
}

/* Closing the userfaultfd takes back all that was done with it. */
void scan_close(struct scan *scan)
{
	if (!scan->scanner)
		return;

	close(scan->pagemap);
	if (scan->uffd >= 0)
		close(scan->uffd);
	scan->scanner = NULL;
}
