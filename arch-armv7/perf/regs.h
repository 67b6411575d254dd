/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUs' registers, in CP15. On the host, a register model provides the accessors. */
#ifndef XPMU_ARM_REGS_H
#define XPMU_ARM_REGS_H

#ifdef __KERNEL__
#include <linux/lockdep.h>
#include <linux/percpu.h>
#include <asm/barrier.h>
#include <asm/cp15.h>

#define CP15(crn, crm, op2)	__ACCESS_CP15(crn, 0, crm, op2)
#else
#include "core/base.h"

#define CP15(crn, crm, op2)	(#crn "," #crm "," #op2)

u32 read_sysreg(const char *name);
void write_sysreg(u32 value, const char *name);
void isb(void);
void lockdep_assert_irqs_disabled(void);
#endif

/* ARMv7 */
#define PMCR		CP15(c9, c12, 0)
#define PMCNTENSET	CP15(c9, c12, 1)
#define PMCNTENCLR	CP15(c9, c12, 2)
#define PMOVSR		CP15(c9, c12, 3)
#define PMSWINC		CP15(c9, c12, 4)
#define PMSELR		CP15(c9, c12, 5)
#define PMCCNTR		CP15(c9, c13, 0)
#define PMXEVTYPER	CP15(c9, c13, 1)
#define PMXEVCNTR	CP15(c9, c13, 2)
#define PMINTENSET	CP15(c9, c14, 1)
#define PMINTENCLR	CP15(c9, c14, 2)

/* Only the secure state has this one. */
#define SDER		CP15(c1, c1, 1)
#define SDER_SUNIDEN	BIT(1)

/* ARM11 */
#define PMNC		CP15(c15, c12, 0)
#define CCNT		CP15(c15, c12, 1)
#define PMN0		CP15(c15, c12, 2)
#define PMN1		CP15(c15, c12, 3)

#endif /* XPMU_ARM_REGS_H */
