/* SPDX-License-Identifier: GPL-2.0 */
/* The ARMv7 PMU's registers, in CP15 c9. */
#ifndef XPMU_ARMV7_REGS_H
#define XPMU_ARMV7_REGS_H

#include <linux/lockdep.h>
#include <asm/barrier.h>
#include <asm/cp15.h>

#define PMCR		__ACCESS_CP15(c9, 0, c12, 0)
#define PMCNTENSET	__ACCESS_CP15(c9, 0, c12, 1)
#define PMCNTENCLR	__ACCESS_CP15(c9, 0, c12, 2)
#define PMOVSR		__ACCESS_CP15(c9, 0, c12, 3)
#define PMSELR		__ACCESS_CP15(c9, 0, c12, 5)
#define PMCCNTR		__ACCESS_CP15(c9, 0, c13, 0)
#define PMXEVTYPER	__ACCESS_CP15(c9, 0, c13, 1)
#define PMXEVCNTR	__ACCESS_CP15(c9, 0, c13, 2)
#define PMINTENSET	__ACCESS_CP15(c9, 0, c14, 1)
#define PMINTENCLR	__ACCESS_CP15(c9, 0, c14, 2)

/* Point PMXEVTYPER and PMXEVCNTR at a counter. An interrupt could point them elsewhere. */
static inline void armv7_select(unsigned int counter)
{
	lockdep_assert_irqs_disabled();
	write_sysreg((counter - 1) & 31, PMSELR);
	isb();
}

#endif /* XPMU_ARMV7_REGS_H */
