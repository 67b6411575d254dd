/* SPDX-License-Identifier: GPL-2.0 */
/* What an ARM11 table includes. */
#ifndef XPMU_ARMV6_H
#define XPMU_ARMV6_H

#include "arch-armv7/v6/model/armv6.h"
#include "events/arm/v6/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_ARMV6)

#endif /* XPMU_ARMV6_H */
