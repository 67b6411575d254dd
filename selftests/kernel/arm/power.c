// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a number to xpmu_power_cycle in debugfs takes this CPU through the
 * notifiers of a deep idle state. In between, the PMU's registers are filled with
 * rubbish made from that number, with every overflow flagged and let through.
 */
#include <linux/cleanup.h>
#include <linux/cpu_pm.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/irqflags.h>
#include <asm/barrier.h>

#include "identity.h"

#define MCR(where, value)	({ asm volatile("mcr p15, 0, %0, " where : : "r" (value)); })

/* Flags cannot be set by hand, so the counters are left about to wrap, counting cycles. */
static void scramble_arm11(u32 rubbish)
{
	MCR("c15, c12, 1", ~0U - (rubbish & 3));
	MCR("c15, c12, 2", rubbish);
	MCR("c15, c12, 3", ~0U - (rubbish & 3));
	MCR("c15, c12, 0", 0x0ffff071);
}

static void scramble_armv7(u32 rubbish)
{
	u32 control;

	asm volatile("mrc p15, 0, %0, c9, c12, 0" : "=r" (control));
	for (u32 counter = 0; counter < (control >> 11 & 0x1f); counter++) {
		MCR("c9, c12, 5", counter);
		isb();
		MCR("c9, c13, 1", 0x11);
		MCR("c9, c13, 2", counter & 1 ? rubbish : ~0U - (rubbish & 3));
	}
	MCR("c9, c13, 0", ~0U - (rubbish & 3));
	MCR("c9, c14, 1", ~0U);
	MCR("c9, c12, 1", ~0U);
	MCR("c9, c12, 0", 1);
}

static int power_cycle_set(void *unused, u64 rubbish)
{
	int err;

	guard(irqsave)();
	err = cpu_pm_enter();
	if (err)
		return err;

	if (is_arm11())
		scramble_arm11(rubbish);
	else
		scramble_armv7(rubbish);
	udelay(1);
	return cpu_pm_exit();
}
DEFINE_DEBUGFS_ATTRIBUTE(power_cycle_fops, NULL, power_cycle_set, "%llu\n");

static int __init power_init(void)
{
	debugfs_create_file_unsafe("xpmu_power_cycle", 0200, NULL, NULL, &power_cycle_fops);
	return 0;
}
late_initcall(power_init);
