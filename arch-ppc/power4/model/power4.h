/* SPDX-License-Identifier: GPL-2.0 */
/* POWER4's family, whose events are counted only in published groups. */
#ifndef XPMU_PPC_POWER4_MODEL_H
#define XPMU_PPC_POWER4_MODEL_H

#include "arch-ppc/family.h"

enum { POWER4_GROUP, POWER4_FILTER, POWER4_NR_RESOURCES };

/* The events of PMC1 to PMC8, and the register values that select them. */
struct power4_group {
	u32 code[PPC_MAX_PMCS];
	u64 mmcr0;
	u64 mmcr1;
	u64 mmcra;
};

/* A table's .detail. There can be 64. */
struct power4_groups {
	const struct power4_group *item;
	unsigned int nr;
};

extern const struct ppc_family power4_family;
extern const struct xpmu_resource power4_resources[POWER4_NR_RESOURCES];

#endif /* XPMU_PPC_POWER4_MODEL_H */
