/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables of POWER8 and POWER9 share. */
#ifndef XPMU_EVENTS_ISA207_H
#define XPMU_EVENTS_ISA207_H

#include "arch-ppc/isa207/model/isa207.h"

/* Before POWER10, PMC5 and PMC6 stop with the run latch, which is clear only in the idle task. */
#define ISA207_RUN_LATCH_SYNONYMS								\
	[0] = XPMU_TASK_SYNONYMS(ISA207_CYCLES, ISA207_PMC6_EVENT, 0x200f4),			\
	XPMU_TASK_SYNONYMS(ISA207_INSTRUCTIONS, ISA207_PMC5_EVENT, 0x400fa),			\
	XPMU_SYNONYMS(ISA207_PMC6_EVENT, 0x200f4),						\
	XPMU_SYNONYMS(ISA207_PMC5_EVENT, 0x400fa)

#endif /* XPMU_EVENTS_ISA207_H */
