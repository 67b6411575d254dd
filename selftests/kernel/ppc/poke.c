// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_poke in debugfs writes this CPU's registers behind the driver's back: PMCs all
 * the counters, and each other file the SPR of its name. Writing to deep_stop does to them what
 * a deep idle state does on bare metal, between the two calls that PowerNV's idle code makes.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/irqflags.h>
#include <asm/reg.h>

#include "arch-ppc/book3s/perf/hooks.h"

static int set_pmcs(void *unused, u64 value)
{
	guard(irqsave)();
	mtspr(SPRN_PMC1, value);
	mtspr(SPRN_PMC2, value);
	mtspr(SPRN_PMC3, value);
	mtspr(SPRN_PMC4, value);
	mtspr(SPRN_PMC5, value);
	mtspr(SPRN_PMC6, value);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(pmcs_fops, NULL, set_pmcs, "%llx\n");

static int set_spr(void *number, u64 value)
{
	switch ((unsigned long)number) {
	case SPRN_MMCR0:
		mtspr(SPRN_MMCR0, value);
		break;
	case SPRN_MMCR1:
		mtspr(SPRN_MMCR1, value);
		break;
	case SPRN_MMCR2:
		mtspr(SPRN_MMCR2, value);
		break;
	case SPRN_SIAR:
		mtspr(SPRN_SIAR, value);
		break;
	case SPRN_SIER:
		mtspr(SPRN_SIER, value);
		break;
	}
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(spr_fops, NULL, set_spr, "%llx\n");

/* Linux saves MMCR1 in 32 bits, and no counter at all. */
static int deep_stop(void *unused, u64 left_in_pmcs)
{
	guard(irqsave)();
	hard_irq_disable();
	xpmu_ppc_before_deep_stop();
	set_pmcs(NULL, left_in_pmcs);
	mtspr(SPRN_MMCR1, lower_32_bits(mfspr(SPRN_MMCR1)));
	xpmu_ppc_after_state_loss();
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(deep_stop_fops, NULL, deep_stop, "%llx\n");

static int __init poke_init(void)
{
	struct dentry *folder = debugfs_create_dir("xpmu_poke", NULL);

	debugfs_create_file_unsafe("PMCs", 0200, folder, NULL, &pmcs_fops);
	debugfs_create_file_unsafe("MMCR0", 0200, folder, (void *)SPRN_MMCR0, &spr_fops);
	debugfs_create_file_unsafe("MMCR1", 0200, folder, (void *)SPRN_MMCR1, &spr_fops);
	debugfs_create_file_unsafe("MMCR2", 0200, folder, (void *)SPRN_MMCR2, &spr_fops);
	debugfs_create_file_unsafe("SIAR", 0200, folder, (void *)SPRN_SIAR, &spr_fops);
	debugfs_create_file_unsafe("SIER", 0200, folder, (void *)SPRN_SIER, &spr_fops);
	debugfs_create_file_unsafe("deep_stop", 0200, folder, NULL, &deep_stop_fops);
	return 0;
}
late_initcall(poke_init);
