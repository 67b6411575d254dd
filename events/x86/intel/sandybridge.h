/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of Sandy Bridge and of its server version share. */
#ifndef XPMU_X86_SANDYBRIDGE_H
#define XPMU_X86_SANDYBRIDGE_H

#include "bridge-cache.h"

static const struct xpmu_named_event sandybridge_perf_events[] = {
	{ 0x0108, "DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK" },
	{ X86_FEWER_THAN(1, 0x010e), "UOPS_ISSUED.STALL_CYCLES" },
	{ 0x0149, "DTLB_STORE_MISSES.MISS_CAUSES_A_WALK" },
	{ 0x024e, "HW_PRE_REQ.DL1_MISS" },
	{ 0x0151, "L1D.REPLACEMENT" },
	{ 0x0851, "L1D.ALL_M_REPLACEMENT" },
	{ 0x0280, "ICACHE.MISSES" },
	{ 0x0185, "ITLB_MISSES.MISS_CAUSES_A_WALK" },
	{ 0x1085, "ITLB_MISSES.STLB_HIT" },
	{ 0x81d0, "MEM_UOPS_RETIRED.ALL_LOADS" },
	{ 0x82d0, "MEM_UOPS_RETIRED.ALL_STORES" },
};

static const struct xpmu_named_event sandybridge_events[] = {
	INTEL_TOPDOWN_EVENTS,
	{ X86_FEWER_THAN(1, 0x01b1), "UOPS_DISPATCHED.STALL_CYCLES" },
	{ 0xf1d0, "MEM_UOPS_RETIRED.LOADS" },
	{ 0xf2d0, "MEM_UOPS_RETIRED.STORES" },
	{ 0x01cd, "mem-loads", .config1 = 3 },
	{ 0x02cd, "mem-stores" },
};

static const struct xpmu_rule sandybridge_rules[] = {
	XPMU_ONLY_ON(0x0148, X86_CODE, INTEL_PMC(2)),		/* L1D_PEND_MISS.PENDING */
	XPMU_ONLY_ON(0xa3, EVTSEL_EVENT, INTEL_PMCS(0, 3)),	/* CYCLE_ACTIVITY */
	XPMU_ONLY_ON(0x02a3, 0xfbff, INTEL_PMC(2)),		/* and its *_L1D_PENDING */
	XPMU_ONLY_ON(0x01c0, X86_CODE, INTEL_PMC(1)),		/* INST_RETIRED.PREC_DIST */
	XPMU_ONLY_ON(0xcd, EVTSEL_EVENT, INTEL_PMC(3)),		/* MEM_TRANS_RETIRED */
	XPMU_ONLY_ON(0xd0, 0xfc, INTEL_PMCS(0, 3)),		/* MEM_* */
};

static const struct intel_precise sandybridge_precise[] = {
	INTEL_PEBS_THRESHOLDED(0xc0),
	INTEL_PEBS_THRESHOLDED(0xc2),
	INTEL_PEBS_EVENT(0xc4),
	INTEL_PEBS_EVENT(0xc5),
	INTEL_PEBS_CODE(0x01cd, INTEL_PEBS_LOAD_LATENCY),
	INTEL_PEBS_CODE(0x02cd, INTEL_PEBS_PRECISE_STORE),
	INTEL_PEBS_EVENT(0xd0),
	INTEL_PEBS_EVENT(0xd1),
	INTEL_PEBS_EVENT(0xd2),
	INTEL_PEBS_EVENT(0xd3),
	INTEL_PEBS_EVENT(0xd4),
};

#define SANDYBRIDGE_MODEL									\
	.stock_name	= "sandybridge",							\
	.quirks		= INTEL_LEAKS_ACROSS_THREADS | INTEL_PEBS_SKIPS_FUSED |			\
			  INTEL_PRECISE_IS_OPTIONAL | INTEL_LATENCY_EXCLUDES_PEBS,		\
	.pebs_counters	= INTEL_PMCS(0, 3),							\
	.precise	= XPMU_LIST(sandybridge_precise),					\
	.precise_cycles	= X86_FEWER_THAN(16, 0x01c2),						\
	.sources	= INTEL_SOURCES_SANDYBRIDGE,						\
	.topdown_recovery = X86_AT_LEAST(1, 0x030d),						\
	INTEL_LBR_AS_NEHALEM(16)

#define SANDYBRIDGE_TABLE									\
	.pmu_name	= "cpu",								\
	.source		= "Intel SDM volume 3B, Sandy Bridge; Intel's perfmon lists; "		\
			  "maps and errata as Linux 6.12 has them",				\
	.family		= &xpmu_intel_nehalem,							\
	.counters	= INTEL_COUNTERS(4),							\
	.features	= INTEL_HAS_LBR | INTEL_HAS_PEBS | INTEL_HAS_ANY_THREAD,		\
	.events		= XPMU_LIST(sandybridge_events),					\
	.perf_events	= XPMU_LIST(sandybridge_perf_events),					\
	.more_events	= true,									\
	.resources	= XPMU_LIST(xpmu_intel_per_thread),					\
	.rules		= XPMU_LIST(sandybridge_rules),						\
	.generic = {										\
		INTEL_GENERIC_MAP,								\
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(X86_FEWER_THAN(1, 0x010e)),	\
		[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= XPMU_CODE(X86_FEWER_THAN(1, 0x01b1)),	\
	}

#define SANDYBRIDGE_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_DTLB][PERF_COUNT_HW_CACHE_OP_READ]					\
	[PERF_COUNT_HW_CACHE_RESULT_MISS]	= XPMU_CODE(0x0108),				\
	BRIDGE_CACHE_MAP

#endif /* XPMU_X86_SANDYBRIDGE_H */
