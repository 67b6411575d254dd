// SPDX-License-Identifier: GPL-2.0
#include "arch-armv7/family.h"

static const struct xpmu_id ids[] = { ARMV7_MIDR(0x41, 0xd04) };

static const struct xpmu_named_event events[] = {
	{ 0x60, "BUS_ACCESS_RD" },
	{ 0x61, "BUS_ACCESS_WR" },
	{ 0x73, "DP_SPEC" },
	{ 0x74, "ASE_SPEC" },
	{ 0x75, "VFP_SPEC" },
	{ 0x77, "CRYPTO_SPEC" },
	{ 0x7a, "BR_INDIRECT_SPEC" },
	{ 0x86, "EXC_IRQ" },
	{ 0x87, "EXC_FIQ" },
};

static const u64 missing[] = { 0x1c };

static const struct xpmu_table table = {
	.name		= "cortex-a35",
	.source		= "Linux's pmu-events, by xpmu import",
	.ids		= XPMU_LIST(ids),
	.events		= XPMU_LIST(events),
	.pmu_name	= "armv8_cortex_a35",
	.family		= &armv7_pmuv2,
	.counters	= ARMV7_COUNTERS(6),
	.missing	= XPMU_LIST(missing),

	.generic = {
		ARMV7_GENERIC_MAP,
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x0c, "any write to the PC"),
		[PERF_COUNT_HW_BUS_CYCLES]		= XPMU_CODE(0x1d),
	},

	.cache = {
		ARMV7_CACHE_MAP,
		XPMU_CACHE_COMBINED(L1D, ACCESS, 0x04),
		XPMU_CACHE_COMBINED(L1D, MISS, 0x03),
		XPMU_CACHE(L1I, READ, ACCESS)		= XPMU_CODE(0x14),
		XPMU_CACHE_COMBINED(LL, ACCESS, 0x16),
		XPMU_CACHE_COMBINED(LL, MISS, 0x17),
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),
	},
};

XPMU_REGISTER(table);
