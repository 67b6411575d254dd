// SPDX-License-Identifier: GPL-2.0
/* xpmu_footprint in debugfs: the memory that the drivers allocate, which no object file shows. */
#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "core/perf/state.h"

#ifdef CONFIG_ARM_PMU
#include <linux/perf/arm_pmu.h>
#define STOCK_PER_CPU	sizeof(struct pmu_hw_events)
#else
#define STOCK_PER_CPU	((size_t)0)
#endif

static int footprint_show(struct seq_file *seq, void *unused)
{
	seq_printf(seq, "xpmu_per_cpu=%zu\nstock_per_cpu=%zu\n", sizeof(struct xpmu_cpu),
		   STOCK_PER_CPU);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(footprint);

static int __init footprint_init(void)
{
	debugfs_create_file("xpmu_footprint", 0400, NULL, NULL, &footprint_fops);
	return 0;
}
late_initcall(footprint_init);
