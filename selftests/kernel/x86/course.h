/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A course of x86-64 instructions that tells by itself where a sample belongs,
 * for the kernel and for user space.
 *
 * It is a loop that runs each of its steps once a lap, and comes with a table
 * of them in that order. At least every other step is a mark, which puts the
 * next number into R8. So a sample's R8 leaves two candidates, the mark and
 * the step after it, and only one of them if the event is a branch, a load or
 * a store. The kernel's STI and CLI are the exception: they share a mark.
 * R9 holds COURSE_MAGIC, and R10 the laps to go.
 */
#ifndef XPMU_X86_COURSE_H
#define XPMU_X86_COURSE_H

#include <linux/types.h>

#define COURSE_MAGIC		0x636f75727365
#define COURSE_DATA_BYTES	64
#define COURSE_LOAD_OFFSET	0
#define COURSE_STORE_OFFSET	8

enum step_kind {
	STEP_PLAIN, STEP_LOAD, STEP_STORE, STEP_NOT_TAKEN, STEP_JCC, STEP_JMP, STEP_IND_JMP,
	STEP_CALL, STEP_IND_CALL, STEP_RET, STEP_SYSCALL,
	/* It holds off interrupts, and on some CPUs a PEBS record, until after the next step. */
	STEP_SHADOW,
	/* Sandy Bridge can fuse it with the next step. */
	STEP_FUSIBLE,
};

struct step {
	__u64 address;
	__u32 kind;
	/* R8 after it */
	__u32 mark;
};

/* Defines the function @name, and its steps from @name##_steps up to @name##_end. */
#define DEFINE_COURSE(name, with_syscall)			\
	void name(unsigned long laps, void *data);		\
	extern const struct step name##_steps[], name##_end[];	\
	asm("course " #name ", " #with_syscall)

/* The kinds get the numbers of enum step_kind. */
asm(".set .Lkind, 0\n"
	".irp kind, PLAIN LOAD STORE NOT_TAKEN JCC JMP IND_JMP CALL IND_CALL RET SYSCALL\n"
	"	.set .L\\kind, .Lkind\n"
	"	.set .Lkind, .Lkind + 1\n"
	".endr\n"
	".set .LSHADOW, .Lkind\n"
	".set .LFUSIBLE, .Lkind + 1\n"

	".macro step kind, insn:vararg\n"
	".Lstep\\@: \\insn\n"
	"	.pushsection .data\n"
	"	.quad .Lstep\\@\n"
	"	.long .L\\kind, .Lmark\n"
	"	.popsection\n"
	".endm\n"

	".macro mark insn:vararg\n"
	"	.set .Lmark, .Lmark + 1\n"
	"	step PLAIN, \\insn\n"
	".endm\n"

	/* A mark that leaves the flags alone, and then a step */
	".macro marked kind, insn:vararg\n"
	"	mark mov $.Lmark, %r8d\n"
	"	step \\kind, \\insn\n"
	".endm\n"

	/* lea 1(%r8), %r8 in 7 bytes, after prefixes that do nothing */
	".macro long_increment prefixes\n"
	"	.fill \\prefixes, 1, 0x3e\n"
	"	.byte 0x4d, 0x8d, 0x80, 1, 0, 0, 0\n"
	".endm\n"

	".macro leaf name\n"
	"	.subsection 1\n"
	"	.type \\name, @function\n"
	"\\name:	mark inc %r8\n"
	"	step RET, ret\n"
	"	int3\n"
	"	.size \\name, . - \\name\n"
	"	.subsection 0\n"
	".endm\n"

	".macro course name, with_syscall\n"
	"	.pushsection .data\n"
	"	.balign 8\n"
	"\\name\\()_steps:\n"
	"	.popsection\n"
	"	.pushsection .text\n"
	"	.type \\name, @function\n"
	"\\name:	mov %rdi, %r10\n"
	"	mov %rsi, %rdx\n"
	"	xor %r8d, %r8d\n"
	"	movabs $0x636f75727365, %r9\n"
	"	.set .Lmark, 0\n"

	/* Every length from 1 to 15 */
	"1:	marked PLAIN, nop\n"
	"	marked PLAIN, xor %eax, %eax\n"
	"	mark inc %r8\n"
	"	mark add $1, %r8\n"
	"	step PLAIN, mov $0xe8e9ebc3, %eax\n"
	"	mark movabs $.Lmark, %r8\n"
	"	.irp prefixes, 0, 1, 2, 3, 4, 5, 6, 7, 8\n"
	"	mark long_increment \\prefixes\n"
	"	.endr\n"
	"	marked LOAD, mov (%rdx), %rax\n"
	"	marked STORE, mov %rax, 8(%rdx)\n"

	/* Jumps. What they skip would lead a decoder astray. */
	"	.set .Lmark, .Lmark + 1\n"
	"	step FUSIBLE, inc %r8\n"
	"	step NOT_TAKEN, jz 9f\n"
	"	marked JCC, jnz 2f\n"
	"	movabs $0, %rax\n"
	"2:	marked JCC, {disp32} jnz 2f\n"
	"	nop\n"
	"2:	marked JMP, jmp 2f\n"
	"	int3\n"
	"2:	marked JMP, {disp32} jmp 2f\n"
	"2:	marked PLAIN, lea 2f(%rip), %rax\n"
	"	marked IND_JMP, jmp *%rax\n"
	"	int3\n"
	"2:	marked PLAIN, mov $1, %ecx\n"
	"	marked NOT_TAKEN, loop 2b\n"

	"	marked CALL, call \\name\\()_direct\n"
	"	leaf \\name\\()_direct\n"
	"	marked PLAIN, lea \\name\\()_indirect(%rip), %rax\n"
	"	marked IND_CALL, call *%rax\n"
	"	leaf \\name\\()_indirect\n"

	"	marked PLAIN, lea 16(%rdx), %rsi\n"
	"	marked PLAIN, lea 32(%rdx), %rdi\n"
	"	marked PLAIN, mov $3, %ecx\n"
	"	marked PLAIN, rep movsb\n"

	"	marked PLAIN, mov %ss, %eax\n"
	"	marked SHADOW, mov %eax, %ss\n"
#ifdef __KERNEL__
	/* Interrupts must stay off, so there can be no mark between these two. */
	"	marked SHADOW, sti\n"
	"	step PLAIN, cli\n"
	"	mark inc %r8\n"
#endif

	"	.if \\with_syscall\n"
	"	marked PLAIN, mov $110, %eax\n"		/* getppid */
	"	marked SYSCALL, syscall\n"
	"	marked JMP, jmp 2f\n"
	"	int3\n"
	"2:\n"
	"	.endif\n"

	"	marked PLAIN, dec %r10\n"
	"	marked NOT_TAKEN, jz 9f\n"
	"	marked JMP, jmp 1b\n"
	"9:	xor %r9d, %r9d\n"
	"	ret\n"
	"	int3\n"
	"	.size \\name, . - \\name\n"
	"	.popsection\n"
	"	.pushsection .data\n"
	"\\name\\()_end:\n"
	"	.popsection\n"
	".endm\n");

#endif /* XPMU_X86_COURSE_H */
