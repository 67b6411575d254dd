// SPDX-License-Identifier: GPL-2.0
/* The hardware counters of Freescale's e500v1 and e500v2. */
#include "arch-ppc/fsl.h"

static const struct xpmu_id ids[] = { FSL_PVR(0x8020), FSL_PVR(0x8021) };

/* Event 90, the time base's transitions, has no name because the e500v1 lacks it. */
static const struct xpmu_named_event events[] = {
	{ 71, "BIU_MASTER_RETRIES" },
	{ 75, "SNOOP_RETRIES" },
};

static const struct xpmu_table e500_pmu = {
	.name		= "e500-pmu",
	.pmu_name	= "cpu",
	.source		= "e500 Core Family Reference Manual; FreeBSD's hwpmc_e500.c; Linux 6.12",
	.family		= &fsl_e500,
	.ids		= XPMU_LIST(ids),
	.counters	= FSL_COUNTERS(4),
	.events		= XPMU_LIST(events),
	.more_events	= true,
	.generic	= { FSL_E500_GENERIC_MAP },
	.cache		= {
		FSL_CACHE_MAP,
		XPMU_CACHE(L1I, READ, MISS) = XPMU_CODE(60),
	},
};

XPMU_REGISTER(e500_pmu);
