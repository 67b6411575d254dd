/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of all ARMv7 cores share. */
#ifndef XPMU_EVENTS_ARMV7_H
#define XPMU_EVENTS_ARMV7_H

#include "arch-armv7/v7/model/armv7.h"

/* PMUv1 has events 0x00-0x12. PMUv2 adds 0x13-0x1d, and privilege filters. */
extern const struct xpmu_family armv7_pmuv1;
extern const struct xpmu_family armv7_pmuv2;
/* For a core without the Virtualization Extensions, which reserves the filter for Hyp mode. */
extern const struct xpmu_family armv7_pmuv2_no_hyp;

/* The map entries that are the same on every core. */
#define ARMV7_GENERIC_MAP								\
	[PERF_COUNT_HW_CPU_CYCLES]	= XPMU_CODE(ARMV7_CCNT),			\
	[PERF_COUNT_HW_CACHE_REFERENCES] = XPMU_APPROX(0x04, "L1 data cache only"),	\
	[PERF_COUNT_HW_CACHE_MISSES]	= XPMU_APPROX(0x03, "L1 data cache only"),	\
	[PERF_COUNT_HW_BRANCH_MISSES]	= XPMU_CODE(0x10)

#define ARMV7_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_L1I][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = XPMU_CODE(0x01),				\
	XPMU_CACHE(ITLB, READ, MISS)	= XPMU_CODE(0x02),				\
	XPMU_CACHE(ITLB, WRITE, MISS)	= XPMU_APPROX(0x02, "same as loads"),		\
	XPMU_CACHE(BPU, READ, ACCESS)	= XPMU_CODE(0x12),				\
	XPMU_CACHE(BPU, READ, MISS)	= XPMU_CODE(0x10),				\
	XPMU_CACHE(BPU, WRITE, ACCESS)	= XPMU_APPROX(0x12, "same as loads"),		\
	XPMU_CACHE(BPU, WRITE, MISS)	= XPMU_APPROX(0x10, "same as loads")

#endif /* XPMU_EVENTS_ARMV7_H */
