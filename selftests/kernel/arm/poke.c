// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_poke in debugfs has a file for each register that the tests write behind the
 * driver's back, as firmware and other tools do. Each goes to the writer's CPU.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/irqflags.h>
#include <asm/barrier.h>

#include "identity.h"

#define MCR(where, value)	({ asm volatile("mcr p15, 0, %0, " where : : "r" ((u32)(value))); })

enum { PMNC, PMCR, PMCNTENSET, PMCNTENCLR, PMINTENCLR, PMEVTYPER0, SDER };

static const char *const names[] = {
	"PMNC", "PMCR", "PMCNTENSET", "PMCNTENCLR", "PMINTENCLR", "PMEVTYPER0", "SDER",
};

static int poke(void *which, u64 value)
{
	guard(irqsave)();
	switch ((unsigned long)which) {
	case PMNC:
		MCR("c15, c12, 0", value);
		break;
	case PMCR:
		MCR("c9, c12, 0", value);
		break;
	case PMCNTENSET:
		MCR("c9, c12, 1", value);
		break;
	case PMCNTENCLR:
		MCR("c9, c12, 2", value);
		break;
	case PMINTENCLR:
		MCR("c9, c14, 2", value);
		break;
	case PMEVTYPER0:
		MCR("c9, c12, 5", 0);
		isb();
		MCR("c9, c13, 1", value);
		break;
	case SDER:
		MCR("c1, c1, 1", value);
		break;
	}
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(poke_fops, NULL, poke, "%llx\n");

/* An ARM11's control register also holds its events, which a reset of the counters keeps. */
static int reset_arm11(void *unused, u64 bits)
{
	u32 control;

	guard(irqsave)();
	asm volatile("mrc p15, 0, %0, c15, c12, 0" : "=r" (control));
	MCR("c15, c12, 0", (control & 0x0ffff071) | bits);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(reset_fops, NULL, reset_arm11, "%llx\n");

/* xpmu_sder=N sets SDER as a boot loader might, before any driver starts. */
static int __init set_sder(char *text)
{
	u64 value;

	return kstrtou64(text, 0, &value) ?: poke((void *)SDER, value);
}
early_param("xpmu_sder", set_sder);

static int __init poke_init(void)
{
	struct dentry *folder = debugfs_create_dir("xpmu_poke", NULL);

	if (is_arm11()) {
		debugfs_create_file_unsafe(names[PMNC], 0200, folder, (void *)PMNC, &poke_fops);
		debugfs_create_file_unsafe("PMNC_SET", 0200, folder, NULL, &reset_fops);
		return 0;
	}

	for (unsigned long i = PMCR; i < ARRAY_SIZE(names); i++)
		debugfs_create_file_unsafe(names[i], 0200, folder, (void *)i, &poke_fops);
	return 0;
}
late_initcall(poke_init);
