// SPDX-License-Identifier: GPL-2.0
/*
 * A PEBS record has the address after its instruction, and x86 code cannot be read
 * backwards. But the CPU has run straight on since the newest branch, so decoding
 * from that branch's target finds the instruction that ends there.
 */
#include <linux/uaccess.h>
#include <asm/insn.h>

#include "intel-driver.h"
#include "stock.h"

/* This runs in an NMI, so a longer block is not worth it. */
#define LONGEST_BLOCK	PAGE_SIZE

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
	if (kernel_ip(at))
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

bool xpmu_x86_rewind(unsigned long *ip, unsigned long from, unsigned long to, bool is_64bit)
{
	struct window window;
	struct insn insn;

	if (!from || kernel_ip(to) != kernel_ip(*ip) || *ip - to > LONGEST_BLOCK)
		return false;

	/* Across a change of privilege, the source may be an instruction that was interrupted. */
	if (*ip == to) {
		if (kernel_ip(from) != kernel_ip(to))
			return false;
		*ip = from;
		return true;
	}

	window.end = 0;
	for (unsigned long at = to; slide(&window, at, *ip); at += insn.length) {
		/* A branch in the way shows that the LBR's is not the one that led here. */
		if (insn_decode(&insn, window.bytes + (at - window.start), window.end - at,
				is_64bit ? INSN_MODE_64 : INSN_MODE_32) || always_branches(&insn))
			return false;

		if (at + insn.length == *ip) {
			*ip = at;
			return true;
		}
	}
	return false;
}
