/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of Ivy Bridge and of its server version share. */
#ifndef XPMU_X86_IVYBRIDGE_H
#define XPMU_X86_IVYBRIDGE_H

#include "bridge-cache.h"

static const struct xpmu_named_event ivybridge_events[] = {
	INTEL_TOPDOWN_EVENTS,
	/* Not in Intel's list, but in the stock driver's map */
	{ 0x024e, "HW_PRE_REQ.DL1_MISS" },
	{ 0x0851, "L1D.ALL_M_REPLACEMENT" },
	{ 0xf1d0, "MEM_UOPS_RETIRED.LOADS" },
	{ 0xf2d0, "MEM_UOPS_RETIRED.STORES" },
	{ 0x01cd, "mem-loads", 0x3 },
	{ 0x02cd, "mem-stores" },
};

static const struct xpmu_rule ivybridge_rules[] = {
	XPMU_ONLY_ON(0x0148, X86_CODE, INTEL_PMC(2)),	/* L1D_PEND_MISS.PENDING */
	XPMU_ONLY_ON(0x08a3, X86_CODE, INTEL_PMC(2)),	/* CYCLE_ACTIVITY.CYCLES_L1D_MISS */
	XPMU_ONLY_ON(0x0ca3, X86_CODE, INTEL_PMC(2)),	/* CYCLE_ACTIVITY.STALLS_L1D_MISS */
	XPMU_ONLY_ON(0x01c0, X86_CODE, INTEL_PMC(1)),	/* INST_RETIRED.PREC_DIST */
	XPMU_ONLY_ON(0xcd, EVTSEL_EVENT, INTEL_PMC(3)),	/* MEM_TRANS_RETIRED */
	/* With SMT off there are eight counters, and these keep to the first four. */
	XPMU_ONLY_ON(0x0279, X86_CODE, INTEL_PMCS(0, 3)),	/* IDQ.EMPTY */
	XPMU_ONLY_ON(0x019c, X86_CODE, INTEL_PMCS(0, 3)),	/* IDQ_UOPS_NOT_DELIVERED */
	XPMU_ONLY_ON(0xa3, EVTSEL_EVENT, INTEL_PMCS(0, 3)),	/* CYCLE_ACTIVITY */
	XPMU_ONLY_ON(0xd0, 0xfc, INTEL_PMCS(0, 3)),		/* MEM_* */
};

static const struct intel_precise ivybridge_precise[] = {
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
};

#define IVYBRIDGE_MODEL										\
	.stock_name	= "ivybridge",								\
	.quirks		= INTEL_LEAKS_ACROSS_THREADS | INTEL_PEBS_SKIPS_FUSED |			\
			  INTEL_PRECISE_IS_OPTIONAL | INTEL_LATENCY_EXCLUDES_PEBS,		\
	.pebs_counters	= INTEL_PMCS(0, 3),							\
	.precise	= XPMU_LIST(ivybridge_precise),						\
	.precise_cycles	= X86_FEWER_THAN(16, 0x01c2),						\
	.ppp_cycles	= X86_FEWER_THAN(16, 0x01c0),						\
	.sources	= INTEL_SOURCES_SANDYBRIDGE,						\
	.topdown_recovery = X86_AT_LEAST(1, 0x030d),						\
	INTEL_LBR_AS_NEHALEM(16)

#define IVYBRIDGE_TABLE										\
	.pmu_name	= "cpu",								\
	.source		= "Intel's perfmon list, by xpmu import; "				\
			  "maps, MSRs and errata as Linux 6.12 has them",			\
	.family		= &xpmu_intel_nehalem,							\
	.counters	= INTEL_COUNTERS(4),							\
	.features	= INTEL_HAS_LBR | INTEL_HAS_PEBS | INTEL_HAS_ANY_THREAD,		\
	.events		= XPMU_LIST(ivybridge_events),						\
	.more_events	= true,									\
	.resources	= XPMU_LIST(xpmu_intel_per_thread),					\
	.rules		= XPMU_LIST(ivybridge_rules),						\
	.generic = {										\
		INTEL_GENERIC_MAP,								\
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(X86_FEWER_THAN(1, 0x010e)),	\
	}

#define IVYBRIDGE_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_DTLB][PERF_COUNT_HW_CACHE_OP_READ]					\
	[PERF_COUNT_HW_CACHE_RESULT_MISS]	= XPMU_CODE(0x8108),				\
	BRIDGE_CACHE_MAP

#endif /* XPMU_X86_IVYBRIDGE_H */
