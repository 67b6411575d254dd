// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/ioctl.h>

#include <linux/userfaultfd.h>

#include "descriptors.h"
#include "pagemap.h"

/* These are from Linux 6.7; the C library's headers may be older. */
struct scan_arguments {
	u64 size;
	u64 flags;
	struct range range;
	u64 walk_end;
	u64 runs;
	u64 nr_runs;
	u64 max_pages;
	u64 inverted;
	u64 all;
	u64 any;
	u64 returned;
};

#define SCAN_IOCTL		_IOWR('f', 16, struct scan_arguments)
#define SCAN_PROTECTS		BIT(0)
#define FEATURE_WP_UNPOPULATED	BIT(13)
#define FEATURE_WP_ASYNC	BIT(15)

#define CHUNK			512

bool find_runs(const struct scan *scan, struct range range, u64 all, u64 any, struct runs *runs)
{
	struct run found[CHUNK] = {};
	struct scan_arguments arguments = {
		.size = sizeof(arguments),
		.range = range,
		.runs = (size_t)found,
		.nr_runs = CHUNK,
		.all = all,
		.any = any,
		.returned = all ? IS_POPULATED | IS_FILE | IS_ZERO | IS_HUGE : 0,
	};

	*runs = (struct runs){};
	while (size_of(arguments.range)) {
		int nr = ioctl(scan->pagemap, SCAN_IOCTL, &arguments);

		if (nr < 0)
			return false;
		for (int i = 0; i < nr; i++)
			*APPEND(runs) = found[i];
		arguments.range.start = arguments.walk_end;
	}
	return true;
}

static bool walk_run(const struct scan *scan, struct range range,
		     void (*visit)(void *context, struct range page, u64 entry), void *context)
{
	const u64 page = BASE_PAGE;
	u64 entries[CHUNK];

	while (size_of(range)) {
		size_t nr = lesser(size_of(range) / page, CHUNK), size = nr * sizeof(*entries);

		if (pread64(scan->pagemap, entries, size,
			    (off64_t)(range.start / page * sizeof(*entries))) != (ssize_t)size)
			return false;

		for (size_t i = 0; i < nr; i++, range.start += page)
			if (entries[i] & (ENTRY_PRESENT | ENTRY_SWAPPED))
				visit(context, page_around(range.start, page), entries[i]);
	}
	return true;
}

void walk_pages(struct scan *scan, struct range range,
		void (*visit)(void *context, struct range page, u64 entry), void *context)
{
	struct runs runs;

	/* An older kernel cannot skip the holes for us. */
	if (!find_runs(scan, range, 0, IS_POPULATED, &runs)) {
		runs.nr = 0;
		APPEND(&runs)->range = range;
	}

	for_each(run, &runs)
		if (!walk_run(scan, run->range, visit, context))
			scan_note_hidden(scan);
	free(runs.item);
}

void clear_soft_dirty(struct scan *scan)
{
	int fd = open_proc(scan->thread, "clear_refs", O_WRONLY);

	if (fd < 0 || write(fd, "4", 1) != 1)
		scan_note_failure(scan, errno);
	if (fd >= 0)
		close(fd);
}

/*
 * Only the process itself can make one for its memory. The kind that anybody may have is
 * enough: the kernel's own writes are refused only when they would have to wait for us.
 */
bool open_uffd(struct scan *scan)
{
	struct uffdio_api api = { UFFD_API, FEATURE_WP_ASYNC | FEATURE_WP_UNPOPULATED };
	long theirs = scan_call(scan, SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY, 0, 0);
	int error;

	if (theirs < 0) {
		errno = (int)-theirs;
		return false;
	}

	scan->uffd = keep_descriptor(borrow_file(scan->thread, (int)theirs));
	error = scan->uffd < 0 || ioctl(scan->uffd, UFFDIO_API, &api) ? errno : 0;
	scan_call(scan, SYS_close, theirs, 0, 0);
	if (error && scan->uffd >= 0) {
		close(scan->uffd);
		scan->uffd = -1;
	}
	errno = error;
	return !error;
}

bool uffd_register(struct scan *scan, struct range range)
{
	struct uffdio_register request = { { range.start, size_of(range) },
					   UFFDIO_REGISTER_MODE_WP };

	if (!ioctl(scan->uffd, UFFDIO_REGISTER, &request))
		return true;
	scan->has_own_uffd |= errno == EBUSY;
	return false;
}

void uffd_unregister(const struct scan *scan, struct range range)
{
	ioctl(scan->uffd, UFFDIO_UNREGISTER, &(struct uffdio_range){ range.start, size_of(range) });
}

bool write_protect(const struct scan *scan, struct range range, bool holes_too)
{
	struct uffdio_writeprotect all = {
		{ range.start, size_of(range) }, UFFDIO_WRITEPROTECT_MODE_WP
	};
	struct scan_arguments populated = {
		.size = sizeof(populated),
		.flags = SCAN_PROTECTS,
		.range = range,
		.any = IS_POPULATED,
	};

	if (holes_too)
		return !ioctl(scan->uffd, UFFDIO_WRITEPROTECT, &all);
	return ioctl(scan->pagemap, SCAN_IOCTL, &populated) >= 0;
}
