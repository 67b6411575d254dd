// SPDX-License-Identifier: GPL-2.0
/* The TLB misses of Freescale's MPC8xx. */
#include "arch-ppc/swtlb.h"

static const struct xpmu_id ids[] = { SWTLB_PVR(0x0050) };

static const struct xpmu_table mpc8xx = {
	.name		= "mpc8xx",
	.pmu_name	= "swtlb",
	.source		= "Linux 6.12: head_8xx.S, and the PVR in reg.h",
	.family		= &swtlb_family,
	.ids		= XPMU_LIST(ids),
	.counters	= SWTLB_COUNTERS,
	.cache		= {
		XPMU_CACHE(DTLB, READ, MISS) =
			XPMU_APPROX(SWTLB_DATA, "includes stores, and misses that then fault"),
		XPMU_CACHE(ITLB, READ, MISS) =
			XPMU_APPROX(SWTLB_INSTRUCTION, "includes misses that then fault"),
	},
};

XPMU_REGISTER(mpc8xx);
