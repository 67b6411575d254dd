/* SPDX-License-Identifier: GPL-2.0 */
/* Which mapping is at which address now. Each operation takes logarithmic time. */
#ifndef XPMU_PAGES_EXTENTS_H
#define XPMU_PAGES_EXTENTS_H

#include "ranges.h"

/* A stretch of a @mapping that is mapped now; or an area that perf told of, with @protection. */
struct extent {
	struct range range;
	struct mapping *mapping;
	int protection;
};

/* It starts zeroed. Extents do not overlap, and their ranges may change as long as that holds. */
struct extents {
	void *tree;
};

/* The lowest and the highest that overlap @within, or NULL. */
struct extent *lowest_extent(const struct extents *extents, struct range within);
struct extent *highest_extent(const struct extents *extents, struct range within);

struct extent *insert_extent(struct extents *extents, struct range range, struct mapping *mapping);
void remove_extent(struct extents *extents, struct extent *extent);
void free_extents(struct extents *extents);

#endif /* XPMU_PAGES_EXTENTS_H */
