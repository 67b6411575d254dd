// SPDX-License-Identifier: GPL-2.0
/*
 * An emulator or a hypervisor can show an e500's PVR and have none of its performance monitor
 * registers. No register says so, and an access is then an illegal instruction.
 */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/cleanup.h>
#include <linux/of.h>
#include <linux/uaccess.h>
#include <asm/disassemble.h>
#include <asm/ptrace.h>

#include "counters.h"
#include "detect.h"
#include "hooks.h"

/* Both have the primary opcode 31. */
#define XOP_MFPMR	334
#define XOP_MTPMR	462

ATOMIC_NOTIFIER_HEAD(xpmu_fsl_traps);

bool xpmu_fsl_handles_trap(struct pt_regs *regs)
{
	u32 instruction;

	if (get_kernel_nofault(instruction, (u32 *)regs->nip) || get_op(instruction) != 31 ||
	    (get_xop(instruction) != XOP_MFPMR && get_xop(instruction) != XOP_MTPMR))
		return false;

	return atomic_notifier_call_chain(&xpmu_fsl_traps, instruction, regs) == NOTIFY_STOP;
}

/* Have a register that is not there read as 0, and ignore writes. */
static int __init skip_access(struct notifier_block *notifier, unsigned long instruction,
			      void *data)
{
	struct pt_regs *regs = data;

	if (get_xop(instruction) == XOP_MFPMR)
		regs->gpr[get_rt(instruction)] = 0;
	regs_add_return_ip(regs, 4);
	return NOTIFY_STOP;
}

static bool __init runs_under_kvm(void)
{
	struct device_node *node __free(device_node) = of_find_node_by_path("/hypervisor");

	return node && of_device_is_compatible(node, "linux,kvm");
}

unsigned long __init fsl_detect_counters(unsigned long counters)
{
	struct notifier_block skipper = { .notifier_call = skip_access };

	/* KVM intercepts an access and cannot emulate it, so even one try could stop the guest. */
	if (runs_under_kvm()) {
		pr_info("standing aside: KVM gives its guests no performance monitor registers\n");
		return 0;
	}

	atomic_notifier_chain_register(&xpmu_fsl_traps, &skipper);
	scoped_guard(irqsave)
		counters = fsl_find_counters(counters);
	atomic_notifier_chain_unregister(&xpmu_fsl_traps, &skipper);

	if (!counters)
		pr_info("standing aside: the CPU has no performance monitor registers\n");
	return counters;
}
