// SPDX-License-Identifier: GPL-2.0
/* Overflow interrupts: one PPI for all CPUs, or an SPI for each. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/of.h>
#include <asm/irq_regs.h>

#include "armv7.h"

/* What the handler gets on one CPU. With a PPI, @irq is unused. */
struct armv7_line {
	struct xpmu *xpmu;
	int irq;
};

static irqreturn_t armv7_interrupt(int irq, void *data)
{
	struct armv7_line *line = data;

	if (!xpmu_overflow(line->xpmu, get_irq_regs()))
		return IRQ_NONE;

	/* A uniprocessor cannot interrupt itself, and perf's wake-ups would wait for a tick. */
	if (!arch_irq_work_has_interrupt())
		irq_work_run();
	return IRQ_HANDLED;
}

/* The CPU of the node's @index'th interrupt; negative if this kernel has no such CPU. */
static int cpu_of_irq(struct device_node *node, int index)
{
	struct device_node *cpu_node __free(device_node) =
		of_parse_phandle(node, "interrupt-affinity", index);

	if (cpu_node)
		return of_cpu_node_to_id(cpu_node);
	return index < nr_cpu_ids && cpu_possible(index) ? index : -ENODEV;
}

static bool route(int irq, unsigned int cpu)
{
	return num_possible_cpus() == 1 || !irq_force_affinity(irq, cpumask_of(cpu));
}

static int find_spis(struct armv7_pmu *pmu, struct platform_device *pdev, int nr_irqs)
{
	struct device_node *node = pdev->dev.of_node;
	int nr_affine = of_count_phandle_with_args(node, "interrupt-affinity", NULL);

	if (nr_affine != -ENOENT && nr_affine != nr_irqs)
		return armv7_stand_aside(node, "interrupt-affinity does not match its interrupts");

	for (int i = 0; i < nr_irqs; i++) {
		int irq = platform_get_irq(pdev, i), cpu = cpu_of_irq(node, i);

		if (irq < 0)
			return irq;
		if (irq_is_percpu_devid(irq))
			return armv7_stand_aside(node, "a PPI is among several interrupts");
		if (cpu < 0)
			continue;
		if (cpumask_test_and_set_cpu(cpu, &pmu->xpmu.cpus))
			return armv7_stand_aside(node, "a CPU has two interrupts");
		/* No other CPU could clear it. */
		if (cpu_online(cpu) && !route(irq, cpu))
			return armv7_stand_aside(node, "an interrupt cannot be routed to its CPU");
		per_cpu_ptr(pmu->line, cpu)->irq = irq;
	}

	if (nr_affine == -ENOENT && !cpumask_equal(&pmu->xpmu.cpus, cpu_possible_mask))
		return armv7_stand_aside(node, "it has fewer interrupts than there are CPUs");
	return 0;
}

/* Find the interrupts, and with them the CPUs that the node is about. */
int armv7_find_irqs(struct armv7_pmu *pmu, struct platform_device *pdev)
{
	int nr_irqs = platform_irq_count(pdev), irq;

	if (nr_irqs < 0)
		return nr_irqs;
	if (!nr_irqs)
		return armv7_stand_aside(pdev->dev.of_node, "it has no usable interrupt");

	pmu->line = devm_alloc_percpu(&pdev->dev, struct armv7_line);
	if (!pmu->line)
		return -ENOMEM;

	irq = platform_get_irq(pdev, 0);
	if (irq < 0)
		return irq;
	if (nr_irqs > 1 || !irq_is_percpu_devid(irq))
		return find_spis(pmu, pdev, nr_irqs);

	pmu->private_irq = irq;
	irq_get_percpu_devid_partition(irq, &pmu->xpmu.cpus);
	cpumask_and(&pmu->xpmu.cpus, &pmu->xpmu.cpus, cpu_possible_mask);
	return 0;
}

static void free_spis(struct armv7_pmu *pmu, unsigned int below_cpu)
{
	unsigned int cpu;

	for_each_cpu(cpu, &pmu->xpmu.cpus) {
		struct armv7_line *line = per_cpu_ptr(pmu->line, cpu);

		if (cpu < below_cpu)
			free_irq(line->irq, line);
	}
}

int armv7_request_irqs(struct armv7_pmu *pmu)
{
	unsigned long flags = IRQF_PERCPU | IRQF_NOBALANCING | IRQF_NO_THREAD | IRQF_NO_AUTOEN;
	unsigned int cpu;

	for_each_cpu(cpu, &pmu->xpmu.cpus)
		per_cpu_ptr(pmu->line, cpu)->xpmu = &pmu->xpmu;

	if (pmu->private_irq)
		return request_percpu_irq(pmu->private_irq, armv7_interrupt, "xpmu", pmu->line);

	for_each_cpu(cpu, &pmu->xpmu.cpus) {
		struct armv7_line *line = per_cpu_ptr(pmu->line, cpu);
		int err = request_irq(line->irq, armv7_interrupt, flags, "xpmu", line);

		if (err) {
			free_spis(pmu, cpu);
			return err;
		}
	}
	return 0;
}

void armv7_free_irqs(struct armv7_pmu *pmu)
{
	if (pmu->private_irq)
		free_percpu_irq(pmu->private_irq, pmu->line);
	else
		free_spis(pmu, nr_cpu_ids);
}

void armv7_enable_irq(struct xpmu *xpmu, unsigned int cpu)
{
	struct armv7_pmu *pmu = container_of(xpmu, struct armv7_pmu, xpmu);
	int irq = per_cpu_ptr(pmu->line, cpu)->irq;

	if (pmu->private_irq) {
		enable_percpu_irq(pmu->private_irq, IRQ_TYPE_NONE);
		return;
	}

	/* A CPU that boots late is only now known to the interrupt controller. */
	if (!route(irq, cpu))
		pr_warn_once("cannot route interrupt %d to CPU %u\n", irq, cpu);
	enable_irq(irq);
}

void armv7_disable_irq(struct xpmu *xpmu, unsigned int cpu)
{
	struct armv7_pmu *pmu = container_of(xpmu, struct armv7_pmu, xpmu);

	if (pmu->private_irq)
		disable_percpu_irq(pmu->private_irq);
	else
		disable_irq_nosync(per_cpu_ptr(pmu->line, cpu)->irq);
}
