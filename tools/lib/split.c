// SPDX-License-Identifier: GPL-2.0
/*
 * An item that others need is repeated wherever they go. With that, any part of
 * a bin that fits also fits, which both searches rely on.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "split.h"

#define SUBSETS		BIT(XPMU_EXACT_LIMIT)

/* How long a split that may not be the least is worked on: a tenth of a second or so. */
#define MOST_ROUNDS	200
#define MOST_EFFORT	2000000

static bool gather(const struct xpmu_split *split, const struct xpmu_bin *bin, struct xpmu_set *set)
{
	set->nr = 0;
	for (unsigned int i = 0; i < bin->nr; i++)
		if (!xpmu_set_join(set, &split->item[bin->item[i]]))
			return false;
	return true;
}

static bool has_item(const struct xpmu_bin *bin, unsigned int item)
{
	for (unsigned int i = 0; i < bin->nr; i++)
		if (bin->item[i] == item)
			return true;
	return false;
}

/* One provider is enough for a service. Those in @decided get no further one. */
static bool add_providers(const struct xpmu_split *split, struct xpmu_bin *bin,
			  unsigned long decided)
{
	struct xpmu_set set;
	unsigned long service;

	if (!gather(split, bin, &set))
		return false;
	if (xpmu_arrange(split->fitter, &set))
		return true;

	service = xpmu_set_needs(&set) & ~decided;
	service &= -service;
	if (!service || !xpmu_has_room(split->fitter, &set))
		return false;
	if (add_providers(split, bin, decided | service))
		return true;
	if (set.nr >= hweight_long(split->counters))
		return false;

	for (unsigned int item = 0; item < split->nr_items; item++) {
		if (!(split->provides[item] & service) || has_item(bin, item))
			continue;

		bin->item[bin->nr++] = item;
		if (add_providers(split, bin, decided | service))
			return true;
		bin->nr--;
	}
	return false;
}

bool xpmu_complete(const struct xpmu_split *split, struct xpmu_bin *bin)
{
	return add_providers(split, bin, 0);
}

static bool could_complete(const struct xpmu_split *split, struct xpmu_bin bin)
{
	return xpmu_complete(split, &bin);
}

void xpmu_split_add(struct xpmu_split *split, const struct xpmu_set *item)
{
	split->provides[split->nr_items] = xpmu_set_provides(item);
	split->item[split->nr_items++] = *item;
	for (unsigned int i = 0; i < item->nr; i++)
		split->counters |= item->event[i]->counters;
}

/* The first item is the highest bit, so that larger subsets hold earlier items. */
static struct xpmu_bin bin_of(const struct xpmu_split *split, u32 subset)
{
	struct xpmu_bin bin = {};

	for (unsigned int item = 0; item < split->nr_items; item++)
		if (subset & BIT(split->nr_items - 1 - item))
			bin.item[bin.nr++] = item;
	return bin;
}

static void split_exactly(struct xpmu_split *split)
{
	u32 all = BIT(split->nr_items) - 1;
	unsigned short first_bin[SUBSETS];
	u8 bins[SUBSETS];

	bins[0] = 0;
	for (u32 set = 1; set <= all; set++) {
		u32 earliest = BIT(31 - __builtin_clz(set));

		first_bin[set] = set;
		bins[set] = 1;
		if (bins[set & ~earliest] <= 1 && could_complete(split, bin_of(split, set)))
			continue;

		bins[set] = UINT8_MAX;
		for (u32 part = (set - 1) & set; part & earliest; part = (part - 1) & set) {
			if (bins[part] == 1 && bins[set & ~part] + 1 < bins[set]) {
				bins[set] = bins[set & ~part] + 1;
				first_bin[set] = part;
			}
		}
	}

	for (u32 rest = all; rest; rest &= ~first_bin[rest])
		split->bin[split->nr_bins++] = bin_of(split, first_bin[rest]);
	split->fewest = true;
}

/* The passes that it takes just to count the events that are confined to @counters. */
static unsigned int passes_for(const struct xpmu_split *split, unsigned long counters)
{
	unsigned int confined = 0;

	for (unsigned int item = 0; item < split->nr_items; item++)
		for (unsigned int i = 0; i < split->item[item].nr; i++)
			confined += !(split->item[item].event[i]->counters & ~counters);
	return howmany(confined, hweight_long(counters));
}

/* First fit finds a single pass if there is one, so a second is never one too many. */
static unsigned int lower_bound(const struct xpmu_split *split)
{
	unsigned int bound = MAX(2, passes_for(split, split->counters));

	for (unsigned int item = 0; item < split->nr_items; item++) {
		unsigned int passes = passes_for(split, split->item[item].event[0]->counters);

		bound = MAX(bound, passes);
	}
	return bound;
}

static bool try_bin(const struct xpmu_split *split, struct xpmu_bin *bin, unsigned int item)
{
	if (bin->nr == hweight_long(split->counters))
		return false;

	bin->item[bin->nr++] = item;
	if (could_complete(split, *bin))
		return true;
	bin->nr--;
	return false;
}

/* Put each item of @order into the first bin that has room for it. */
static void first_fit(struct xpmu_split *split, const unsigned short *order)
{
	split->nr_bins = 0;
	for (unsigned int i = 0; i < split->nr_items; i++) {
		unsigned int bin = 0;

		while (bin < split->nr_bins && !try_bin(split, &split->bin[bin], order[i]))
			bin++;
		if (bin == split->nr_bins)
			split->bin[split->nr_bins++] = (struct xpmu_bin){ 1, { order[i] } };
	}
}

/* Larger groups first, then the events that fewer counters can count. */
static int harder_first(const void *a, const void *b, void *items)
{
	unsigned int i = *(const unsigned short *)a, k = *(const unsigned short *)b;
	const struct xpmu_set *one = (struct xpmu_set *)items + i;
	const struct xpmu_set *other = (struct xpmu_set *)items + k;

	return (int)(other->nr - one->nr) ?:
	       (int)(hweight_long(one->event[0]->counters) -
		     hweight_long(other->event[0]->counters)) ?:
	       (int)(i - k);
}

/* Items that shared a bin stay neighbours, so first fit can only do as well or better. */
static void shuffle_bins(struct xpmu_split *split, unsigned short *order, unsigned int *seed)
{
	for (unsigned int left = split->nr_bins; left; left--) {
		struct xpmu_bin *bin = &split->bin[(unsigned int)rand_r(seed) % left];

		for (unsigned int i = 0; i < bin->nr; i++)
			*order++ = bin->item[i];
		*bin = split->bin[left - 1];
	}
}

static void split_greedily(struct xpmu_split *split)
{
	unsigned int bound = lower_bound(split), seed = 1;
	unsigned short order[XPMU_MOST_ITEMS];

	for (unsigned int i = 0; i < split->nr_items; i++)
		order[i] = i;
	qsort_r(order, split->nr_items, sizeof(*order), harder_first, split->item);

	split->fitter->effort = 0;
	first_fit(split, order);
	for (int round = 0; round < MOST_ROUNDS; round++) {
		if (split->nr_bins <= bound || split->fitter->effort > MOST_EFFORT)
			break;
		shuffle_bins(split, order, &seed);
		first_fit(split, order);
	}
	split->fewest = split->nr_bins <= bound;
}

static int by_number(const void *a, const void *b)
{
	return *(const unsigned short *)a - *(const unsigned short *)b;
}

static int by_first_item(const void *a, const void *b)
{
	return by_number(((const struct xpmu_bin *)a)->item, ((const struct xpmu_bin *)b)->item);
}

void xpmu_split(struct xpmu_split *split)
{
	if (split->nr_items <= XPMU_EXACT_LIMIT)
		split_exactly(split);
	else
		split_greedily(split);

	for (struct xpmu_bin *bin = split->bin; bin < split->bin + split->nr_bins; bin++)
		qsort(bin->item, bin->nr, sizeof(*bin->item), by_number);
	qsort(split->bin, split->nr_bins, sizeof(*split->bin), by_first_item);

	for (unsigned int i = 0; i < split->nr_bins; i++)
		xpmu_complete(split, &split->bin[i]);
}
