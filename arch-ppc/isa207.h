/* SPDX-License-Identifier: GPL-2.0 */
/* What a table of POWER8 or of a later CPU includes. */
#ifndef XPMU_PPC_ISA207_H
#define XPMU_PPC_ISA207_H

#include "arch-ppc/isa207/model/isa207.h"
#include "events/ppc/isa207/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_ISA207)

#endif /* XPMU_PPC_ISA207_H */
