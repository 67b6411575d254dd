// SPDX-License-Identifier: GPL-2.0
/* Arm Cortex-A12, with just the events that its maps need. To use it, copy it to events/arm. */
#include "arch-armv7/family.h"

static const struct xpmu_id ids[] = { ARMV7_MIDR(0x41, 0xc0d) };

static const struct xpmu_named_event events[] = {
	{ 0x40, "L1D_CACHE_RD" },
	{ 0x41, "L1D_CACHE_WR" },
	{ 0x50, "L2D_CACHE_RD" },
	{ 0x51, "L2D_CACHE_WR" },
	{ 0x76, "PC_WRITE_SPEC" },
	{ 0xe7, "L1_TLB_REFILL_PLD" },
};

static const struct xpmu_table cortex_a12 = {
	.name		= "cortex-a12",
	.pmu_name	= "armv7_cortex_a12",
	.source		= "maps as Linux 6.12 has them",
	.family		= &armv7_pmuv2,
	.ids		= XPMU_LIST(ids),
	.counters	= ARMV7_COUNTERS(6),
	.events		= XPMU_LIST(events),
	.more_events	= true,

	.generic = {
		ARMV7_GENERIC_MAP,
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x76, "speculative"),
		[PERF_COUNT_HW_BUS_CYCLES]		= XPMU_CODE(0x1d),
	},

	.cache = {
		ARMV7_CACHE_MAP,
		XPMU_CACHE(L1D, READ, ACCESS)	= XPMU_CODE(0x40),
		XPMU_CACHE(L1D, WRITE, ACCESS)	= XPMU_CODE(0x41),
		XPMU_CACHE_COMBINED(L1D, MISS, 0x03),
		XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x14),
		XPMU_CACHE(LL, READ, ACCESS)	= XPMU_CODE(0x50),
		XPMU_CACHE(LL, WRITE, ACCESS)	= XPMU_CODE(0x51),
		XPMU_CACHE_COMBINED(LL, MISS, 0x17),
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),
		XPMU_CACHE(DTLB, PREFETCH, MISS) = XPMU_CODE(0xe7),
	},
};

XPMU_REGISTER(cortex_a12);
