// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_registers in debugfs: this CPU's MMCRs, as "NAME VALUE". It lets tests
 * compare the two drivers' encodings, so it uses nothing of either.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/irqflags.h>
#include <linux/seq_file.h>
#include <asm/cpu_has_feature.h>
#include <asm/reg.h>

static int registers_show(struct seq_file *seq, void *unused)
{
	guard(irqsave)();
	seq_printf(seq, "MMCR0 0x%lx\nMMCR1 0x%lx\n", mfspr(SPRN_MMCR0), mfspr(SPRN_MMCR1));
	if (cpu_has_feature(CPU_FTR_ARCH_207S))
		seq_printf(seq, "MMCR2 0x%lx\n", mfspr(SPRN_MMCR2));
	/* An older mode hides it only from programs. */
	if (cpu_has_feature(CPU_FTR_ARCH_31) || pvr_version_is(PVR_POWER10) ||
	    pvr_version_is(PVR_POWER11))
		seq_printf(seq, "MMCR3 0x%lx\n", mfspr(SPRN_MMCR3));
	seq_printf(seq, "MMCRA 0x%lx\n", mfspr(SPRN_MMCRA));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(registers);

static int __init registers_init(void)
{
	debugfs_create_file("xpmu_registers", 0400, NULL, NULL, &registers_fops);
	return 0;
}
late_initcall(registers_init);
