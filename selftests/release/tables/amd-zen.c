// SPDX-License-Identifier: GPL-2.0
/* Zen and Zen+. */
#include "arch-x86/amd.h"

static const struct xpmu_id ids[] = {
	AMD_MODELS(0x17, 0x00), AMD_MODELS(0x17, 0x10), AMD_MODELS(0x17, 0x20),
	AMD_MODELS(0x17, 0x50),
};

static const struct xpmu_named_event events[] = {
	{ 0xff03, "FP_RET_SSE_AVX_OPS.ALL" },
	{ 0xf045, "LS_L1_D_TLB_MISS.L2_MISS" },
	{ 0xff45, "LS_L1_D_TLB_MISS.ALL" },
	{ 0xff5a, "LS_HW_PF_DC_FILL.ALL" },
	{ 0xc860, "L2_REQUEST_G1.DATA" },
	{ 0xff60, "L2_REQUEST_G1.ALL" },
	{ 0x0964, "L2_CACHE_REQ_STAT.IC_DC_MISS_IN_L2" },
	{ 0x0084, "BP_L1_TLB_MISS_L2_HIT" },
	{ 0xff85, "BP_L1_TLB_MISS_L2_MISS.ALL" },
	{ 0x0187, "IC_FETCH_STALL.IC_STALL_BACK_PRESSURE" },
	{ 0x0287, "IC_FETCH_STALL.IC_STALL_DQ_EMPTY" },
};

static const struct amd_model model = { .merged_event = AMD_EVENT(0x003) };

static const struct xpmu_table amd_zen = {
	.name		= "amd-zen",
	.pmu_name	= "cpu",
	.source		= "AMD's PPR for family 17h, as Linux 6.12 has it",
	.family		= &xpmu_amd_core,
	.ids		= XPMU_LIST(ids),
	.counters	= AMD_COUNTERS(0, 5),
	.events		= XPMU_LIST(events),
	.more_events	= true,
	.resources	= XPMU_LIST(xpmu_amd_pairs),
	.detail		= &model,

	.generic = {
		AMD_GENERIC_MAP,
		[PERF_COUNT_HW_CACHE_REFERENCES]	= XPMU_APPROX(0xff60, "L2 cache"),
		[PERF_COUNT_HW_CACHE_MISSES]		= XPMU_APPROX(0x0964, "L2 cache"),
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(0x0287),
		[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= XPMU_CODE(0x0187),
	},

	.cache = {
		AMD_CACHE_MAP,
		XPMU_CACHE(L1D, READ, MISS)	= XPMU_APPROX(0xc860, "includes stores"),
		XPMU_CACHE(L1D, PREFETCH, ACCESS) = XPMU_CODE(0xff5a),
		XPMU_CACHE(DTLB, READ, ACCESS)	= XPMU_APPROX(0xff45, "second level"),
		XPMU_CACHE(DTLB, READ, MISS)	= XPMU_APPROX(0xf045, "includes stores"),
		XPMU_CACHE(ITLB, READ, ACCESS)	= XPMU_APPROX(0x0084, "second-level hits"),
		XPMU_CACHE(ITLB, READ, MISS)	= XPMU_CODE(0xff85),
	},
};

XPMU_REGISTER(amd_zen);
