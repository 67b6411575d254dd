/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The e500's hook, which head_85xx.S includes. While an event exists, a miss
 * handler that has found its PTE goes through here to finish_tlb_load.
 *
 * r12 and cr0 are free, and r10 unless there are huge pages. XER is not saved,
 * so nothing here may carry. The code and its data are in the linear mapping,
 * which is pinned.
 */
#include <asm/code-patching-asm.h>
#include "slots.h"

/* finish_tlb_load is the next to need this word. */
#define SWTLB_SAVED_R10		THREAD_NORMSAVE(4)

.macro swtlb_restore_r10
#ifdef CONFIG_HUGETLB_PAGE
	mfspr	r10, SPRN_SPRG_THREAD
	lwz	r10, SWTLB_SAVED_R10(r10)
#endif
.endm

.macro swtlb_count slots
#if defined(CONFIG_SMP) || defined(CONFIG_HUGETLB_PAGE)
	mfspr	r12, SPRN_SPRG_THREAD
#endif
#ifdef CONFIG_HUGETLB_PAGE
	stw	r10, SWTLB_SAVED_R10(r12)
#endif
	mfspr	r10, SPRN_SRR1
#ifdef CONFIG_SMP
	lwz	r12, TASK_CPU - THREAD(r12)
	slwi	r12, r12, SWTLB_AREA_SHIFT
	rlwimi	r12, r10, SWTLB_PR_ROTATION, 1 << SWTLB_SLOT_SHIFT
#else
	rlwinm	r12, r10, SWTLB_PR_ROTATION, 1 << SWTLB_SLOT_SHIFT
#endif
	addis	r12, r12, (xpmu_swtlb_areas + \slots)@ha
	lwzu	r10, (xpmu_swtlb_areas + \slots)@l(r12)
	subi	r10, r10, 1
	stw	r10, SWTLB_LEFT(r12)
	cmpwi	r10, 0
	swtlb_restore_r10
	bgt+	finish_tlb_load
	b	xpmu_swtlb_expired
.endm

/* Load a word of this CPU's area into r10, with no other register. */
.macro swtlb_load offset
#ifdef CONFIG_SMP
	mfspr	r10, SPRN_SPRG_THREAD
	lwz	r10, TASK_CPU - THREAD(r10)
	slwi	r10, r10, SWTLB_AREA_SHIFT
	addis	r10, r10, (xpmu_swtlb_areas + \offset)@ha
#else
	lis	r10, (xpmu_swtlb_areas + \offset)@ha
#endif
	lwz	r10, (xpmu_swtlb_areas + \offset)@l(r10)
.endm

	.balign	32
xpmu_swtlb_data_hook:
	swtlb_count SWTLB_DATA_SLOTS

xpmu_swtlb_instruction_hook:
	swtlb_count SWTLB_INSTRUCTION_SLOTS

/* r12 is the slot. Below 0, it already has the miss that matters. */
xpmu_swtlb_expired:
	bne	1f
	mfspr	r10, SPRN_SRR0
	stw	r10, SWTLB_IP(r12)
	mfspr	r10, SPRN_DEAR
	stw	r10, SWTLB_ADDRESS(r12)
	mfspr	r10, SPRN_ESR
	stw	r10, SWTLB_EXTRA(r12)

1:	clrrwi	r12, r12, SWTLB_AREA_SHIFT
	mfspr	r10, SPRN_SRR1
	andi.	r10, r10, MSR_EE
	beq	2f

	/* Have the refill return to the interrupt, and that to the instruction. */
	mfspr	r10, SPRN_SRR0
	stw	r10, SWTLB_RESUME_IP(r12)
	mfspr	r10, SPRN_SRR1
	stw	r10, SWTLB_RESUME_MSR(r12)
	LOAD_REG_ADDR(r10, xpmu_swtlb_vector)
	mtspr	SPRN_SRR0, r10
	mfmsr	r10
	mtspr	SPRN_SRR1, r10
	b	3f

	/* Interrupts were off. Ask for a later one, the way that irq_work does. */
2:	lwz	r12, SWTLB_WORK_PENDING(r12)
	li	r10, 1
	stb	r10, 0(r12)
	mtspr	SPRN_DEC, r10

3:	swtlb_restore_r10
	b	finish_tlb_load

/* But for SRR0 and SRR1, all is as if the instruction had been interrupted. */
xpmu_swtlb_vector:
	mtspr	SPRN_SPRG_WSCRATCH0, r10
	swtlb_load SWTLB_RESUME_IP
	mtspr	SPRN_SRR0, r10
	swtlb_load SWTLB_RESUME_MSR
	mtspr	SPRN_SRR1, r10
	mfspr	r10, SPRN_SPRG_RSCRATCH0

	NORMAL_EXCEPTION_PROLOG(0x2060, PERFORMANCE_MONITOR)
	prepare_transfer_to_handler
	bl	xpmu_swtlb_exception
	b	interrupt_return

	.pushsection .rodata
	.balign	4
	.globl	xpmu_swtlb_detours
xpmu_swtlb_detours:
	.long	patch__dtlb_refill, xpmu_swtlb_data_hook
	.long	patch__itlb_refill, xpmu_swtlb_instruction_hook
	.popsection
