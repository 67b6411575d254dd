// SPDX-License-Identifier: GPL-2.0
/* IBM Power11 */
#include "events/ppc/isa207/power10.h"

static const struct xpmu_id ids[] = { PPC_PVR(0x0082) };

static const struct xpmu_table power11 = {
	POWER10_TABLE,
	PPC_SHOWN_AS("Power11"),
	.name		= "power11",
	.ids		= XPMU_LIST(ids),
};

XPMU_REGISTER(power11);
