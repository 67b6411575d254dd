// SPDX-License-Identifier: GPL-2.0
/*
 * dirty, by userfaultfd's asynchronous write protection: a write lifts a page's
 * protection, and PAGEMAP_SCAN tells which pages have lost theirs.
 */
#include "pagemap.h"

/* Page tables take a 512th of what they map. */
#define MOST_RESERVED		BIT_ULL(30)
#define MOST_TO_KEEP_SMALL	BIT_ULL(34)
#define MOST_TO_COVER		BIT_ULL(36)

/* Elsewhere, a read brings in the file's page or the zero page, which no write would leave. */
static bool reads_look_like_writes(const struct mapping *mapping)
{
	return mapping->area.shared || is_hugetlb(mapping);
}

static void arm(struct scan *scan, struct mapping *mapping, const struct area *area)
{
	u64 size = size_of(mapping->area.range);
	bool holes_too = !area->device &&
			 size <= (area->protection ? MOST_TO_KEEP_SMALL : MOST_RESERVED);

	if (reads_look_like_writes(mapping)) {
		if (size > MOST_TO_COVER && !is_hugetlb(mapping)) {
			mapping->registered = false;
			return;
		}
		holes_too = true;
	}
	mapping->registered = uffd_register(scan, area->range) &&
			      write_protect(scan, area->range, holes_too);
}

/* A shared page that is written and then reclaimed leaves a hole without protection. */
static bool was_written(const struct mapping *mapping, u64 categories)
{
	if (mapping->area.shared && !is_hugetlb(mapping))
		return true;
	return (categories & IS_POPULATED) && !(categories & IS_ZERO) &&
	       (mapping->area.shared || !(categories & IS_FILE));
}

static void collect(struct scan *scan, struct mapping *mapping, struct range range)
{
	struct runs runs;

	if (!mapping->registered) {
		ranges_add(&mapping->uncertain[DOUBT_UNTRACKED], range);
		return;
	}

	if (!find_runs(scan, range, IS_WRITTEN, 0, &runs))
		scan_note_hidden(scan);
	for_each(run, &runs) {
		/* A write to a protected huge page splits it, so this one is new. */
		bool unclear = (run->categories & IS_HUGE) && !is_hugetlb(mapping);

		if (was_written(mapping, run->categories))
			ranges_add(unclear ? &mapping->uncertain[DOUBT_HUGE_PAGE] : &mapping->used,
				   run->range);
	}
	free(runs.item);
}

static const struct scanner scanner = {
	.needs = "Linux 6.7 with CONFIG_USERFAULTFD, and no seccomp filter against that call",
	.open = open_uffd,
	.arm = arm,
	.collect = collect,
	.fallback = &soft_dirty_scanner,
};

static bool works(const struct request *request __always_unused, struct xpmu_reason *why_not)
{
	return scanner_works(&scanner, why_not);
}

static void run(struct report *report)
{
	follow_target(report, &scanner);
}

const struct method write_protect_method = { "write-protect", BIT(DIRTY), works, run };
