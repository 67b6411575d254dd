/* SPDX-License-Identifier: GPL-2.0 */
/* Share out groups and single events, here called items, among the fewest passes. */
#ifndef XPMU_SPLIT_H
#define XPMU_SPLIT_H

#include "fit.h"
#include "xpmu.h"

/* Those of a question, and a provider for each service. */
#define XPMU_MOST_ITEMS	(XPMU_LIST_LIMIT + XPMU_MAX_RESOURCES)

/* The items of one pass, by number. */
struct xpmu_bin {
	unsigned int nr;
	unsigned short item[XPMU_MAX_COUNTERS];
};

/**
 * struct xpmu_split - items, and the bins that they go into
 * @fitter: the caller sets this, and zeroes the rest
 * @nr_items: length of @item and @provides
 * @item: the events that must stay together
 * @provides: the services that each item can provide
 * @counters: all that any item can use
 * @nr_bins: length of @bin
 * @bin: the result
 * @fewest: no result has fewer bins
 */
struct xpmu_split {
	struct xpmu_fitter *fitter;
	unsigned int nr_items;
	struct xpmu_set item[XPMU_MOST_ITEMS];
	unsigned long provides[XPMU_MOST_ITEMS];
	unsigned long counters;

	unsigned int nr_bins;
	struct xpmu_bin bin[XPMU_MOST_ITEMS];
	bool fewest;
};

/* @item is not empty. */
void xpmu_split_add(struct xpmu_split *split, const struct xpmu_set *item);

/* Whether a bin can be a group, once it has any items that its own need. It gets them. */
bool xpmu_complete(const struct xpmu_split *split, struct xpmu_bin *bin);

/* Each item must be able to have a bin to itself. */
void xpmu_split(struct xpmu_split *split);

#endif /* XPMU_SPLIT_H */
