/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of POWER5 and POWER5+ share. */
#ifndef XPMU_EVENTS_POWER5_H
#define XPMU_EVENTS_POWER5_H

#include "arch-ppc/power5/model/power5.h"

extern const struct ppc_family power5_family, power5plus_family;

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

#endif /* XPMU_EVENTS_POWER5_H */
