// SPDX-License-Identifier: GPL-2.0
/* Arm ARM1136. */
#include "arch-armv7/armv6.h"

static const struct xpmu_id ids[] = { ARMV6_MIDR(0xb36) };

static const struct xpmu_table arm1136 = {
	.name		= "arm1136",
	.pmu_name	= "armv6_1136",
	.source		= "ARM1136JF-S TRM (DDI 0211), c15 Performance Monitor Control",
	.family		= &armv6_arm11,
	.ids		= XPMU_LIST(ids),
	.counters	= ARMV6_COUNTERS,
	.generic	= { ARMV6_GENERIC_MAP },
	.cache		= { ARMV6_CACHE_MAP },
};

XPMU_REGISTER(arm1136);
