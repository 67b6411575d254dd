// SPDX-License-Identifier: GPL-2.0
/* Arm Cortex-A7. Arm gives no mnemonics from 0xc0 up; those are ours. */
#include "arch-armv7/family.h"

static const struct xpmu_id ids[] = { ARMV7_MIDR(0x41, 0xc07) };

static const struct xpmu_named_event events[] = {
	{ 0x60, "BUS_ACCESS_RD" },
	{ 0x61, "BUS_ACCESS_WR" },
	{ 0x86, "EXC_IRQ" },
	{ 0x87, "EXC_FIQ" },
	{ 0xc0, "EXT_MEM_REQ" },
	{ 0xc1, "EXT_MEM_REQ_NC" },
	{ 0xc2, "PREFETCH_LINEFILL" },
	{ 0xc3, "PREFETCH_LINEFILL_DROP" },
	{ 0xc4, "READ_ALLOC_ENTER" },
	{ 0xc5, "READ_ALLOC" },
	{ 0xc7, "ETM_EXT_OUT0" },
	{ 0xc8, "ETM_EXT_OUT1" },
	{ 0xc9, "STALL_SB_FULL" },
	{ 0xca, "DATA_SNOOP" },
};

static const u64 missing[] = { 0x1a, 0x1b, 0x1c };

static const struct xpmu_table cortex_a7 = {
	.name		= "cortex-a7",
	.pmu_name	= "armv7_cortex_a7",
	.source		= "Cortex-A7 MPCore TRM, as listed in ARM-software/data",
	.family		= &armv7_pmuv2,
	.ids		= XPMU_LIST(ids),
	.counters	= ARMV7_COUNTERS(4),
	.events		= XPMU_LIST(events),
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
		XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x14),
		XPMU_CACHE_COMBINED(LL, ACCESS, 0x16),
		XPMU_CACHE_COMBINED(LL, MISS, 0x17),
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),
	},
};

XPMU_REGISTER(cortex_a7);
