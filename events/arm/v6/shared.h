/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of all ARM11 cores share. */
#ifndef XPMU_EVENTS_ARMV6_H
#define XPMU_EVENTS_ARMV6_H

#include "arch-armv7/v6/model/armv6.h"

extern const struct xpmu_family armv6_arm11;

#define ARMV6_GENERIC_MAP								\
	[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(ARMV6_CYCLES),		\
	[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x07),			\
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_CODE(0x05),			\
	[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(0x06),			\
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(0x01),			\
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= XPMU_APPROX(0x11, "load and store queue only")

#define ARMV6_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_L1I][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = XPMU_CODE(0x00),				\
	XPMU_CACHE_COMBINED(L1D, ACCESS, 0x0a),						\
	XPMU_CACHE_COMBINED(L1D, MISS, 0x0b),						\
	XPMU_CACHE(DTLB, READ, MISS)	= XPMU_APPROX(0x04, "micro TLB; includes stores"), \
	XPMU_CACHE(DTLB, WRITE, MISS)	= XPMU_APPROX(0x04, "micro TLB; includes loads"), \
	XPMU_CACHE(ITLB, READ, MISS)	= XPMU_APPROX(0x03, "micro TLB"),		\
	XPMU_CACHE(ITLB, WRITE, MISS)	= XPMU_APPROX(0x03, "same as loads")

#endif /* XPMU_EVENTS_ARMV6_H */
