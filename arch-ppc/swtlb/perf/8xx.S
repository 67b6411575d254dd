/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The 8xx's hook, which head_8xx.S includes. While an event exists, a miss
 * handler that has loaded the TLB leaves through here.
 *
 * Translation is off, so nothing can miss and addresses are physical. Only r10
 * and r11 are free: not CR, and not XER. The slots are not next to the vectors,
 * where one instruction could reach them, because strict RWX keeps C from
 * writing there.
 */
#include "slots.h"

.macro swtlb_restore_cr
	lwz	r10, SWTLB_EXTRA(r11)
	mtcr	r10
.endm

.macro swtlb_restore_gprs
	mfspr	r10, SPRN_SPRG_SCRATCH2
	mfspr	r11, SPRN_M_TW
.endm

.macro swtlb_count slots
	mfspr	r11, SPRN_SRR1
	rlwinm	r11, r11, SWTLB_PR_ROTATION, 1 << SWTLB_SLOT_SHIFT
	addis	r11, r11, (xpmu_swtlb_areas + \slots - PAGE_OFFSET)@ha
	addi	r11, r11, (xpmu_swtlb_areas + \slots - PAGE_OFFSET)@l
	mfcr	r10
	stw	r10, SWTLB_EXTRA(r11)
	lwz	r10, SWTLB_LEFT(r11)
	subi	r10, r10, 1
	stw	r10, SWTLB_LEFT(r11)
	cmpwi	r10, 0
	ble-	xpmu_swtlb_expired
	swtlb_restore_cr
	swtlb_restore_gprs
	rfi
.endm

	__HEAD
	.balign	16
xpmu_swtlb_data_hook:
	swtlb_count SWTLB_DATA_SLOTS

xpmu_swtlb_instruction_hook:
	swtlb_count SWTLB_INSTRUCTION_SLOTS

/* r11 is the slot. Below 0, it already has the miss that matters. */
xpmu_swtlb_expired:
	bne	1f
	mfspr	r10, SPRN_SRR0
	stw	r10, SWTLB_IP(r11)
	/* A miss leaves the page's number and the ASID here, and the full address nowhere. */
	mfspr	r10, SPRN_MD_EPN
	clrrwi	r10, r10, 12
	stw	r10, SWTLB_ADDRESS(r11)

1:	mfspr	r10, SPRN_SRR1
	andi.	r10, r10, MSR_EE
	bne	2f

	/* Interrupts were off. Ask for a later one, the way that irq_work does. */
	swtlb_restore_cr
	lis	r11, (irq_work_pending - PAGE_OFFSET)@ha
	li	r10, 1
	stb	r10, (irq_work_pending - PAGE_OFFSET)@l(r11)
	li	r10, 0
	mtspr	SPRN_DEC, r10
	swtlb_restore_gprs
	rfi

2:	swtlb_restore_cr
	swtlb_restore_gprs

/* All is as if the instruction had been interrupted. */
xpmu_swtlb_vector:
	EXCEPTION_PROLOG INTERRUPT_PERFMON xpmu_swtlb_vector
	prepare_transfer_to_handler
	bl	xpmu_swtlb_exception
	b	interrupt_return

	.section .rodata
	.balign	4
	.globl	xpmu_swtlb_detours
xpmu_swtlb_detours:
	.long	patch__dtlbmiss_exit_1, xpmu_swtlb_data_hook
	.long	patch__itlbmiss_exit_1, xpmu_swtlb_instruction_hook
