// SPDX-License-Identifier: GPL-2.0
/* IBM POWER10, from DD2 on. DD1 has other events and errata, and is left to stock. */
#include "events/ppc/isa207/power10.h"

static const struct xpmu_id ids[] = { { .value = 0x00800200, .mask = 0xffff0e00 } };

static const struct xpmu_named_event perf_events[] = { POWER10_PERF_EVENTS };

static const struct xpmu_named_event events[] = {
	POWER10_OWN_EVENTS,
	/* perf 6.1 lacks these. Later versions have the same codes, and no period. */
	{ 0x10340000000c040, "PM_DATA_FROM_L3" },
	{ 0x04080, "PM_INST_FROM_L1" },
	{ 0x3f00000000c040, "PM_INST_FROM_L1MISS" },
	{ 0x400fc, "PM_ITLB_MISS" },
	{ 0x26880, "PM_L2_ST_MISS" },
	{ 0x300f0, "PM_ST_MISS_L1" },
};

static const struct xpmu_table power10 = {
	POWER10_TABLE,
	.name		= "power10",
	.ids		= XPMU_LIST(ids),
	.events		= XPMU_LIST(events),
	.perf_events	= XPMU_LIST(perf_events),
};

XPMU_REGISTER(power10);
