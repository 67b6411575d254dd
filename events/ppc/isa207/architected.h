/* SPDX-License-Identifier: GPL-2.0 */
/* The events that Power ISA 3.0 defines, and that every later CPU therefore counts. */
#ifndef XPMU_EVENTS_ARCHITECTED_H
#define XPMU_EVENTS_ARCHITECTED_H

#include "arch-ppc/isa207.h"

static const struct xpmu_named_event architected_events[] = {
	{ 0x300f6, "PM_BR_MISPREDICT" },
	{ 0x400f6, "PM_BR_MPRED_CMPL" },
	{ 0x200fa, "PM_BR_TAKEN_CMPL" },
	{ 0x600f4, "PM_CYC" },
	{ 0x100f0, "PM_CYC_ALT" },
	{ 0x100f2, "PM_CYC_INST_CMPL" },
	{ 0x400f2, "PM_CYC_INST_DISP" },
	{ 0x300fe, "PM_DATA_FROM_L3MISS" },
	{ 0x300fc, "PM_DTLB_MISS" },
	{ 0x100f4, "PM_FLOP_CMPL" },
	{ 0x500fa, "PM_INST_CMPL" },
	{ 0x100fe, "PM_INST_CMPL_ALT" },
	{ 0x200f2, "PM_INST_DISP" },
	{ 0x300f2, "PM_INST_DISP_ALT" },
	{ 0x400fc, "PM_ITLB_MISS" },
	{ 0x200f6, "PM_L1_DTLB_RELOAD" },
	{ 0x200fc, "PM_L1_ICACHE_MISS" },
	{ 0x100f6, "PM_L1_ITLB_MISS" },
	{ 0x200fe, "PM_L1_RELOAD_FROM_MEM" },
	{ 0x100fc, "PM_LD_CMPL" },
	{ 0x400f0, "PM_LD_MISS_L1" },
	{ 0x400fe, "PM_LD_NOT_CACHED" },
	{ 0x100f8, "PM_NO_INST_AVAIL" },
	{ 0x200f4, "PM_RUN_CYC" },
	{ 0x400fa, "PM_RUN_INST_CMPL" },
	{ 0x200f0, "PM_ST_CMPL" },
	{ 0x300f0, "PM_ST_MISS_L1" },
};

/*
 * The codes that count cycles and instructions on any PMC are not in the architecture, but IBM's
 * CPUs have had them since POWER7. The stock driver relies on them too.
 */
static const struct xpmu_synonyms architected_synonyms[] = {
	XPMU_SYNONYMS(ISA207_PMC5_EVENT, 0x100fe, ISA207_INSTRUCTIONS),
	XPMU_SYNONYMS(ISA207_PMC6_EVENT, 0x100f0, ISA207_CYCLES),
	XPMU_SYNONYMS(0x200f2, 0x300f2),	/* PM_INST_DISP */
};

#define ARCHITECTED_TABLE(its_family)								\
	ISA207_TABLE(its_family),								\
	PPC_SHOWN_AS("ISAv3"),									\
	.source		= "Power ISA 3.0B's events, as in Linux's generic-compat-pmu.c",	\
	.events		= XPMU_LIST(architected_events),					\
	.synonyms	= XPMU_LIST(architected_synonyms),					\
	.generic = {										\
		[PERF_COUNT_HW_CPU_CYCLES] = XPMU_CODE(0x600f4),				\
		[PERF_COUNT_HW_INSTRUCTIONS] = XPMU_CODE(0x500fa),				\
		[PERF_COUNT_HW_CACHE_MISSES] = XPMU_APPROX(0x400f0, "L1 loads only"),		\
		[PERF_COUNT_HW_BRANCH_MISSES] = XPMU_CODE(0x400f6),				\
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = XPMU_CODE(0x100f8),			\
	},											\
	.cache = {										\
		XPMU_CACHE(L1D, READ, MISS) = XPMU_CODE(0x400f0),				\
		XPMU_CACHE(L1D, WRITE, MISS) = XPMU_CODE(0x300f0),				\
		XPMU_CACHE(L1I, READ, MISS) = XPMU_CODE(0x200fc),				\
		XPMU_CACHE(LL, READ, MISS) = XPMU_CODE(0x300fe),				\
		XPMU_CACHE(DTLB, READ, MISS) = XPMU_APPROX(0x300fc, "includes stores"),		\
		XPMU_CACHE(ITLB, READ, MISS) = XPMU_CODE(0x400fc),				\
		XPMU_CACHE(BPU, READ, MISS) = XPMU_CODE(0x400f6),				\
	}

#endif /* XPMU_EVENTS_ARCHITECTED_H */
