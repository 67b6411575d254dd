/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's views of page tables: /proc/PID/pagemap, clear_refs and userfaultfd. */
#ifndef XPMU_PAGES_PAGEMAP_H
#define XPMU_PAGES_PAGEMAP_H

#include "scan.h"

/* An entry of pagemap */
#define ENTRY_FRAME		GENMASK_ULL(54, 0)
#define ENTRY_SOFT_DIRTY	BIT_ULL(55)
#define ENTRY_EXCLUSIVE		BIT_ULL(56)
#define ENTRY_FILE		BIT_ULL(61)
#define ENTRY_SWAPPED		BIT_ULL(62)
#define ENTRY_PRESENT		BIT_ULL(63)

/* The categories of PAGEMAP_SCAN */
#define IS_WRITTEN		BIT(1)
#define IS_FILE			BIT(2)
#define IS_PRESENT		BIT(3)
#define IS_SWAPPED		BIT(4)
#define IS_ZERO			BIT(5)
#define IS_HUGE			BIT(6)
#define IS_POPULATED		(IS_PRESENT | IS_SWAPPED)

/* A run of pages with the same categories, as the kernel gives it. */
struct run {
	struct range range;
	u64 categories;
};

struct runs {
	struct run *item;
	size_t nr;
};

/* The pages that have @all of some categories, and @any of others. The caller frees .item. */
bool find_runs(const struct scan *scan, struct range range, u64 all, u64 any, struct runs *runs);

/* Visits each page that is present or swapped, in order. */
void walk_pages(struct scan *scan, struct range range,
		void (*visit)(void *context, struct range page, u64 entry), void *context);

/* This also flushes the TLB, whether or not the kernel has soft-dirty bits. */
void clear_soft_dirty(struct scan *scan);

/* One whose write faults the kernel resolves by itself. These fail with errno set. */
bool open_uffd(struct scan *scan);
bool uffd_register(struct scan *scan, struct range range);
void uffd_unregister(const struct scan *scan, struct range range);

/* Protecting the holes too costs page tables for the whole range, and keeps huge pages away. */
bool write_protect(const struct scan *scan, struct range range, bool holes_too);

#endif /* XPMU_PAGES_PAGEMAP_H */
