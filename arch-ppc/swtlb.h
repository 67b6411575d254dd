/* SPDX-License-Identifier: GPL-2.0 */
/* For the tables of cores that refill their TLB in software. */
#ifndef XPMU_PPC_SWTLB_H
#define XPMU_PPC_SWTLB_H

#include "core/table.h"

#define SWTLB_BACKEND		"swtlb"

/* Raw codes */
#define SWTLB_DATA		0
#define SWTLB_INSTRUCTION	1
#define SWTLB_FLUSH		BIT(1)

/* They are made of memory, so there are as many as the core can handle. */
#define SWTLB_COUNTERS		GENMASK(XPMU_MAX_COUNTERS - 1, 0)

/* Any revision of a processor version */
#define SWTLB_PVR(version)	{ .value = (version##U) << 16, .mask = 0xffff0000 }

/* A CPU has a slot for each side and privilege. A counter's encoding is a mask of them. */
#define SWTLB_SLOT(side, user)	(2 * (side) + (user))

extern const struct xpmu_family swtlb_family;

#endif /* XPMU_PPC_SWTLB_H */
