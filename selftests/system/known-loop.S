/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A whole program whose every event is known; guest_arm_models.py has the sums.
 * Each of its ROUNDS makes a system call if SYSCALLS is defined.
 */
	.syntax unified
	.text

	.type	leaf, %function
leaf:	bx	lr

	.global	_start
	.type	_start, %function
_start:	ldr	r4, rounds
	sub	sp, sp, #16
	movs	r7, #20			/* getpid */
1:	ldr	r0, [sp]
	ldrb	r1, [sp, #4]
	ldm	sp, {r0-r3}
	str	r0, [sp]
	stm	sp, {r0-r3}
	cmp	r4, #0
	beq	2f			/* never taken */
	bl	leaf
#ifdef SYSCALLS
	svc	#0
#endif
	subs	r4, r4, #1
	bne	1b
2:	movs	r0, #0
	movs	r7, #1			/* exit */
	svc	#0
	.size	_start, . - _start

	.balign	4
rounds:	.word	ROUNDS
