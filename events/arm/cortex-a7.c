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
		[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(ARMV7_CCNT),
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_CACHE_REFERENCES]	= XPMU_APPROX(0x04, "L1 data cache only"),
		[PERF_COUNT_HW_CACHE_MISSES]		= XPMU_APPROX(0x03, "L1 data cache only"),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x0c, "any write to the PC"),
		[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(0x10),
		[PERF_COUNT_HW_BUS_CYCLES]		= XPMU_CODE(0x1d),
	},

	.cache = {
		XPMU_CACHE(L1D, READ, ACCESS)	= XPMU_APPROX(0x04, "includes stores"),
		XPMU_CACHE(L1D, READ, MISS)	= XPMU_APPROX(0x03, "includes stores"),
		XPMU_CACHE(L1D, WRITE, ACCESS)	= XPMU_APPROX(0x04, "includes loads"),
		XPMU_CACHE(L1D, WRITE, MISS)	= XPMU_APPROX(0x03, "includes loads"),
		XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x14),
		XPMU_CACHE(L1I, READ, MISS)	= XPMU_CODE(0x01),
		XPMU_CACHE(LL, READ, ACCESS)	= XPMU_APPROX(0x16, "includes stores"),
		XPMU_CACHE(LL, READ, MISS)	= XPMU_APPROX(0x17, "includes stores"),
		XPMU_CACHE(LL, WRITE, ACCESS)	= XPMU_APPROX(0x16, "includes loads"),
		XPMU_CACHE(LL, WRITE, MISS)	= XPMU_APPROX(0x17, "includes loads"),
		XPMU_CACHE(DTLB, READ, MISS)	= XPMU_APPROX(0x05, "includes stores"),
		XPMU_CACHE(DTLB, WRITE, MISS)	= XPMU_APPROX(0x05, "includes loads"),
		XPMU_CACHE(ITLB, READ, MISS)	= XPMU_CODE(0x02),
		XPMU_CACHE(ITLB, WRITE, MISS)	= XPMU_APPROX(0x02, "same as loads"),
		XPMU_CACHE(BPU, READ, ACCESS)	= XPMU_CODE(0x12),
		XPMU_CACHE(BPU, READ, MISS)	= XPMU_CODE(0x10),
		XPMU_CACHE(BPU, WRITE, ACCESS)	= XPMU_APPROX(0x12, "same as loads"),
		XPMU_CACHE(BPU, WRITE, MISS)	= XPMU_APPROX(0x10, "same as loads"),
	},
};

XPMU_REGISTER(cortex_a7);
