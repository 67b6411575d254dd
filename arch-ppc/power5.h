/* SPDX-License-Identifier: GPL-2.0 */
/* What a table of POWER5 or POWER5+ is made of. */
#ifndef XPMU_PPC_POWER5_H
#define XPMU_PPC_POWER5_H

#include "family.h"

enum {
	POWER5_TTM0,
	POWER5_TTM1,
	POWER5_LANE0,
	POWER5_L2_MUX = POWER5_LANE0 + 4,
	POWER5_L3_MUX,
	POWER5_MEMORY_MUX,
	POWER5_FABRIC_MUX,
	POWER5_MARKING,
	POWER5_FILTER,
	POWER5_NR_RESOURCES
};

#define POWER5_NR_SHARED_EVENTS	416
#define POWER5_NR_SHARED_MARKED	71

extern const struct ppc_family power5_family, power5plus_family;
extern const struct xpmu_resource power5_resources[POWER5_NR_RESOURCES];

/* What is the same on both: the events, and the codes of those that need marking. */
extern const struct xpmu_named_event power5_shared_events[POWER5_NR_SHARED_EVENTS];
extern const u32 power5_shared_marked[POWER5_NR_SHARED_MARKED];

#define POWER5_PMC_FIELD	GENMASK_ULL(23, 20)
#define POWER5_ALL_FIELDS	GENMASK_ULL(23, 0)

/* A code that names no PMC stands for the same code on each. */
static inline bool power5_covers(u64 listed, u64 code)
{
	return listed == (listed & POWER5_PMC_FIELD ? code : code & ~POWER5_PMC_FIELD);
}

/* Rules for an event that needs marking: on the PMC that its code names, or on any. */
#define POWER5_MARKED(code)	XPMU_CLAIMS(code, POWER5_ALL_FIELDS, POWER5_MARKING, 1)
#define POWER5_MARKED_ANYWHERE(code) \
	XPMU_CLAIMS(code, POWER5_ALL_FIELDS & ~POWER5_PMC_FIELD, POWER5_MARKING, 1)

#define POWER5_TABLE(its_family)			\
	.pmu_name	= "cpu",			\
	.family		= &(its_family).common,		\
	.counters	= PPC_PMCS(1, 6),		\
	.resources	= XPMU_LIST(power5_resources)

/* The map entries that are the same on both. */
#define POWER5_GENERIC_MAP								\
	[PERF_COUNT_HW_CPU_CYCLES]	= XPMU_CODE(0xf),				\
	[PERF_COUNT_HW_INSTRUCTIONS]	= XPMU_CODE(0x100009),				\
	[PERF_COUNT_HW_CACHE_MISSES]	= XPMU_APPROX(0x3c1088, "L1 loads only"),	\
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = XPMU_APPROX(0x230e4, "issued"),		\
	[PERF_COUNT_HW_BRANCH_MISSES]	= XPMU_APPROX(0x230e5, "wrong direction only")

#define POWER5_CACHE_MAP								\
	[PERF_COUNT_HW_CACHE_L1D][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = XPMU_CODE(0x3c1088),			\
	XPMU_CACHE(L1D, WRITE, MISS)	= XPMU_CODE(0xc10c3),				\
	XPMU_CACHE(L1D, PREFETCH, ACCESS) = XPMU_CODE(0xc70e7),				\
	XPMU_CACHE(LL, PREFETCH, ACCESS) = XPMU_APPROX(0xc50c3, "L2"),			\
	XPMU_CACHE(DTLB, READ, MISS)	= XPMU_APPROX(0x800c4, "includes stores"),	\
	XPMU_CACHE(ITLB, READ, MISS)	= XPMU_CODE(0x800c0),				\
	XPMU_CACHE(BPU, READ, ACCESS)	= XPMU_APPROX(0x230e4, "issued"),		\
	XPMU_CACHE(BPU, READ, MISS)	= XPMU_APPROX(0x230e5, "wrong direction only")

#endif /* XPMU_PPC_POWER5_H */
