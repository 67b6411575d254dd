/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of cores with Freescale's embedded performance monitor share. */
#ifndef XPMU_EVENTS_FSL_H
#define XPMU_EVENTS_FSL_H

#include "arch-ppc/fsl/model/fsl.h"

/* They have 7, 8 and 9 bits for an event. The first two have thresholds, and share most events. */
extern const struct xpmu_family fsl_e500, fsl_e500mc, fsl_e6500;

/* The entries that the stock driver has for all of these cores */
#define FSL_GENERIC_MAP									\
	[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(1),				\
	[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(2),				\
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(12, "includes speculative ones"), \
	[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(15)

#define FSL_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_L1D][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS]	= XPMU_CODE(27),			\
	XPMU_CACHE(L1D, WRITE, ACCESS)		= XPMU_CODE(28),			\
	XPMU_CACHE(L1D, PREFETCH, ACCESS)	= XPMU_CODE(29),			\
	XPMU_CACHE(L1I, READ, ACCESS)		= XPMU_APPROX(2, "instructions completed"), \
	XPMU_CACHE(DTLB, READ, ACCESS)		= XPMU_APPROX(26, "includes stores"),	\
	XPMU_CACHE(DTLB, READ, MISS)		= XPMU_APPROX(66, "includes stores and fetches"), \
	XPMU_CACHE(BPU, READ, ACCESS)		= XPMU_APPROX(12, "includes speculative ones"), \
	XPMU_CACHE(BPU, READ, MISS)		= XPMU_CODE(15)

/* And those that it has for the cores before the e6500 */
#define FSL_E500_GENERIC_MAP								\
	[PERF_COUNT_HW_CACHE_MISSES]		= XPMU_APPROX(41, "L1 data cache reloads"), \
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_APPROX(18, "decode is stalled"),	\
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= XPMU_APPROX(19, "issue is stalled"),	\
	FSL_GENERIC_MAP

#endif /* XPMU_EVENTS_FSL_H */
