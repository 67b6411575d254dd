/* SPDX-License-Identifier: GPL-2.0 */
/* What the two tables for a core that has none share. A core may lack some of the events. */
#ifndef XPMU_ARMV7_ANY_CORE_H
#define XPMU_ARMV7_ANY_CORE_H

#include "arch-armv7/family.h"

#define ANY_ARMV7									\
	.pmu_name	= "armv7_pmu",							\
	.source		= "ARMv7-A and R Architecture Reference Manual (DDI 0406C), C12.8", \
	.counters	= ARMV7_COUNTERS(4),						\
	.more_events	= true,								\
	.generic = {									\
		ARMV7_GENERIC_MAP,							\
		[PERF_COUNT_HW_INSTRUCTIONS] = XPMU_CODE(0x08),				\
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = XPMU_APPROX(0x0c, "any write to the PC"), \
	},										\
	.cache = {									\
		ARMV7_CACHE_MAP,							\
		XPMU_CACHE_COMBINED(L1D, ACCESS, 0x04),					\
		XPMU_CACHE_COMBINED(L1D, MISS, 0x03),					\
		XPMU_CACHE_COMBINED(DTLB, MISS, 0x05),					\
	}

#endif /* XPMU_ARMV7_ANY_CORE_H */
