/* SPDX-License-Identifier: GPL-2.0 */
/* What the table of a core that refills its TLB in software includes. */
#ifndef XPMU_PPC_SWTLB_H
#define XPMU_PPC_SWTLB_H

#include "arch-ppc/swtlb/model/swtlb.h"
#include "events/ppc32/swtlb/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_SWTLB)

#endif /* XPMU_PPC_SWTLB_H */
