// SPDX-License-Identifier: GPL-2.0
/* What system calls do to an address space, and so to the evidence in its page tables. */
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/shm.h>

#include <linux/userfaultfd.h>

#include "calls.h"
#include "pagemap.h"

/* Not every architecture has it. */
#ifndef SYS_fork
#define SYS_fork		(-1)
#endif

/* The most that execve() takes for one string. */
#define LONGEST_ARGUMENT	(32 * BASE_PAGE)
#define LARGEST_FOLIO		BIT_ULL(21)

/* A hugetlb mapping is longer than was asked for. */
static struct range mapped_at(const struct scan *scan, u64 address, u64 size)
{
	struct range range = pages_at(address, size);
	struct areas areas;

	read_areas(scan->thread, range, &areas);
	if (areas.nr)
		range = widen(range, areas.item->page_size);
	free_areas(&areas);
	return range;
}

bool call_shares_memory(const struct system_call *call)
{
	u64 flags = call->argument[0];

	if (call->number == SYS_clone3)
		return read_memory(call->thread, call->argument[0], &flags, sizeof(flags)) &&
		       (flags & CLONE_VM);
	return call->number == SYS_clone ? flags & CLONE_VM : call->number != SYS_fork;
}

bool is_exec(const struct system_call *call)
{
	return call->number == SYS_execve || call->number == SYS_execveat;
}

static bool is_fork(const struct system_call *call)
{
	return (call->number == SYS_fork || call->number == SYS_clone ||
		call->number == SYS_clone3) && !call_shares_memory(call);
}

/* The kernel brings pages in for the program, and that is no use of them. */
static bool fills_pages(const struct scan *scan, const struct system_call *call)
{
	switch (call->number) {
	case SYS_MAP:
		return (call->argument[3] & (MAP_POPULATE | MAP_LOCKED)) || scan->locks_future;
	case SYS_brk:
	case SYS_mprotect:
	case SYS_pkey_mprotect:
		return scan->locks_future;
	case SYS_madvise:
		return (int)call->argument[2] == MADV_POPULATE_READ ||
		       (int)call->argument[2] == MADV_POPULATE_WRITE;
	case SYS_mlock:
	case SYS_mlock2:
	case SYS_mlockall:
		return true;
	default:
		return false;
	}
}

static bool adds_mapping(const struct system_call *call)
{
	return call->number == SYS_MAP || call->number == SYS_brk || call->number == SYS_shmat;
}

/*
 * Between collecting a range and arming it again, nobody may use it. In a pristine space,
 * a private page exists only if it was written, so it does no harm if all look written.
 */
bool call_needs_quiet(const struct scan *scan, const struct system_call *call)
{
	bool shared = call->number == SYS_shmat ||
		      (call->number == SYS_MAP && (call->argument[3] & MAP_SHARED));

	if (is_fork(call))
		return scan->scanner->upset_by_fork;
	if (adds_mapping(call))
		return scan->scanner->arms_everything &&
		       (!scan->pristine || shared || fills_pages(scan, call));
	return call->number == SYS_mremap || fills_pages(scan, call);
}

static void collect_and_unmap(struct scan *scan, struct range range)
{
	scan_collect(scan, range);
	space_unmap(scan->space, range);
}

static void before_munmap(struct scan *scan, const struct system_call *call)
{
	if (call->argument[0] % BASE_PAGE == 0)
		collect_and_unmap(scan, subject_of(call));
}

/* Where the heap has shrunk, something else may have been mapped since. */
static struct range heap_of(const struct scan *scan)
{
	const struct mapping *heap = scan->space->heap;
	struct range range = heap ? heap->area.range : (struct range){};
	const struct extent *extent;

	while ((extent = highest_extent(&scan->space->extents, range))) {
		if (extent->mapping == heap)
			return (struct range){ range.start, extent->range.end };
		range.end = extent->range.start;
	}
	return (struct range){};
}

static void before_brk(struct scan *scan, u64 wanted)
{
	struct range heap = heap_of(scan);

	if (contains(heap, wanted))
		scan_collect(scan, (struct range){ pages_at(wanted, 0).end, heap.end });
}

/* Arm only what is new. A first heap follows the .bss, or a gap. */
static void after_brk(struct scan *scan, u64 now)
{
	struct range heap = heap_of(scan);
	u64 end = pages_at(now, 0).end;
	const struct extent *below;

	space_unmap(scan->space, (struct range){ end, heap.end });
	below = highest_extent(&scan->space->extents, (struct range){ 0, end });
	scan_arm(scan, (struct range){ below ? below->range.end : 0, end });
}

static void after_mmap(struct scan *scan, struct range range)
{
	space_unmap(scan->space, range);
	scan_arm(scan, range);
}

static void after_shmat(struct scan *scan, u64 address)
{
	struct areas areas;

	read_areas(scan->thread, (struct range){ address, END_OF_MEMORY }, &areas);
	if (areas.nr)
		after_mmap(scan, areas.item->range);
	free_areas(&areas);
}

static void before_shmdt(struct scan *scan, u64 address)
{
	const struct mapping *mapping = mapping_at(scan->space, address);

	if (mapping && mapping->area.shared && mapping->area.range.start == address)
		collect_and_unmap(scan, mapping->area.range);
}

static void before_mprotect(struct scan *scan, const struct system_call *call)
{
	for (struct extent *extent = NULL; next_extent(scan->space, subject_of(call), &extent);)
		extent->mapping->area.protection |= (int)call->argument[2] &
						    (PROT_READ | PROT_WRITE | PROT_EXEC);
}

/* Any of the files may be about to lose its pages from @offset on, and the folio around that. */
static void collect_files(struct scan *scan, u64 offset)
{
	for (struct extent *extent = NULL; next_extent(scan->space, EVERYWHERE, &extent);) {
		const struct area *area = &extent->mapping->area;
		u64 from = offset & -greater(area->page_size, LARGEST_FOLIO);
		u64 kept = greater(from, area->offset) - area->offset;
		struct range rest = { area->range.start + lesser(kept, size_of(area->range)),
				      area->range.end };

		if (area->device)
			scan_collect(scan, overlap(extent->range, rest));
	}
}

/* A range can have one userfaultfd, and the program's comes first. */
static void before_uffd_register(struct scan *scan, const struct system_call *call)
{
	struct uffdio_range wanted;
	struct range range;

	scan->has_own_uffd = true;
	if (scan->uffd < 0 ||
	    !read_memory(call->thread, call->argument[2], &wanted, sizeof(wanted)))
		return;

	range = pages_at(wanted.start, wanted.len);
	for (struct extent *extent = NULL; next_extent(scan->space, range, &extent);) {
		scan_collect(scan, extent->range);
		if (extent->mapping->registered)
			uffd_unregister(scan, extent->range);
	}
	for (struct extent *extent = NULL; next_extent(scan->space, range, &extent);)
		extent->mapping->registered = false;
}

static void collect_for(struct scan *scan, const struct system_call *call)
{
	switch (call->number) {
	case SYS_MAP:
		if (call->argument[3] & MAP_FIXED)
			scan_collect(scan, subject_of(call));
		break;
	case SYS_munmap:
		before_munmap(scan, call);
		break;
	case SYS_brk:
		before_brk(scan, call->argument[0]);
		break;
	case SYS_shmat:
		if (call->argument[2] & SHM_REMAP)
			collect_files(scan, 0);
		break;
	case SYS_shmdt:
		before_shmdt(scan, call->argument[0]);
		break;
	case SYS_mprotect:
	case SYS_pkey_mprotect:
		if (scan->quiet)
			scan_collect(scan, subject_of(call));
		before_mprotect(scan, call);
		break;
	case SYS_madvise:
	case SYS_mlock:
	case SYS_mlock2:
		scan_collect(scan, subject_of(call));
		break;
	case SYS_truncate:
	case SYS_ftruncate:
		collect_files(scan, call->argument[1]);
		break;
	case SYS_fallocate:
		if (call->argument[1] & ~FALLOC_FL_KEEP_SIZE)
			collect_files(scan, call->argument[2]);
		break;
	case SYS_ioctl:
		if ((u32)call->argument[1] == (u32)UFFDIO_REGISTER)
			before_uffd_register(scan, call);
		break;
	}
}

void before_call(struct scan *scan, struct system_call *call)
{
	if (call->number == SYS_mremap)
		before_mremap(scan, call);
	else if (scan->quiet &&
		 (scan->scanner->arms_everything || is_fork(call) || call->number == SYS_mlockall))
		scan_collect_all(scan);
	collect_for(scan, call);

	scan->pristine &= !fills_pages(scan, call);
	if (adds_mapping(call) || call->number == SYS_mremap || call->number == SYS_munmap ||
	    call->number == SYS_shmdt) {
		call->mark |= CHANGES_MAPPINGS;
		scan->calls_in_progress++;
	}
}

void after_call(struct scan *scan, const struct system_call *call, long result)
{
	if (call->mark & CHANGES_MAPPINGS)
		scan->calls_in_progress--;
	if (result < 0 && ((call->mark & CHANGES_MAPPINGS) || !scan->quiet))
		return;

	switch (call->number) {
	case SYS_MAP:
		if (call->argument[3] & MAP_ANONYMOUS && !(call->argument[3] & MAP_HUGETLB))
			after_mmap(scan, pages_at(result, call->argument[1]));
		else
			after_mmap(scan, mapped_at(scan, result, call->argument[1]));
		break;
	case SYS_mremap:
		after_mremap(scan, call, result);
		break;
	case SYS_brk:
		after_brk(scan, result);
		break;
	case SYS_shmat:
		after_shmat(scan, result);
		break;
	case SYS_mlockall:
		scan->locks_future |= !result && (call->argument[0] & MCL_FUTURE);
		scan_arm(scan, EVERYWHERE);
		break;
	case SYS_fork:
	case SYS_clone3:
	case SYS_clone:
		if (scan->quiet)
			scan_arm(scan, EVERYWHERE);
		break;
	default:
		if (scan->quiet)
			scan_arm(scan, subject_of(call));
	}
}

static void note_used(struct scan *scan, struct range range)
{
	for (struct extent *extent = NULL; next_extent(scan->space, range, &extent);)
		ranges_add(&extent->mapping->used,
			   widen(overlap(extent->range, range), extent->mapping->area.page_size));
}

void note_buffer(struct scan *scan, const struct system_call *call, long result)
{
	if (result > 0 && (call->number == SYS_read || call->number == SYS_pread64 ||
			   call->number == SYS_recvfrom))
		note_used(scan, pages_at(call->argument[1], lesser(result, call->argument[2])));
}

/* Reading a word for the program marks its page, as the kernel's own reading would. */
static void read_string(pid_t thread, u64 address)
{
	for (u64 at = address & -sizeof(long); at < address + LONGEST_ARGUMENT;
	     at += sizeof(long)) {
		size_t skip = at < address ? address - at : 0;
		char word[sizeof(long)];

		if (!read_memory(thread, at, word, sizeof(word)) ||
		    memchr(word + skip, '\0', sizeof(word) - skip))
			return;
	}
}

static void read_strings(pid_t thread, u64 list)
{
	unsigned long string;

	for (; read_memory(thread, list, &string, sizeof(string)) && string; list += sizeof(string))
		read_string(thread, string);
}

/* By the time that the kernel has read the arguments, the page tables are gone. */
void before_exec(struct scan *scan, const struct system_call *call)
{
	const u64 *argument = call->argument + (call->number == SYS_execveat);

	if (scan->scanner->sees_reads) {
		read_string(call->thread, argument[0]);
		read_strings(call->thread, argument[1]);
		read_strings(call->thread, argument[2]);
	}
	scan_collect_all(scan);
}
