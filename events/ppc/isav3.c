// SPDX-License-Identifier: GPL-2.0
/* A CPU that Linux does not know, in POWER9's mode */
#include "events/ppc/isa207/architected.h"

static const struct xpmu_id ids[] = { PPC_MODE(0x0f000005) };

static const struct xpmu_table isav3 = {
	ARCHITECTED_TABLE(isa300_architected_family),
	.name		= "isav3",
	.ids		= XPMU_LIST(ids),
};

XPMU_REGISTER(isav3);
