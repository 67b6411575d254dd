// SPDX-License-Identifier: GPL-2.0
/* The TLB misses of Freescale's e500v1 and e500v2. */
#include "arch-ppc/swtlb.h"

static const struct xpmu_id ids[] = { SWTLB_PVR(0x8020), SWTLB_PVR(0x8021) };

static const struct xpmu_table e500 = {
	.name		= "e500",
	.pmu_name	= "swtlb",
	.source		= "Linux 6.12: head_85xx.S, and the PVRs in cpu_specs_85xx.h",
	.family		= &swtlb_family,
	.ids		= XPMU_LIST(ids),
	.counters	= SWTLB_COUNTERS,
	.cache		= {
		XPMU_CACHE(DTLB, READ, MISS) =
			XPMU_APPROX(SWTLB_DATA, "includes stores, but no miss that then faults"),
		XPMU_CACHE(ITLB, READ, MISS) =
			XPMU_APPROX(SWTLB_INSTRUCTION, "includes no miss that then faults"),
	},
};

XPMU_REGISTER(e500);
