/* SPDX-License-Identifier: GPL-2.0 */
/* The memory that the miss handlers' hooks share with C. No access to it can miss. */
#ifndef XPMU_PPC_SWTLB_SLOTS_H
#define XPMU_PPC_SWTLB_SLOTS_H

/* In struct swtlb_slot */
#define SWTLB_LEFT		0
#define SWTLB_IP		4
#define SWTLB_ADDRESS		8
#define SWTLB_EXTRA		12
#define SWTLB_SLOT_SHIFT	4

/* In struct swtlb_area */
#define SWTLB_DATA_SLOTS	0
#define SWTLB_INSTRUCTION_SLOTS	32
#define SWTLB_RESUME_IP		64
#define SWTLB_RESUME_MSR	68
#define SWTLB_WORK_PENDING	72
#define SWTLB_AREA_SHIFT	7

/* Rotated left by this, MSR[PR] is the distance from a kernel slot to the user's. */
#define SWTLB_PR_ROTATION	(32 + SWTLB_SLOT_SHIFT - MSR_PR_LG)

#ifndef __ASSEMBLY__

#include "core/base.h"

#define SWTLB_SLOTS		4

/**
 * struct swtlb_slot - the misses of one CPU, side and privilege
 * @left: each miss takes 1 off, and raises an interrupt if that leaves none
 * @ip: the instruction whose miss took it to 0
 * @address: what that instruction was accessing, on the data side
 * @extra: on the e500, that miss's ESR. On the 8xx, where the hook keeps CR.
 */
struct swtlb_slot {
	s32 left;
	u32 ip;
	u32 address;
	u32 extra;
};

#endif /* __ASSEMBLY__ */
#endif /* XPMU_PPC_SWTLB_SLOTS_H */
