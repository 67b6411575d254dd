// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_registers in debugfs: what each started counter of this CPU is set to
 * count, as "COUNTER PMXEVTYPER" in the hardware's numbering. It lets tests see
 * where events are, and compare the two drivers' encodings, so it uses nothing
 * of either. On an ARM11 it shows the control register, less its flags.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/irqflags.h>
#include <linux/seq_file.h>
#include <asm/barrier.h>

#include "identity.h"

#define CYCLE_COUNTER	31

static int registers_show(struct seq_file *seq, void *unused)
{
	unsigned long started;
	unsigned int counter;

	guard(irqsave)();
	if (is_arm11()) {
		asm volatile("mrc p15, 0, %0, c15, c12, 0" : "=r" (started));
		seq_printf(seq, "PMNC 0x%lx\n", started & 0x0ffff879);
		return 0;
	}

	asm volatile("mrc p15, 0, %0, c9, c12, 1" : "=r" (started));
	for_each_set_bit(counter, &started, 32) {
		u32 type = 0;

		if (counter != CYCLE_COUNTER || cycle_counter_has_type()) {
			asm volatile("mcr p15, 0, %0, c9, c12, 5" : : "r" (counter));
			isb();
			asm volatile("mrc p15, 0, %0, c9, c13, 1" : "=r" (type));
		}
		seq_printf(seq, "%u 0x%x\n", counter, type);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(registers);

static int __init registers_init(void)
{
	debugfs_create_file("xpmu_registers", 0400, NULL, NULL, &registers_fops);
	return 0;
}
late_initcall(registers_init);
