/* SPDX-License-Identifier: GPL-2.0 */
/* The codes and counters of cores that refill their TLB in software. */
#ifndef XPMU_PPC_SWTLB_MODEL_H
#define XPMU_PPC_SWTLB_MODEL_H

#include "core/table.h"

#define SWTLB_BACKEND		"swtlb"

/* Raw codes */
#define SWTLB_DATA		0
#define SWTLB_INSTRUCTION	1
#define SWTLB_FLUSH		BIT(1)

/* They are made of memory, so their number is arbitrary. */
#define SWTLB_NR_COUNTERS	16
#define SWTLB_COUNTERS		GENMASK(SWTLB_NR_COUNTERS - 1, 0)

/* Any revision of a processor version */
#define SWTLB_PVR(version)	{ .value = (version##U) << 16, .mask = 0xffff0000 }

/* A CPU has a slot for each side and privilege. A counter's encoding is a mask of them. */
#define SWTLB_SLOT(side, user)	(2 * (side) + (user))

/* The family's @decode */
int swtlb_decode(struct xpmu_mapping *mapping, u64 code);

#endif /* XPMU_PPC_SWTLB_MODEL_H */
