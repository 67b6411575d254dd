/* SPDX-License-Identifier: GPL-2.0 */
/* The backend's operations, as core/backend.h describes them. */
#ifndef XPMU_PPC_FSL_COUNTERS_H
#define XPMU_PPC_FSL_COUNTERS_H

#include "core/family.h"

void fsl_reset(const struct xpmu_caps *caps);
void fsl_pause(void);
void fsl_resume(void);
void fsl_rest(void);
void fsl_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		 unsigned long toggled);
u64 fsl_read(unsigned int counter);
unsigned long fsl_ack(void);

/* The interrupt handler calls xpmu_overflow() between these two. */
void fsl_begin_interrupt(void);
void fsl_end_interrupt(void);

/* Return those of @counters that hold what is written to them. They are left stopped. */
unsigned long fsl_find_counters(unsigned long counters);

#endif /* XPMU_PPC_FSL_COUNTERS_H */
