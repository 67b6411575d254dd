// SPDX-License-Identifier: GPL-2.0
/* A kernel that lacks a method may just report nothing, so each is tried on pages of our own. */
#include "descriptors.h"
#include "scan.h"

/* The first three are resident at the start. */
enum trial_page { LEFT, READ, WRITTEN, NEW_LEFT, NEW_READ, NEW_WRITTEN, NR_TRIAL_PAGES };

static unsigned int run_trial(struct scan *scan, char *pages)
{
	const struct range range = { (size_t)pages, (size_t)pages + NR_TRIAL_PAGES * BASE_PAGE };
	unsigned int found = 0;
	struct mapping *mapping;

	memset(pages, 1, NEW_LEFT * BASE_PAGE);
	scan_arm(scan, range);

	(void)__atomic_load_n(pages + READ * BASE_PAGE, __ATOMIC_SEQ_CST);
	(void)__atomic_load_n(pages + NEW_READ * BASE_PAGE, __ATOMIC_SEQ_CST);
	pages[WRITTEN * BASE_PAGE] = 2;
	pages[NEW_WRITTEN * BASE_PAGE] = 2;

	scan_collect(scan, range);
	mapping = mapping_at(scan->space, range.start);
	for (int i = 0; mapping && i < NR_TRIAL_PAGES; i++)
		if (ranges_within(&mapping->used,
				  page_around(range.start + i * BASE_PAGE, BASE_PAGE)))
			found |= BIT(i);
	return found;
}

static bool passes_trial(struct scan *scan)
{
	unsigned int expected = BIT(WRITTEN) | BIT(NEW_WRITTEN), found;
	size_t size = NR_TRIAL_PAGES * BASE_PAGE;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		die("out of memory");

	madvise(pages, size, MADV_NOHUGEPAGE);
	found = run_trial(scan, pages);
	munmap(pages, size);
	return found == (expected | (scan->scanner->sees_reads ? BIT(READ) | BIT(NEW_READ) : 0));
}

bool scanner_works(const struct scanner *scanner, struct xpmu_reason *why_not)
{
	struct report report = {};
	struct scan scan = { .report = &report, .thread = getpid(), .quiet = true };
	bool works;

	if (!HAVE_REMOTE)
		return xpmu_refuse(why_not, false, "it is only for x86-64");
	if (access("/proc/self/pagemap", F_OK))
		return xpmu_refuse(why_not, false, "it needs /proc, with CONFIG_PROC_PAGE_MONITOR");
	if (!scan_open(&scan, scanner))
		return xpmu_refuse(why_not, false, "%s; it needs %s", strerror(errno),
				   is_out_of_descriptors(errno) ? "more file descriptors" :
								  scanner->needs);

	scan.space = add_space(&report, getpid(), getppid());
	works = passes_trial(&scan);
	scan_close(&scan);
	free_report(&report);
	return works || xpmu_refuse(why_not, false,
				    "it gave the wrong pages in a trial; it needs %s",
				    scanner->needs);
}
