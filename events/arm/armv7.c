// SPDX-License-Identifier: GPL-2.0
/*
 * Any ARMv7 core, by the events that the architecture defines; a core may lack some.
 * Only xpmu.cpu=armv7 selects these. On a core with no privilege filters, it gives
 * the second.
 */
#include "arch-armv7/family.h"

#define ANY_ARMV7									\
	.pmu_name	= "armv7_pmu",							\
	.source		= "ARMv7-A and R Architecture Reference Manual (DDI 0406C), C12.8", \
	.counters	= ARMV7_COUNTERS(4),						\
	.more_events	= true,								\
	.generic = {									\
		ARMV7_GENERIC_MAP,							\
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x08),		\
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_APPROX(0x0c, "any write to the PC"), \
	},										\
	.cache = {									\
		ARMV7_CACHE_MAP,							\
		XPMU_CACHE_COMBINED(L1D, ACCESS, 0x04),					\
		XPMU_CACHE_COMBINED(L1D, MISS, 0x03),					\
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),					\
	}

static const struct xpmu_table armv7 = { .name = "armv7", .family = &armv7_pmuv2, ANY_ARMV7 };

static const struct xpmu_table armv7_without_filters = {
	.name = "armv7-pmuv1", .family = &armv7_pmuv1, ANY_ARMV7
};

XPMU_REGISTER(armv7);
XPMU_REGISTER(armv7_without_filters);
