/* SPDX-License-Identifier: GPL-2.0 */
/* What a table of POWER5 or POWER5+ includes. */
#ifndef XPMU_PPC_POWER5_H
#define XPMU_PPC_POWER5_H

#include "arch-ppc/power5/model/power5.h"
#include "events/ppc/power5/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_POWER5)

#endif /* XPMU_PPC_POWER5_H */
