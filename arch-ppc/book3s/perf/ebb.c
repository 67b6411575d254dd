// SPDX-License-Identifier: GPL-2.0
/*
 * Event-based branches: the task reads and reloads the counters, and takes their
 * alerts itself. What it can change of the PMU is kept in its thread_struct.
 */
#include <linux/sched.h>
#include <asm/cpu_has_feature.h>

#include "regs.h"

/* While its handler runs, the task has the branches disabled, and has had this alert already. */
bool ppc_task_would_miss_alert(void)
{
	return cpu_has_feature(CPU_FTR_PMAO_BUG) && current->thread.mmcr0 & MMCR0_PMAO &&
	       mfspr(SPRN_BESCR) & BESCR_GE;
}

u64 ppc_lend_to_task(u64 mmcr0, const struct ppc_image *image, unsigned int isa)
{
	struct thread_struct *thread = &current->thread;

	/* Alerts begin enabled. From then on the task decides: its handler runs with them off. */
	if (!thread->used_ebb) {
		thread->used_ebb = 1;
		thread->mmcr0 |= MMCR0_PMXE;
	}

	mtspr(SPRN_SIAR, thread->siar);
	mtspr(SPRN_SDAR, thread->sdar);
	mtspr(SPRN_SIER, thread->sier);
	/* It may freeze more than its events' filters do, but not less. */
	mtspr(SPRN_MMCR2, image->mmcr[PPC_MMCR2] | thread->mmcr2);
	if (isa >= 310) {
		mtspr(SPRN_SIER2, thread->sier2);
		mtspr(SPRN_SIER3, thread->sier3);
	}

	return (mmcr0 & ~MMCR0_USER_MASK) | thread->mmcr0 | MMCR0_EBE | MMCR0_BHRBA | MMCR0_PMCC_U6;
}

void ppc_take_from_task(u64 mmcr0, unsigned int isa)
{
	struct thread_struct *thread = &current->thread;

	thread->mmcr0 = mmcr0 & MMCR0_USER_MASK;
	thread->mmcr2 = mfspr(SPRN_MMCR2) & MMCR2_USER_MASK;
	thread->siar = mfspr(SPRN_SIAR);
	thread->sdar = mfspr(SPRN_SDAR);
	thread->sier = mfspr(SPRN_SIER);
	if (isa >= 310) {
		thread->mmcr3 = mfspr(SPRN_MMCR3);
		thread->sier2 = mfspr(SPRN_SIER2);
		thread->sier3 = mfspr(SPRN_SIER3);
	}
}
