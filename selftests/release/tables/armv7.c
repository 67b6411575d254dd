// SPDX-License-Identifier: GPL-2.0
/* Any ARMv7 core, by the events that the architecture defines. Only xpmu.cpu= selects it. */
#include "arch-armv7/any-core.h"

static const struct xpmu_table armv7 = { .name = "armv7", .family = &armv7_pmuv2, ANY_ARMV7 };

XPMU_REGISTER(armv7);
