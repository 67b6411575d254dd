/* SPDX-License-Identifier: GPL-2.0 */
/* What the hooks in arch/powerpc use for Freescale's embedded performance monitor. */
#ifndef XPMU_PPC_FSL_HOOKS_H
#define XPMU_PPC_FSL_HOOKS_H

#include <linux/types.h>

struct pt_regs;

/* Returns 0 if xpmu now drives the core PMU. Otherwise the stock driver may have it. */
int xpmu_fsl_take_over(void);

/* From a program check in the kernel: true if xpmu expected it, and has dealt with it. */
bool xpmu_fsl_handles_trap(struct pt_regs *regs);

#endif /* XPMU_PPC_FSL_HOOKS_H */
