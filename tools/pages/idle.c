// SPDX-License-Identifier: GPL-2.0
/*
 * touched, by idle page tracking. A page that appears has been touched; one that was
 * resident has been if it is no longer idle.
 *
 * An idle bit belongs to a physical page, whoever uses it. So a page that others can reach
 * is dropped from the page tables if it can come back by itself, and otherwise copied.
 * Registering with a userfaultfd stops the kernel from mapping a page's neighbours with it.
 */
#include <fcntl.h>

#include "descriptors.h"
#include "frames.h"
#include "pagemap.h"

#define MOST_TO_COPY	(64ULL << 20)

/**
 * struct walk - over one area
 * @scan: its address space
 * @mapping: what it is part of
 * @writable: it is private, and can be written now
 * @drop: pages to take out of the page tables
 * @copy: pages to get a copy of
 * @may_bridge: no page since the last to be dropped has to stay
 * @nr_marked: pages that have been marked idle
 * @unmarked: those where that had no effect
 * @huge: a file's pages that are mapped as huge pages
 * @found: pages that have been touched
 */
struct walk {
	struct scan *scan;
	struct mapping *mapping;
	bool writable;
	struct ranges drop;
	struct ranges copy;
	bool may_bridge;
	u64 nr_marked;
	struct ranges unmarked;
	struct ranges huge;
	struct ranges found;
};

static bool open_scan(struct scan *scan)
{
	if (!open_frames())
		return false;

	/* Without it, there are more doubts. */
	if (!open_uffd(scan) && is_out_of_descriptors(errno))
		scan_note_failure(scan, errno);
	scan->minds_reclaim = true;
	return true;
}

static bool is_settled(struct walk *walk, struct range page, u64 entry)
{
	return !(entry & ENTRY_PRESENT) || ranges_within(&walk->mapping->used, page);
}

/* It was resident, and its idle bit says nothing. */
static bool is_blind(struct mapping *mapping, struct range page)
{
	return is_hugetlb(mapping) || ranges_within(&mapping->uncertain[DOUBT_SHARED_PAGE], page) ||
	       ranges_within(&mapping->uncertain[DOUBT_UNTRACKED], page);
}

/* Dropping a page that can be written could lose a write that is on its way. */
static void sort_page(void *context, struct range page, u64 entry)
{
	struct walk *walk = context;
	bool may_bridge = walk->may_bridge, comes_back;

	walk->may_bridge = false;
	if (is_settled(walk, page, entry))
		return;

	comes_back = (entry & ENTRY_FILE) ||
		     (!(entry & ENTRY_EXCLUSIVE) && is_zero_page(entry & ENTRY_FRAME));
	if (comes_back && !walk->writable) {
		if (may_bridge)
			page.start = walk->drop.item[walk->drop.nr - 1].end;
		ranges_add(&walk->drop, page);
		walk->may_bridge = true;
	} else if ((comes_back || !(entry & ENTRY_EXCLUSIVE)) && !is_hugetlb(walk->mapping) &&
		   walk->scan->copied < MOST_TO_COPY) {
		ranges_add(&walk->copy, page);
		walk->scan->copied += size_of(page);
	}
}

/* A debugger's write makes a copy even of a page that the program cannot write. */
static void copy_read_only(const struct scan *scan, struct range range)
{
	int memory = open_proc(scan->thread, "mem", O_RDWR);
	char byte;

	if (memory < 0)
		return;

	for (u64 at = range.start; at < range.end; at += BASE_PAGE)
		if (pread64(memory, &byte, 1, (off64_t)at) != 1 ||
		    pwrite64(memory, &byte, 1, (off64_t)at) != 1)
			break;
	close(memory);
}

/* What this fails on stays shared, and mark_page() will find it so. */
static void make_pages_own(struct walk *walk, struct range range)
{
	walk_pages(walk->scan, range, sort_page, walk);

	for_each(pages, &walk->drop)
		scan_call(walk->scan, SYS_madvise, pages->start, size_of(*pages), MADV_DONTNEED);
	for_each(pages, &walk->copy) {
		if (walk->writable)
			scan_call(walk->scan, SYS_madvise, pages->start, size_of(*pages),
				  MADV_POPULATE_WRITE);
		else
			copy_read_only(walk->scan, *pages);
	}
	free(walk->drop.item);
	free(walk->copy.item);
	sync_frames();
}

static void mark_page(void *context, struct range page, u64 entry)
{
	struct walk *walk = context;
	struct mapping *mapping = walk->mapping;

	if (is_settled(walk, page, entry))
		return;

	ranges_add(&mapping->resident, page);
	if (is_hugetlb(mapping)) {
		ranges_add(&mapping->uncertain[DOUBT_HUGETLB], page);
	} else if (!(entry & ENTRY_EXCLUSIVE) || (entry & ENTRY_FILE)) {
		ranges_add(&mapping->uncertain[DOUBT_SHARED_PAGE], page);
	} else {
		mark_idle(entry & ENTRY_FRAME);
		walk->nr_marked++;
	}
}

static void check_mark(void *context, struct range page, u64 entry)
{
	struct walk *walk = context;

	if (!is_settled(walk, page, entry) && !is_blind(walk->mapping, page) &&
	    !is_idle(entry & ENTRY_FRAME))
		ranges_add(&walk->unmarked, page);
}

static bool mark_pages(struct walk *walk, struct range range)
{
	walk->unmarked = (struct ranges){ walk->unmarked.item };
	walk_pages(walk->scan, range, mark_page, walk);
	sync_frames();
	if (walk->nr_marked)
		walk_pages(walk->scan, range, check_mark, walk);
	sync_frames();
	return !walk->unmarked.nr;
}

static void arm(struct scan *scan, struct mapping *mapping, const struct area *area)
{
	struct walk walk = { scan, mapping, !area->shared && (area->protection & PROT_WRITE) };

	ranges_remove(&mapping->resident, area->range);
	mapping->registered = scan->uffd >= 0 && uffd_register(scan, area->range);
	/* A program's own userfaultfd would get our faults. */
	if (mapping->registered || (scan->uffd < 0 && !scan->has_own_uffd && !area->device))
		make_pages_own(&walk, area->range);

	if (!mark_pages(&walk, area->range)) {
		drain_batches();
		mark_pages(&walk, area->range);
	}
	for_each(pages, &walk.unmarked)
		ranges_add(&mapping->uncertain[DOUBT_UNTRACKED], *pages);
	free(walk.unmarked.item);
	scan->needs_flush |= walk.nr_marked;
}

/* The CPU sets an accessed bit only when it loads the TLB. */
static void armed(struct scan *scan)
{
	if (scan->needs_flush)
		clear_soft_dirty(scan);
	scan->needs_flush = false;
}

static void judge_page(void *context, struct range page, u64 entry)
{
	struct walk *walk = context;
	struct mapping *mapping = walk->mapping;
	struct ranges *verdict = &walk->found;
	u64 frame = entry & ENTRY_FRAME;

	if (is_settled(walk, page, entry))
		return;
	if (ranges_within(&mapping->resident, page) &&
	    (is_blind(mapping, page) || is_idle(frame)))
		return;

	if (is_hugetlb(mapping))
		verdict = &walk->found;
	else if ((entry & ENTRY_FILE) && !mapping->registered)
		verdict = &mapping->uncertain[DOUBT_FAULT_AROUND];
	else if ((entry & ENTRY_FILE) ? ranges_within(&walk->huge, page) : is_in_large_folio(frame))
		verdict = &mapping->uncertain[DOUBT_HUGE_PAGE];
	ranges_add(verdict, page);
}

/* A file's large folio is mapped page by page, unless it is mapped as one huge page. */
static void find_huge_pages(struct walk *walk, struct range range)
{
	struct runs runs;

	find_runs(walk->scan, range, IS_HUGE, 0, &runs);
	for_each(run, &runs)
		ranges_add(&walk->huge, run->range);
	free(runs.item);
}

/* New pages join the set afterwards: it is searched meanwhile, and must stay in order. */
static void collect(struct scan *scan, struct mapping *mapping, struct range range)
{
	struct walk walk = { scan, mapping };

	if (mapping->area.device)
		find_huge_pages(&walk, range);
	walk_pages(scan, range, judge_page, &walk);
	sync_frames();

	for_each(pages, &walk.found)
		ranges_add(&mapping->used, *pages);
	free(walk.found.item);
	free(walk.huge.item);
}

static const struct scanner scanner = {
	.needs = "root, with CAP_SYS_ADMIN",
	.open = open_scan,
	.arm = arm,
	.armed = armed,
	.collect = collect,
	.sees_reads = true,
	.needs_small_pages = true,
	.upset_by_fork = true,
};

static bool works(const struct request *request __always_unused, struct xpmu_reason *why_not)
{
	if (HAVE_REMOTE && access(IDLE_BITMAP, F_OK))
		return xpmu_refuse(why_not, false,
				   "there is no %s; it needs CONFIG_IDLE_PAGE_TRACKING",
				   IDLE_BITMAP);
	return scanner_works(&scanner, why_not);
}

static void run(struct report *report)
{
	follow_target(report, &scanner);
}

const struct method idle_method = { "idle", BIT(TOUCHED), works, run };
