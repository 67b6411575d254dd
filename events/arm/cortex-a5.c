// SPDX-License-Identifier: GPL-2.0
/*
 * Arm Cortex-A5. Arm gives no mnemonics from 0xc0 up; those are ours. Its PMU is of
 * version 2, and so has privilege filters, though the stock driver does not use them.
 */
#include "arch-armv7/family.h"

static const struct xpmu_id ids[] = { ARMV7_MIDR(0x41, 0xc05) };

static const struct xpmu_named_event events[] = {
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
};

static const u64 missing[] = { 0x16, 0x17, 0x18, 0x19, 0x1a, 0x1b, 0x1c, 0x1d };

static const struct xpmu_table table = {
	.name		= "cortex-a5",
	.source		= "Arm's event list, by xpmu import; maps as Linux 6.12 has them",
	.ids		= XPMU_LIST(ids),
	.events		= XPMU_LIST(events),
	.pmu_name	= "armv7_cortex_a5",
	.family		= &armv7_pmuv2_no_hyp,
	.counters	= ARMV7_COUNTERS(2),
	.missing	= XPMU_LIST(missing),

	.generic = {
		ARMV7_GENERIC_MAP,
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x0c, "any write to the PC"),
	},

	.cache = {
		ARMV7_CACHE_MAP,
		XPMU_CACHE_COMBINED(L1D, ACCESS, 0x04),
		XPMU_CACHE_COMBINED(L1D, MISS, 0x03),
		XPMU_CACHE(L1D, PREFETCH, ACCESS)	= XPMU_APPROX(0xc2, "both L1 caches"),
		XPMU_CACHE(L1D, PREFETCH, MISS)		= XPMU_APPROX(0xc3, "dropped; both caches"),
		XPMU_CACHE(L1I, READ, ACCESS)		= XPMU_CODE(0x14),
		XPMU_CACHE(L1I, PREFETCH, ACCESS)	= XPMU_APPROX(0xc2, "both L1 caches"),
		XPMU_CACHE(L1I, PREFETCH, MISS)		= XPMU_APPROX(0xc3, "dropped; both caches"),
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),
	},
};

XPMU_REGISTER(table);
