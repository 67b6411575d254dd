// SPDX-License-Identifier: GPL-2.0
/* A table with mistakes in it, for the kernel and `xpmu check` to refuse in the same words. */
#include "arch-armv7/family.h"

static const struct xpmu_named_event events[] = {
	{ 0x40, "cpu_cycles" },
	{ 0x141, "TOO_WIDE" },
	{ 0x42, "NOWHERE" },
};

static const struct xpmu_rule rules[] = {
	XPMU_ONLY_ON(0x42, 0xff, BIT(9)),
};

static const struct xpmu_table test_faulty = {
	.name		= "test-faulty",
	.pmu_name	= "armv7_test",
	.source		= "made up for the selftests",
	.family		= &armv7_pmuv2,
	.counters	= ARMV7_COUNTERS(4),
	.events		= XPMU_LIST(events),
	.rules		= XPMU_LIST(rules),
	.generic	= { [PERF_COUNT_HW_BUS_CYCLES] = XPMU_CODE(0x43) },
};

XPMU_REGISTER(test_faulty);
