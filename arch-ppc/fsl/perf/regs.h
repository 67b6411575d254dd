/* SPDX-License-Identifier: GPL-2.0 */
/* All that counters.c asks of the machine. On the host, a register model provides it. */
#ifndef XPMU_PPC_FSL_REGS_H
#define XPMU_PPC_FSL_REGS_H

#include "core/base.h"

/* The numbers of the PMRs. Those of the other counters follow counter 0's. */
#define FSL_PMC0	16
#define FSL_PMLCA0	144
#define FSL_PMLCB0	272
#define FSL_PMGC0	400

#ifdef __KERNEL__
#include <linux/interrupt.h>
#include <linux/thread_info.h>
#include <asm/reg.h>
#include <asm/synch.h>

/*
 * The number of a PMR is part of the instruction, so it must be a constant. Linux 6.12's own
 * mfpmr() and mtpmr() will not do: neither is volatile, and mtpmr() declares its value as an
 * output, so the compiler drops every write.
 */
#define FSL_ASM(instruction)	".machine push; .machine e300; " instruction "; .machine pop"

static __always_inline u32 fsl_mfpmr(unsigned int number)
{
	unsigned long value;

	asm volatile(FSL_ASM("mfpmr %0, %1") : "=r" (value) : "i" (number) : "memory");
	return value;
}

static __always_inline void fsl_mtpmr(unsigned int number, u32 value)
{
	asm volatile(FSL_ASM("mtpmr %0, %1") : : "i" (number), "r" (value) : "memory");
}

/* Have the writes so far take effect before the next instruction. */
static inline void fsl_synchronize(void)
{
	isync();
}

/* Whether softirqs, the scheduler or a signal will run before this interrupt returns. */
static inline bool fsl_return_has_work(void)
{
	return !in_nmi() && (local_softirq_pending() || read_thread_flags() & _TIF_USER_WORK_MASK);
}

/* Set MSR[PMM]. The return from the interrupt clears it again. */
static inline void fsl_set_mark(void)
{
	mtmsr(mfmsr() | MSR_PMM);
}
#else
u32 fsl_mfpmr(unsigned int number);
void fsl_mtpmr(unsigned int number, u32 value);
void fsl_synchronize(void);
bool fsl_return_has_work(void);
void fsl_set_mark(void);
#endif

#endif /* XPMU_PPC_FSL_REGS_H */
