// SPDX-License-Identifier: GPL-2.0
/* Arm ARM1176. */
#include "arch-armv7/armv6.h"

static const struct xpmu_id ids[] = { ARMV6_MIDR(0xb76) };

static const struct xpmu_named_event events[] = {
	{ 0x23, "CALL_EXECUTED" },
	{ 0x24, "RETURN_EXECUTED" },
	{ 0x25, "RETURN_PRED" },
	{ 0x26, "RETURN_MIS_PRED" },
};

static const struct xpmu_table arm1176 = {
	.name		= "arm1176",
	.pmu_name	= "armv6_1176",
	.source		= "ARM1176JZF-S TRM (DDI 0301H), table 3-137",
	.family		= &armv6_arm11,
	.ids		= XPMU_LIST(ids),
	.counters	= ARMV6_COUNTERS,
	.events		= XPMU_LIST(events),
	.generic	= { ARMV6_GENERIC_MAP },
	.cache		= { ARMV6_CACHE_MAP },
};

XPMU_REGISTER(arm1176);
