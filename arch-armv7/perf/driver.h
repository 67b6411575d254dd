/* SPDX-License-Identifier: GPL-2.0 */
/* Between the files that bind an ARMv6 or ARMv7 PMU. */
#ifndef XPMU_ARM_DRIVER_H
#define XPMU_ARM_DRIVER_H

#include <linux/platform_device.h>

#include "core/backend.h"

/**
 * enum arm_wiring - how overflows reach the CPUs
 * @ARM_OWN_LINES: an SPI for each CPU; those that have none are polled
 * @ARM_PRIVATE: one number, but a line for each CPU (a PPI)
 * @ARM_SHARED: one line, which any CPU's PMU can raise
 */
enum arm_wiring {
	ARM_OWN_LINES,
	ARM_PRIVATE,
	ARM_SHARED,
};

/**
 * struct arm_node - one PMU node of the device tree
 * @xpmu: the core's side
 * @wiring: its interrupts
 * @irq: the PPI or the shared line; unused with ARM_OWN_LINES
 * @line: each CPU's part
 * @listening: with a shared line, the CPUs that have reset their PMU and can check it
 * @asking: how many CPUs have yet to check their PMU, while the shared line is masked
 * @claimed: one of those CPUs found an overflow
 * @unmasked: the line is in use
 */
struct arm_node {
	struct xpmu xpmu;
	enum arm_wiring wiring;
	int irq;
	struct arm_line __percpu *line;
	cpumask_t listening;
	atomic_t asking;
	bool claimed;
	bool unmasked;
};

/* irq.c: find a node's interrupts and CPUs. If they make no sense, it sets *@why and fails. */
int arm_find_irqs(struct arm_node *pmu, struct platform_device *pdev, const char **why);
void arm_request_irqs(struct arm_node *pmu);
void arm_free_irqs(struct arm_node *pmu);
void arm_enable_irq(struct xpmu *xpmu, unsigned int cpu);
void arm_disable_irq(struct xpmu *xpmu, unsigned int cpu);

/* v7/perf/secure.c: false if this kernel cannot reach SDER, as only the secure state can. */
bool armv7_read_sder(u32 *sder);

#endif /* XPMU_ARM_DRIVER_H */
