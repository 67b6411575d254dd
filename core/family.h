/* SPDX-License-Identifier: GPL-2.0 */
/* All of the core that a family's model/ folder uses. */
#ifndef XPMU_FAMILY_H
#define XPMU_FAMILY_H

#include "table.h"

/* For its decoder */
#include "model/map.h"
/* For turning events that have counters into the values of registers */
#include "model/schedule.h"

#endif /* XPMU_FAMILY_H */
