/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of cores that refill their TLB in software share. */
#ifndef XPMU_EVENTS_SWTLB_H
#define XPMU_EVENTS_SWTLB_H

#include "arch-ppc/swtlb/model/swtlb.h"

extern const struct xpmu_family swtlb_family;

#endif /* XPMU_EVENTS_SWTLB_H */
