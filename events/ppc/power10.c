// SPDX-License-Identifier: GPL-2.0
/* IBM POWER10, from DD2 on. DD1 has other events and errata, and is left to stock. */
#include "events/ppc/isa207/power10.h"

static const struct xpmu_id ids[] = { { .value = 0x00800200, .mask = 0xffff0e00 } };

static const struct xpmu_table power10 = {
	POWER10_TABLE,
	.name		= "power10",
	.ids		= XPMU_LIST(ids),
};

XPMU_REGISTER(power10);
