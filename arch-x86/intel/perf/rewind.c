// SPDX-License-Identifier: GPL-2.0
/*
 * A PEBS record has the address after its instruction, and x86 code cannot be read
 * backwards. But the CPU has run straight on since the newest branch, so decoding
 * from that branch's target finds the instruction that ends there.
 *
 * Some instructions get no record until the next one has run too. The address of
 * that next one is then only a guess, so we decode the instruction before it as well.
 */
#include <linux/uaccess.h>
#include <asm/insn.h>

#include "driver.h"

/* This runs in an NMI, so a longer block is not worth it. */
#define LONGEST_BLOCK	PAGE_SIZE

/* On every core that needs a rewind, these are BR_INST_RETIRED and BR_MISP_RETIRED. */
#define RETIRED_BRANCHES	0xc4
#define MISPREDICTED_BRANCHES	0xc5

/* Sets of the 16 conditions, as the low bits of a conditional jump's opcode number them */
#define ON_OVERFLOW	GENMASK(0x1, 0x0)
#define ON_CARRY	(GENMASK(0x3, 0x2) | GENMASK(0x7, 0x6))
#define ON_SIGN		GENMASK(0x9, 0x8)
#define ON_PARITY	GENMASK(0xb, 0xa)
#define ON_ANYTHING	GENMASK(0xf, 0x0)

/* The jumps that Sandy Bridge can fuse with TEST or AND; with CMP, ADD or SUB; with INC or DEC */
#define FUSED_WITH_TEST	ON_ANYTHING
#define FUSED_WITH_CMP	(FUSED_WITH_TEST & ~(ON_OVERFLOW | ON_SIGN | ON_PARITY))
#define FUSED_WITH_INC	(FUSED_WITH_CMP & ~ON_CARRY)

/* As bits 3-5 of the opcode number them, or of the ModRM byte if there is an immediate */
enum { ALU_ADD = 0, ALU_AND = 4, ALU_SUB = 5, ALU_CMP = 7 };

/* The ModRM byte's number for the stack segment */
#define SEGMENT_SS	2

/* A stretch of text, from @start to @end. */
struct window {
	unsigned long start;
	unsigned long end;
	u8 bytes[8 * MAX_INSN_SIZE];
};

/* Have a whole instruction at @at in view; or all that there is before @limit. */
static bool slide(struct window *window, unsigned long at, unsigned long limit)
{
	size_t length = min_t(size_t, limit - at, sizeof(window->bytes));

	if (window->end == limit || at + MAX_INSN_SIZE <= window->end)
		return true;

	window->start = at;
	window->end = at + length;
	if (x86_is_kernel_address(at))
		return !copy_from_kernel_nofault(window->bytes, (void *)at, length);
	return !copy_from_user_nmi(window->bytes, (void __user *)at, length);
}

static bool always_branches(const struct insn *insn)
{
	switch (insn->opcode.bytes[0]) {
	case 0xe8:		/* call, unless to the next instruction */
		return insn->immediate.value;
	case 0xc2 ... 0xc3:	/* ret */
	case 0xca ... 0xcb:	/* lret */
	case 0xcf:		/* iret */
	case 0xe9 ... 0xeb:	/* jmp */
		return !insn->vex_prefix.nbytes;
	case 0xff:		/* call and jmp, indirect */
		return in_range(X86_MODRM_REG(insn->modrm.value), 2, 4);
	default:
		return false;
	}
}

/* These hold off interrupts for one instruction, and a record can be held off with them. */
static bool casts_shadow(const struct insn *insn)
{
	if (insn->vex_prefix.nbytes)
		return false;

	switch (insn->opcode.bytes[0]) {
	case 0x17:		/* pop %ss */
	case 0xfb:		/* sti */
		return true;
	case 0x8e:		/* mov to a segment register */
		return X86_MODRM_REG(insn->modrm.value) == SEGMENT_SS;
	default:
		return false;
	}
}

static unsigned int fused_with_alu(unsigned int operation)
{
	switch (operation) {
	case ALU_AND:
		return FUSED_WITH_TEST;
	case ALU_ADD:
	case ALU_SUB:
	case ALU_CMP:
		return FUSED_WITH_CMP;
	default:
		return 0;
	}
}

/*
 * The conditions of the jumps that can be fused with @insn. There are none if it
 * writes to memory, or has both an immediate and an operand in memory.
 */
static unsigned int fusible_conditions(const struct insn *insn)
{
	bool in_memory = insn->modrm.nbytes && X86_MODRM_MOD(insn->modrm.value) != 3;
	unsigned int extension = X86_MODRM_REG(insn->modrm.value);
	u8 opcode = insn->opcode.bytes[0];

	if (insn->vex_prefix.nbytes || (in_memory && insn->immediate.nbytes))
		return 0;

	switch (opcode) {
	case 0x00 ... 0x3f:	/* six forms of each operation; the first two write to r/m */
		if (opcode % 8 >= 6 || (opcode % 8 < 2 && in_memory && opcode / 8 != ALU_CMP))
			return 0;
		return fused_with_alu(opcode / 8);
	case 0x40 ... 0x4f:	/* inc and dec, in 32-bit code */
		return FUSED_WITH_INC;
	case 0x80 ... 0x83:	/* an operation with an immediate */
		return fused_with_alu(extension);
	case 0x84 ... 0x85:	/* test */
	case 0xa8 ... 0xa9:
		return FUSED_WITH_TEST;
	case 0xf6 ... 0xf7:	/* test with an immediate, among others */
		return extension < 2 ? FUSED_WITH_TEST : 0;
	case 0xfe ... 0xff:	/* inc and dec, among others */
		return extension < 2 && !in_memory ? FUSED_WITH_INC : 0;
	default:
		return 0;
	}
}

/* A conditional jump's condition, as a set of one; for any other instruction, an empty set. */
static unsigned int condition_of(const struct insn *insn)
{
	const u8 *opcode = insn->opcode.bytes;

	if (insn->vex_prefix.nbytes)
		return 0;
	if (in_range(opcode[0], 0x70, 16))
		return BIT(opcode[0] - 0x70);
	if (opcode[0] == 0x0f && in_range(opcode[1], 0x80, 16))
		return BIT(opcode[1] - 0x80);
	return 0;
}

/*
 * Whether an event of @first may get its record only after @second. On Sandy Bridge,
 * a record is two instructions late if they are fused (SDM volume 3B, table 18-31).
 */
static bool may_share_record(const struct insn *first, const struct insn *second)
{
	if (casts_shadow(first))
		return true;
	return this_intel()->model->quirks & INTEL_PEBS_SKIPS_FUSED &&
	       fusible_conditions(first) & condition_of(second);
}

/*
 * Move *@ip back to the @last instruction of the code that runs straight from @to up
 * to it. Unless that one is at @to, the one @before it is decoded as well.
 */
static bool step_back(unsigned long *ip, unsigned long to, bool is_64bit, struct insn *last,
		      struct insn *before)
{
	struct window window;

	if (x86_is_kernel_address(to) != x86_is_kernel_address(*ip) || *ip - to > LONGEST_BLOCK)
		return false;

	window.end = 0;
	for (unsigned long at = to; slide(&window, at, *ip); at += last->length) {
		/* A branch in the way shows that the LBR's is not the one that led here. */
		if (insn_decode(last, window.bytes + (at - window.start), window.end - at,
				is_64bit ? INSN_MODE_64 : INSN_MODE_32) || always_branches(last))
			return false;

		if (at + last->length == *ip) {
			*ip = at;
			return true;
		}
		*before = *last;
	}
	return false;
}

/* The length is not known beforehand, and the next page may not be mapped. */
static bool decode_at(struct insn *insn, unsigned long at, bool is_64bit)
{
	struct window window;

	for (unsigned long end = at + MAX_INSN_SIZE; end > at; end = (end - 1) & PAGE_MASK) {
		window.end = 0;
		if (slide(&window, at, end))
			return !insn_decode(insn, window.bytes, end - at,
					    is_64bit ? INSN_MODE_64 : INSN_MODE_32);
	}
	return false;
}

/* Whether a record that follows the newest branch, at @from, can only be of its own event. */
static bool branch_owns_record(unsigned long from, bool is_64bit)
{
	unsigned long to = xpmu_lbr_older_target(), at = from;
	struct insn branch, before, unused;

	if (to == from)
		return true;
	return to && step_back(&at, to, is_64bit, &before, &unused) &&
	       decode_at(&branch, from, is_64bit) && !may_share_record(&before, &branch);
}

/* No instruction that shares its record with the next is a branch, so these are never in doubt. */
static bool counts_only_branches(u64 config)
{
	u64 event = config & (EVTSEL_EVENT | EVTSEL_INV);

	return event == RETIRED_BRANCHES || event == MISPREDICTED_BRANCHES;
}

bool xpmu_x86_rewind(unsigned long *ip, u64 config, bool is_64bit)
{
	struct insn last, before;
	unsigned long from, to;

	xpmu_lbr_newest(&from, &to);
	if (!from)
		return false;

	if (*ip != to) {
		if (!step_back(ip, to, is_64bit, &last, &before))
			return false;
		return *ip == to || counts_only_branches(config) ||
		       !may_share_record(&before, &last);
	}

	/* Across a change of privilege, the source may be an instruction that was interrupted. */
	if (x86_is_kernel_address(from) != x86_is_kernel_address(to))
		return false;
	*ip = from;
	return counts_only_branches(config) || branch_owns_record(from, is_64bit);
}
