/* SPDX-License-Identifier: GPL-2.0 */
/* What a table of POWER4's kind includes. */
#ifndef XPMU_PPC_POWER4_H
#define XPMU_PPC_POWER4_H

#include "arch-ppc/power4/model/power4.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_POWER4)

#endif /* XPMU_PPC_POWER4_H */
