// SPDX-License-Identifier: GPL-2.0
/*
 * Arm Cortex-A8. The mnemonics from 0x40 up are ours: ARM-software/data labels
 * these codes with what they mean on later cores, which is something else.
 */
#include "arch-armv7/family.h"

static const struct xpmu_id ids[] = { ARMV7_MIDR(0x41, 0xc08) };

static const struct xpmu_named_event events[] = {
	{ 0x40, "WRITE_BUFFER_FULL" },
	{ 0x41, "L2_STORE_MERGED" },
	{ 0x42, "L2_STORE_BUFFERED" },
	{ 0x43, "L2_ACCESS" },
	{ 0x44, "L2_MISS" },
	{ 0x45, "AXI_READ" },
	{ 0x46, "AXI_WRITE" },
	{ 0x47, "MEM_REPLAY" },
	{ 0x48, "UNALIGNED_REPLAY" },
	{ 0x49, "L1D_HASH_MISS" },
	{ 0x4a, "L1I_HASH_MISS" },
	{ 0x4b, "L1D_COLOUR_ALIAS" },
	{ 0x4c, "NEON_L1D_HIT" },
	{ 0x4d, "NEON_L1D_CACHEABLE" },
	{ 0x4e, "NEON_L2_ACCESS" },
	{ 0x4f, "NEON_L2_HIT" },
	{ 0x50, "L1I_ACCESS" },
	{ 0x51, "RETURN_MIS_PRED" },
	{ 0x52, "BR_DIRECTION_MIS_PRED" },
	{ 0x53, "BR_PRED_TAKEN" },
	{ 0x54, "BR_PREDICTABLE_TAKEN" },
	{ 0x55, "OPS_ISSUED" },
	{ 0x56, "STALL_NO_INST" },
	{ 0x57, "INST_ISSUED" },
	{ 0x58, "STALL_NEON_DATA" },
	{ 0x59, "STALL_NEON_QUEUE" },
	{ 0x5a, "NEON_AND_INT_BUSY" },
	{ 0x70, "PMUEXTIN0" },
	{ 0x71, "PMUEXTIN1" },
	{ 0x72, "PMUEXTIN_BOTH" },
};

static const struct xpmu_table cortex_a8 = {
	.name		= "cortex-a8",
	.pmu_name	= "armv7_cortex_a8",
	.source		= "Cortex-A8 TRM, c9 Event Selection Register",
	.family		= &armv7_pmuv1,
	.ids		= XPMU_LIST(ids),
	.counters	= ARMV7_COUNTERS(4),
	.events		= XPMU_LIST(events),

	.generic = {
		[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(ARMV7_CCNT),
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_CACHE_REFERENCES]	= XPMU_APPROX(0x04, "L1 data cache only"),
		[PERF_COUNT_HW_CACHE_MISSES]		= XPMU_APPROX(0x03, "L1 data cache only"),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x0c, "any write to the PC"),
		[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(0x10),
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(0x56),
	},

	.cache = {
		XPMU_CACHE(L1D, READ, ACCESS)	= XPMU_APPROX(0x04, "includes stores"),
		XPMU_CACHE(L1D, READ, MISS)	= XPMU_APPROX(0x03, "includes stores"),
		XPMU_CACHE(L1D, WRITE, ACCESS)	= XPMU_APPROX(0x04, "includes loads"),
		XPMU_CACHE(L1D, WRITE, MISS)	= XPMU_APPROX(0x03, "includes loads"),
		XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x50),
		XPMU_CACHE(L1I, READ, MISS)	= XPMU_CODE(0x01),
		XPMU_CACHE(LL, READ, ACCESS)	= XPMU_APPROX(0x43, "includes stores"),
		XPMU_CACHE(LL, READ, MISS)	= XPMU_APPROX(0x44, "includes stores"),
		XPMU_CACHE(LL, WRITE, ACCESS)	= XPMU_APPROX(0x43, "includes loads"),
		XPMU_CACHE(LL, WRITE, MISS)	= XPMU_APPROX(0x44, "includes loads"),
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

XPMU_REGISTER(cortex_a8);
