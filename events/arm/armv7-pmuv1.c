// SPDX-License-Identifier: GPL-2.0
/* What xpmu.cpu=armv7 gives on a core that has no privilege filters. */
#include "events/arm/v7/any-core.h"

static const struct xpmu_table armv7_without_filters = {
	.name = "armv7-pmuv1", .family = &armv7_pmuv1, ANY_ARMV7
};

XPMU_REGISTER(armv7_without_filters);
