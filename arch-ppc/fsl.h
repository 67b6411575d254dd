/* SPDX-License-Identifier: GPL-2.0 */
/* What the table of a core with Freescale's embedded performance monitor includes. */
#ifndef XPMU_PPC_FSL_H
#define XPMU_PPC_FSL_H

#include "arch-ppc/fsl/model/fsl.h"
#include "events/ppc-fsl/fsl/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_FSL)

#endif /* XPMU_PPC_FSL_H */
