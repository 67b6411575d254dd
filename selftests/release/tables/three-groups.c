// SPDX-License-Identifier: GPL-2.0
/* A made-up CPU of POWER4's kind. */
#include "arch-ppc/power4.h"

static const struct xpmu_named_event events[] = {
	{ 0x1, "PM_CYC" }, { 0x2, "PM_INST_CMPL" }, { 0x3, "PM_LD" }, { 0x4, "PM_ST" },
	{ 0x5, "PM_BR" }, { 0x6, "PM_FLOP" },
};

static const struct power4_group rows[] = {
	{ { 0x1, 0x2, 0x3, 0x4 }, .mmcr1 = 0x100 },
	{ { 0x2, 0x1, 0x5, 0x3 }, .mmcr1 = 0x200 },
	{ { 0x6, 0x5, 0x1, 0x1 }, .mmcr1 = 0x300, .mmcra = 0x2000 },
};

static const struct power4_groups groups = XPMU_LIST(rows);

static const struct xpmu_table three_groups = {
	.name		= "three-groups",
	.pmu_name	= "cpu",
	.source		= "made up for the selftests",
	.family		= &power4_family.common,
	.counters	= PPC_PMCS(1, 4),
	.events		= XPMU_LIST(events),
	.resources	= XPMU_LIST(power4_resources),
	.detail		= &groups,
	.generic = {
		[PERF_COUNT_HW_CPU_CYCLES] = {
			.code = 0x1, .approximation = "run", .present = true,
		},
	},
};

XPMU_REGISTER(three_groups);
