// SPDX-License-Identifier: GPL-2.0
/* Arm Cortex-A15 */
#include "arch-armv7/family.h"

static const struct xpmu_id ids[] = { ARMV7_MIDR(0x41, 0xc0f) };

static const struct xpmu_named_event events[] = {
	{ 0x40, "L1D_CACHE_RD" },
	{ 0x41, "L1D_CACHE_WR" },
	{ 0x42, "L1D_CACHE_REFILL_RD" },
	{ 0x43, "L1D_CACHE_REFILL_WR" },
	{ 0x46, "L1D_CACHE_WB_VICTIM" },
	{ 0x47, "L1D_CACHE_WB_CLEAN" },
	{ 0x48, "L1D_CACHE_INVAL" },
	{ 0x4c, "L1D_TLB_REFILL_RD" },
	{ 0x4d, "L1D_TLB_REFILL_WR" },
	{ 0x50, "L2D_CACHE_RD" },
	{ 0x51, "L2D_CACHE_WR" },
	{ 0x52, "L2D_CACHE_REFILL_RD" },
	{ 0x53, "L2D_CACHE_REFILL_WR" },
	{ 0x56, "L2D_CACHE_WB_VICTIM" },
	{ 0x57, "L2D_CACHE_WB_CLEAN" },
	{ 0x58, "L2D_CACHE_INVAL" },
	{ 0x60, "BUS_ACCESS_RD" },
	{ 0x61, "BUS_ACCESS_WR" },
	{ 0x62, "BUS_ACCESS_SHARED" },
	{ 0x63, "BUS_ACCESS_NOT_SHARED" },
	{ 0x64, "BUS_ACCESS_NORMAL" },
	{ 0x65, "BUS_ACCESS_PERIPH" },
	{ 0x66, "MEM_ACCESS_RD" },
	{ 0x67, "MEM_ACCESS_WR" },
	{ 0x68, "UNALIGNED_LD_SPEC" },
	{ 0x69, "UNALIGNED_ST_SPEC" },
	{ 0x6a, "UNALIGNED_LDST_SPEC" },
	{ 0x6c, "LDREX_SPEC" },
	{ 0x6d, "STREX_PASS_SPEC" },
	{ 0x6e, "STREX_FAIL_SPEC" },
	{ 0x70, "LD_SPEC" },
	{ 0x71, "ST_SPEC" },
	{ 0x72, "LDST_SPEC" },
	{ 0x73, "DP_SPEC" },
	{ 0x74, "ASE_SPEC" },
	{ 0x75, "VFP_SPEC" },
	{ 0x76, "PC_WRITE_SPEC" },
	{ 0x78, "BR_IMMED_SPEC" },
	{ 0x79, "BR_RETURN_SPEC" },
	{ 0x7a, "BR_INDIRECT_SPEC" },
	{ 0x7c, "ISB_SPEC" },
	{ 0x7d, "DSB_SPEC" },
	{ 0x7e, "DMB_SPEC" },
};

static const u64 missing[] = { 0x06, 0x07, 0x0c, 0x0d, 0x0e, 0x0f };

static const struct xpmu_table cortex_a15 = {
	.name		= "cortex-a15",
	.pmu_name	= "armv7_cortex_a15",
	.source		= "Cortex-A15 MPCore TRM, as listed in ARM-software/data",
	.family		= &armv7_pmuv2,
	.ids		= XPMU_LIST(ids),
	.counters	= ARMV7_COUNTERS(6),
	.events		= XPMU_LIST(events),
	.missing	= XPMU_LIST(missing),

	.generic = {
		ARMV7_GENERIC_MAP,
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x76, "speculative"),
		[PERF_COUNT_HW_BUS_CYCLES]		= XPMU_CODE(0x1d),
	},

	.cache = {
		ARMV7_CACHE_MAP,
		XPMU_CACHE(L1D, READ, ACCESS)	= XPMU_CODE(0x40),
		XPMU_CACHE(L1D, READ, MISS)	= XPMU_CODE(0x42),
		XPMU_CACHE(L1D, WRITE, ACCESS)	= XPMU_CODE(0x41),
		XPMU_CACHE(L1D, WRITE, MISS)	= XPMU_CODE(0x43),
		XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x14),
		XPMU_CACHE(LL, READ, ACCESS)	= XPMU_CODE(0x50),
		XPMU_CACHE(LL, READ, MISS)	= XPMU_CODE(0x52),
		XPMU_CACHE(LL, WRITE, ACCESS)	= XPMU_CODE(0x51),
		XPMU_CACHE(LL, WRITE, MISS)	= XPMU_CODE(0x53),
		XPMU_CACHE(DTLB, READ, MISS)	= XPMU_CODE(0x4c),
		XPMU_CACHE(DTLB, WRITE, MISS)	= XPMU_CODE(0x4d),
	},
};

XPMU_REGISTER(cortex_a15);
