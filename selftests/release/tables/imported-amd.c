// SPDX-License-Identifier: GPL-2.0
#include "arch-x86/amd.h"

static const struct xpmu_named_event events[] = {
	{ 0x00c0, "ex_ret_instr" },
	{ 0xff60, "l2_request_g1.all" },
	{ 0x1000001a0, "wide_number" },
};

static const struct amd_model model = { .merged_event = AMD_EVENT(0x003) };

static const struct xpmu_table table = {
	.name		= "imported-amd",
	.source		= "Linux's pmu-events, by xpmu import",
	.events		= XPMU_LIST(events),
	.pmu_name	= "cpu",
	.family		= &xpmu_amd_core,
	.counters	= AMD_COUNTERS(0, 5),
	.resources	= XPMU_LIST(xpmu_amd_pairs),
	.detail		= &model,
	.more_events	= true,

	.generic = {
		AMD_GENERIC_MAP,
		[PERF_COUNT_HW_CACHE_REFERENCES]	= XPMU_APPROX(0xff60, "L2 cache"),
	},

	.cache = {
		AMD_CACHE_MAP,
	},
};

XPMU_REGISTER(table);
