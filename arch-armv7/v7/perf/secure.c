// SPDX-License-Identifier: GPL-2.0
/* No register says whether the kernel runs in the secure state; a read of SDER traps if not. */
#include <linux/spinlock.h>
#include <asm/ptrace.h>
#include <asm/traps.h>

#include "arch-armv7/perf/driver.h"
#include "arch-armv7/perf/regs.h"

static bool trapped;

static int skip_read(struct pt_regs *regs, unsigned int instruction)
{
	trapped = true;
	instruction_pointer(regs) += 4;
	return 0;
}

bool armv7_read_sder(u32 *sder)
{
	/* mrc p15, 0, Rt, c1, c1, 1, which is the same in ARM and Thumb */
	static struct undef_hook hook = {
		.instr_mask = 0x0fff0fff, .instr_val = 0x0e110f31,
		.cpsr_mask = MODE_MASK, .cpsr_val = SVC_MODE,
		.fn = skip_read,
	};
	static DEFINE_RAW_SPINLOCK(lock);
	unsigned long flags;
	bool is_secure;

	raw_spin_lock_irqsave(&lock, flags);
	trapped = false;
	register_undef_hook(&hook);
	*sder = read_sysreg(SDER);
	unregister_undef_hook(&hook);
	is_secure = !trapped;
	raw_spin_unlock_irqrestore(&lock, flags);
	return is_secure;
}
