/* SPDX-License-Identifier: GPL-2.0 */
/* What an ARMv7 table includes. */
#ifndef XPMU_ARMV7_FAMILY_H
#define XPMU_ARMV7_FAMILY_H

#include "arch-armv7/v7/model/armv7.h"
#include "events/arm/v7/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_ARMV7)

#endif /* XPMU_ARMV7_FAMILY_H */
