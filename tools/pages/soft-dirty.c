// SPDX-License-Identifier: GPL-2.0
/*
 * dirty, by soft-dirty bits. They can be cleared only for a whole address space, and a
 * new mapping has them all set, as has any neighbour that the kernel merges it with.
 */
#include "pagemap.h"

#define HUGE_PAGE	BIT_ULL(21)

struct walk {
	const struct mapping *mapping;
	struct ranges found;
};

/* If the other threads are running, calls.c has found that no clearing is needed. */
static void armed(struct scan *scan)
{
	if (scan->quiet)
		clear_soft_dirty(scan);
}

/* A private page that has been written since the last fork is the process's own. */
static void visit(void *context, struct range page, u64 entry)
{
	struct walk *walk = context;
	bool is_own = !(entry & ENTRY_FILE) && (entry & (ENTRY_EXCLUSIVE | ENTRY_SWAPPED));

	if (is_hugetlb(walk->mapping) ||
	    ((entry & ENTRY_SOFT_DIRTY) && (is_own || walk->mapping->area.shared)))
		ranges_add(&walk->found, page);
}

/* Before Linux 6.7, the only way to know is to have the kernel walk all lower areas as well. */
static bool has_huge_pages(const struct scan *scan, struct range range)
{
	struct runs runs;
	bool known = find_runs(scan, range, IS_HUGE, 0, &runs);

	free(runs.item);
	if (known)
		return runs.nr;
	return area_figure(scan->thread, range.start, "AnonHugePages") ||
	       area_figure(scan->thread, range.start, "ShmemPmdMapped");
}

static struct range whole_blocks_of(struct range range)
{
	return (struct range){ (range.start + HUGE_PAGE - 1) & -HUGE_PAGE, range.end & -HUGE_PAGE };
}

/* Any whole, aligned block may be one huge page, if the area has some. */
static void sift_huge_pages(const struct scan *scan, struct mapping *mapping, struct ranges *found)
{
	struct range hull = { END_OF_MEMORY, 0 };
	struct ranges blocks = {};

	for_each(range, found)
		ranges_add(&blocks, whole_blocks_of(*range));
	for_each(block, &blocks)
		cover(&hull, *block);

	if (blocks.nr && has_huge_pages(scan, hull)) {
		for_each(block, &blocks)
			ranges_add(&mapping->uncertain[DOUBT_HUGE_PAGE], *block);
		ranges_subtract(found, &blocks);
	}
	free(blocks.item);
}

static void collect(struct scan *scan, struct mapping *mapping, struct range range)
{
	struct walk walk = { mapping };

	walk_pages(scan, range, visit, &walk);
	if (!is_hugetlb(mapping))
		sift_huge_pages(scan, mapping, &walk.found);

	for_each(found, &walk.found)
		ranges_add(is_hugetlb(mapping) ? &mapping->uncertain[DOUBT_HUGETLB] :
						 &mapping->used, *found);
	free(walk.found.item);
	scan->minds_reclaim |= mapping->area.shared;
}

const struct scanner soft_dirty_scanner = {
	.needs = "CONFIG_MEM_SOFT_DIRTY",
	.armed = armed,
	.collect = collect,
	.needs_small_pages = true,
	.arms_everything = true,
	.upset_by_fork = true,
};

static bool works(const struct request *request __always_unused, struct xpmu_reason *why_not)
{
	return scanner_works(&soft_dirty_scanner, why_not);
}

static void run(struct report *report)
{
	follow_target(report, &soft_dirty_scanner);
}

const struct method soft_dirty_method = { "soft-dirty", BIT(DIRTY), works, run };
