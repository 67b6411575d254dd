// SPDX-License-Identifier: GPL-2.0
/* IBM Power11 */
#include "events/ppc/isa207/power10.h"

static const struct xpmu_id ids[] = { PPC_PVR(0x0082) };

static const struct xpmu_named_event perf_events[] = {
	POWER10_PERF_EVENTS,
	/* Every perf that knows this CPU has these too. */
	{ 0x10340000000c040, "PM_DATA_FROM_L3" },
	{ 0x04080, "PM_INST_FROM_L1" },
	{ 0x3f00000000c040, "PM_INST_FROM_L1MISS" },
	{ 0x400fc, "PM_ITLB_MISS" },
	{ 0x26880, "PM_L2_ST_MISS" },
	{ 0x300f0, "PM_ST_MISS_L1" },
};

static const struct xpmu_named_event events[] = { POWER10_OWN_EVENTS };

static const struct xpmu_table power11 = {
	POWER10_TABLE,
	PPC_SHOWN_AS("Power11"),
	.name		= "power11",
	.ids		= XPMU_LIST(ids),
	.events		= XPMU_LIST(events),
	.perf_events	= XPMU_LIST(perf_events),
};

XPMU_REGISTER(power11);
