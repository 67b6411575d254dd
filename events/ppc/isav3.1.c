// SPDX-License-Identifier: GPL-2.0
/* A CPU that Linux does not know, in POWER10's or Power11's mode */
#include "events/ppc/isa207/architected.h"

static const struct xpmu_id ids[] = { PPC_MODE(0x0f000006), PPC_MODE(0x0f000007) };

static const struct xpmu_table isav3_1 = {
	ARCHITECTED_TABLE(isa310_architected_family),
	.name		= "isav3.1",
	.ids		= XPMU_LIST(ids),
};

XPMU_REGISTER(isav3_1);
