/* SPDX-License-Identifier: GPL-2.0 */
/* Between the files of the ARMv7 backend. */
#ifndef XPMU_ARMV7_H
#define XPMU_ARMV7_H

#include <linux/platform_device.h>

#include "core/backend.h"
#include "family.h"

/**
 * struct armv7_pmu - one device tree node
 * @xpmu: the core's side
 * @line: each CPU's overflow interrupt
 * @private_irq: that interrupt if all CPUs have it under one number (a PPI), or 0
 */
struct armv7_pmu {
	struct xpmu xpmu;
	struct armv7_line __percpu *line;
	int private_irq;
};

/* counters.c */
extern const struct xpmu_ops armv7_pmuv1_ops;
extern const struct xpmu_ops armv7_pmuv2_ops;

/* The counters that this CPU lets us use. */
u32 armv7_probe_counters(void);

/* probe.c: log why a node is left to the stock driver, and return -ENODEV. */
int armv7_stand_aside(const struct device_node *node, const char *why);

/* irq.c */
int armv7_find_irqs(struct armv7_pmu *pmu, struct platform_device *pdev);
int armv7_request_irqs(struct armv7_pmu *pmu);
void armv7_free_irqs(struct armv7_pmu *pmu);
void armv7_enable_irq(struct xpmu *xpmu, unsigned int cpu);
void armv7_disable_irq(struct xpmu *xpmu, unsigned int cpu);

#endif /* XPMU_ARMV7_H */
