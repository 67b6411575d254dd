// SPDX-License-Identifier: GPL-2.0
/* K8 and family 10h. */
#include "arch-x86/amd.h"

static const struct xpmu_id ids[] = { AMD_FAMILY(0x0f), AMD_FAMILY(0x10) };

static const struct xpmu_named_event events[] = {
	AMD_K8_EVENTS,
	{ 0xb8e9, "CPU_IO_REQUESTS_TO_MEMORY_IO.CPU_TO_MEMORY" },
	{ 0x98e9, "CPU_IO_REQUESTS_TO_MEMORY_IO.CPU_TO_REMOTE_MEMORY" },
};

static const struct amd_model model = { .has_northbridge_events = true };

static const struct xpmu_table amd_10h = {
	.name		= "amd-10h",
	.pmu_name	= "cpu",
	.source		= "AMD's BKDG for family 10h, as Linux 6.12 has it",
	.family		= &xpmu_amd_core,
	.ids		= XPMU_LIST(ids),
	.counters	= AMD_COUNTERS(0, 3),
	.events		= XPMU_LIST(events),
	.more_events	= true,
	.resources	= XPMU_LIST(xpmu_amd_northbridge),
	.detail		= &model,
	.generic	= { AMD_GENERIC_MAP, AMD_K8_GENERIC_MAP },

	.cache = {
		AMD_CACHE_MAP,
		AMD_K8_CACHE_MAP,
		XPMU_CACHE(NODE, READ, ACCESS)	= XPMU_APPROX(0xb8e9, "all cores; with stores"),
		XPMU_CACHE(NODE, READ, MISS)	= XPMU_APPROX(0x98e9, "all cores; with stores"),
	},
};

XPMU_REGISTER(amd_10h);
