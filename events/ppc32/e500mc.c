// SPDX-License-Identifier: GPL-2.0
/* The TLB misses of Freescale's e500mc, and of the e5500 and e6500 under a 32-bit kernel. */
#include "arch-ppc/swtlb.h"

static const struct xpmu_id ids[] = { SWTLB_PVR(0x8023), SWTLB_PVR(0x8024), SWTLB_PVR(0x8040) };

static const struct xpmu_table e500mc = {
	.name		= "e500mc",
	.pmu_name	= "swtlb",
	.source		= "Linux 6.12: head_85xx.S, and the PVRs in cpu_specs_e500mc.h",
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

XPMU_REGISTER(e500mc);
