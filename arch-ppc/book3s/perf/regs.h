/* SPDX-License-Identifier: GPL-2.0 */
/* All that counters.c asks of the machine. On the host, a register model provides it. */
#ifndef XPMU_PPC_REGS_H
#define XPMU_PPC_REGS_H

#include "arch-ppc/family.h"

/* Give the PMU to the current task's EBB handler, and return MMCR0 for that; and take it back. */
u64 ppc_lend_to_task(u64 mmcr0, const struct ppc_image *image, unsigned int isa);
void ppc_take_from_task(u64 mmcr0, unsigned int isa);
/* Whether that task waits for an alert that this CPU does not raise again when it is lent. */
bool ppc_task_would_miss_alert(void);

#ifdef __KERNEL__
#include <linux/irqflags.h>
#include <asm/pmc.h>
#include <asm/ppc-opcode.h>
#include <asm/reg.h>
#include <asm/synch.h>

#include "hooks.h"

/* The number of an SPR is part of the instruction. No CPU that boots has PMC7 or PMC8. */
static __always_inline u64 ppc_read(unsigned int reg)
{
	switch (reg) {
	case PPC_MMCR0:
		return mfspr(SPRN_MMCR0);
	case PPC_MMCR1:
		return mfspr(SPRN_MMCR1);
	case PPC_PMC1:
		return mfspr(SPRN_PMC1);
	case PPC_PMC1 + 1:
		return mfspr(SPRN_PMC2);
	case PPC_PMC1 + 2:
		return mfspr(SPRN_PMC3);
	case PPC_PMC1 + 3:
		return mfspr(SPRN_PMC4);
	case PPC_PMC1 + 4:
		return mfspr(SPRN_PMC5);
	default:
		return mfspr(SPRN_PMC6);
	}
}

static __always_inline void ppc_write(unsigned int reg, u64 value)
{
	switch (reg) {
	case PPC_MMCR0:
		mtspr(SPRN_MMCR0, value);
		break;
	case PPC_MMCR1:
		mtspr(SPRN_MMCR1, value);
		break;
	case PPC_MMCR2:
		mtspr(SPRN_MMCR2, value);
		break;
	case PPC_MMCR3:
		mtspr(SPRN_MMCR3, value);
		break;
	case PPC_MMCRA:
		mtspr(SPRN_MMCRA, value);
		break;
	case PPC_PMC1:
		mtspr(SPRN_PMC1, value);
		break;
	case PPC_PMC1 + 1:
		mtspr(SPRN_PMC2, value);
		break;
	case PPC_PMC1 + 2:
		mtspr(SPRN_PMC3, value);
		break;
	case PPC_PMC1 + 3:
		mtspr(SPRN_PMC4, value);
		break;
	case PPC_PMC1 + 4:
		mtspr(SPRN_PMC5, value);
		break;
	case PPC_PMC1 + 5:
		mtspr(SPRN_PMC6, value);
		break;
	case PPC_SIAR:
		mtspr(SPRN_SIAR, value);
		break;
	case PPC_SDAR:
		mtspr(SPRN_SDAR, value);
		break;
	}
}

static inline void ppc_synchronize(void)
{
	/* Events of earlier instructions must not be counted under later settings. */
	mb();
	isync();
}

/* Whether the hypervisor should keep the PMU's registers for us. */
static inline void ppc_set_in_use(bool in_use)
{
	__this_cpu_write(xpmu_ppc_is_in_use, in_use);
	if (in_use)
		ppc_enable_pmcs();
	else
		ppc_set_pmu_inuse(0);
}

/* Hold the PMU's interrupt back until the caller's are enabled again. */
static inline void ppc_mask_interrupt(void)
{
	hard_irq_disable();
}

/* Have the PMU's interrupt replayed when it is unmasked. The caller has masked it. */
static inline void ppc_raise_interrupt(void)
{
	set_pmi_irq_pending();
}

static inline void ppc_clear_branches(void)
{
	asm volatile(PPC_CLRBHRB);
}
#else
u64 ppc_read(unsigned int reg);
void ppc_write(unsigned int reg, u64 value);
void ppc_synchronize(void);
void ppc_set_in_use(bool in_use);
void ppc_mask_interrupt(void);
void ppc_raise_interrupt(void);
void ppc_clear_branches(void);
#endif

#endif /* XPMU_PPC_REGS_H */
