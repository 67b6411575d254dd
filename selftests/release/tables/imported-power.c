// SPDX-License-Identifier: GPL-2.0
#include "arch-ppc/isa207.h"

static const struct xpmu_named_event events[] = {
	{ 0x0001e, "any-pmc-cycles" },
	{ 0x00002, "any-pmc-instructions" },
	{ 0x100fc, "PM_LD_REF_L1" },
};

static const struct xpmu_table table = {
	.name		= "imported-power",
	.source		= "Linux's pmu-events, by xpmu import",
	.events		= XPMU_LIST(events),
	ISA207_TABLE(isa310_family),

	.generic = {
		[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(0x0001e),
		[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x00002),
		[PERF_COUNT_HW_CACHE_REFERENCES]	= XPMU_APPROX(0x100fc, "L1 loads only"),
	},

	.cache = {
		XPMU_CACHE(L1D, READ, ACCESS)		= XPMU_CODE(0x100fc),
	},
};

XPMU_REGISTER(table);
