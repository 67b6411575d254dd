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
	.loses_overflows = true,	/* Arm erratum 628216 */
	.events		= XPMU_LIST(events),

	.generic = {
		ARMV7_GENERIC_MAP,
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x0c, "any write to the PC"),
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(0x56),
	},

	.cache = {
		ARMV7_CACHE_MAP,
		XPMU_CACHE_COMBINED(L1D, ACCESS, 0x04),
		XPMU_CACHE_COMBINED(L1D, MISS, 0x03),
		XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x50),
		XPMU_CACHE_COMBINED(LL, ACCESS, 0x43),
		XPMU_CACHE_COMBINED(LL, MISS, 0x44),
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),
	},
};

XPMU_REGISTER(cortex_a8);
