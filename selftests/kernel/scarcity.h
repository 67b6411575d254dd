/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XPMU_SCARCITY_H
#define XPMU_SCARCITY_H

#include <linux/gfp_types.h>

/* The rig's patch to the slab, page and per-CPU allocators asks this. */
bool xpmu_allocation_fails(gfp_t flags);

#endif /* XPMU_SCARCITY_H */
