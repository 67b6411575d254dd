// SPDX-License-Identifier: GPL-2.0
/* Overflow interrupts: a PPI, an SPI for each CPU, one SPI for all, or none. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/of.h>
#include <asm/irq_regs.h>

#include "driver.h"

/**
 * struct arm_line - what the handler gets on one CPU
 * @pmu: its node
 * @irq: its own SPI, or 0
 * @question: makes this CPU check whether its PMU has raised the shared line
 */
struct arm_line {
	struct arm_node *pmu;
	int irq;
	struct irq_work question;
};

static irqreturn_t own_interrupt(int irq, void *data)
{
	struct arm_line *line = data;

	if (!xpmu_overflow(&line->pmu->xpmu, get_irq_regs()))
		return IRQ_NONE;

	/* A uniprocessor cannot interrupt itself, and perf's wake-ups would wait for a tick. */
	if (!arch_irq_work_has_interrupt())
		irq_work_run();
	return IRQ_HANDLED;
}

static void count_answer(struct arm_node *pmu)
{
	if (atomic_dec_and_test(&pmu->asking))
		enable_irq(pmu->irq);
}

static void answer(struct irq_work *question)
{
	struct arm_node *pmu = container_of(question, struct arm_line, question)->pmu;

	/* A CPU that is going offline runs this outside any interrupt, and has no events. */
	if (get_irq_regs() && xpmu_overflow(&pmu->xpmu, get_irq_regs()))
		WRITE_ONCE(pmu->claimed, true);
	count_answer(pmu);
}

/* Only a CPU itself can see and clear its overflow, so the line is masked while all are asked. */
static irqreturn_t shared_interrupt(int irq, void *data)
{
	struct arm_node *pmu = data;
	bool claimed = READ_ONCE(pmu->claimed);
	unsigned int cpu;

	if (xpmu_overflow(&pmu->xpmu, get_irq_regs()))
		return IRQ_HANDLED;

	disable_irq_nosync(irq);
	WRITE_ONCE(pmu->claimed, false);
	atomic_set(&pmu->asking, 1);
	for_each_cpu_and(cpu, &pmu->listening, cpu_online_mask) {
		if (cpu == smp_processor_id())
			continue;
		atomic_inc(&pmu->asking);
		if (!irq_work_queue_on(&per_cpu_ptr(pmu->line, cpu)->question, cpu))
			atomic_dec(&pmu->asking);
	}
	count_answer(pmu);

	/*
	 * The answers come after this returns, so report those of the last round. The kernel
	 * can then still shut off a line that nobody claims.
	 */
	return IRQ_RETVAL(claimed);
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

static int decline(const char **why, const char *text)
{
	*why = text;
	return -ENODEV;
}

static int find_own_lines(struct arm_node *pmu, struct platform_device *pdev, int nr_irqs,
			  const char **why)
{
	struct device_node *node = pdev->dev.of_node;
	int nr_affine = of_count_phandle_with_args(node, "interrupt-affinity", NULL);
	struct xpmu *xpmu = &pmu->xpmu;

	if (nr_affine != -ENOENT && nr_affine != nr_irqs)
		return decline(why, "interrupt-affinity does not match its interrupts");

	for (int i = 0; i < nr_irqs; i++) {
		int irq = platform_get_irq(pdev, i), cpu = cpu_of_irq(node, i);

		if (irq < 0)
			return irq;
		if (irq_is_percpu_devid(irq))
			return decline(why, "a PPI is among several interrupts");
		if (cpu < 0)
			continue;
		if (cpumask_test_and_set_cpu(cpu, &xpmu->cpus))
			return decline(why, "a CPU has two interrupts");
		per_cpu_ptr(pmu->line, cpu)->irq = irq;
	}

	/* Unless it names its CPUs, a node is about them all. */
	if (nr_affine == -ENOENT && cpumask_andnot(&xpmu->polled, cpu_possible_mask, &xpmu->cpus)) {
		pr_info("%pOF has no interrupt for CPU %*pbl; a timer takes its place\n", node,
			cpumask_pr_args(&xpmu->polled));
		cpumask_copy(&xpmu->cpus, cpu_possible_mask);
	}
	return 0;
}

int arm_find_irqs(struct arm_node *pmu, struct platform_device *pdev, const char **why)
{
	int nr_irqs = platform_irq_count(pdev);
	unsigned int cpu;

	if (nr_irqs < 0)
		return nr_irqs;

	pmu->line = devm_alloc_percpu(&pdev->dev, struct arm_line);
	if (!pmu->line)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		per_cpu_ptr(pmu->line, cpu)->pmu = pmu;
		per_cpu_ptr(pmu->line, cpu)->question = IRQ_WORK_INIT_HARD(answer);
	}

	pmu->irq = nr_irqs == 1 ? platform_get_irq(pdev, 0) : 0;
	if (pmu->irq < 0)
		return pmu->irq;

	if (pmu->irq && irq_is_percpu_devid(pmu->irq)) {
		pmu->wiring = ARM_PRIVATE;
		irq_get_percpu_devid_partition(pmu->irq, &pmu->xpmu.cpus);
		cpumask_and(&pmu->xpmu.cpus, &pmu->xpmu.cpus, cpu_possible_mask);
	} else if (pmu->irq && num_possible_cpus() > 1 &&
		   !of_property_present(pdev->dev.of_node, "interrupt-affinity")) {
		pmu->wiring = ARM_SHARED;
		cpumask_copy(&pmu->xpmu.cpus, cpu_possible_mask);
	} else {
		return find_own_lines(pmu, pdev, nr_irqs, why);
	}
	return 0;
}

static void poll_instead(struct arm_node *pmu, const struct cpumask *cpus, int irq, int err)
{
	pr_warn("cannot have interrupt %d for CPU %*pbl (%pe); a timer takes its place\n", irq,
		cpumask_pr_args(cpus), ERR_PTR(err));
	cpumask_or(&pmu->xpmu.polled, &pmu->xpmu.polled, cpus);
}

static void request_own_line(struct arm_node *pmu, unsigned int cpu)
{
	unsigned long flags = IRQF_PERCPU | IRQF_NOBALANCING | IRQF_NO_THREAD | IRQF_NO_AUTOEN;
	struct arm_line *line = per_cpu_ptr(pmu->line, cpu);
	int err = request_irq(line->irq, own_interrupt, flags, "xpmu", line);

	/* Only this CPU can clear the interrupt, so it must not go to another. */
	if (!err && cpu_online(cpu) && !route(line->irq, cpu)) {
		free_irq(line->irq, line);
		err = -ENXIO;
	}
	if (err) {
		poll_instead(pmu, cpumask_of(cpu), line->irq, err);
		line->irq = 0;
	}
}

/* A request can fail because the device tree has a wrong number, which is another driver's. */
void arm_request_irqs(struct arm_node *pmu)
{
	unsigned int cpu;
	int err = 0;

	if (pmu->wiring == ARM_PRIVATE)
		err = request_percpu_irq(pmu->irq, own_interrupt, "xpmu", pmu->line);
	else if (pmu->wiring == ARM_SHARED)
		err = request_irq(pmu->irq, shared_interrupt, IRQF_NO_THREAD | IRQF_NO_AUTOEN,
				  "xpmu", pmu);
	if (err) {
		poll_instead(pmu, &pmu->xpmu.cpus, pmu->irq, err);
		pmu->wiring = ARM_OWN_LINES;
	}

	for_each_cpu(cpu, &pmu->xpmu.cpus)
		if (per_cpu_ptr(pmu->line, cpu)->irq)
			request_own_line(pmu, cpu);
}

void arm_free_irqs(struct arm_node *pmu)
{
	unsigned int cpu;

	if (pmu->wiring == ARM_PRIVATE)
		free_percpu_irq(pmu->irq, pmu->line);
	else if (pmu->wiring == ARM_SHARED)
		free_irq(pmu->irq, pmu);

	for_each_cpu(cpu, &pmu->xpmu.cpus) {
		struct arm_line *line = per_cpu_ptr(pmu->line, cpu);

		if (line->irq)
			free_irq(line->irq, line);
	}
}

/*
 * Enable the shared line only when every online CPU has reset its PMU. Before that, a CPU could
 * assert the line with no handler to clear its overflow.
 */
static void join_shared_line(struct arm_node *pmu, unsigned int cpu)
{
	cpumask_set_cpu(cpu, &pmu->listening);
	if (!pmu->unmasked && cpumask_subset(cpu_online_mask, &pmu->listening)) {
		pmu->unmasked = true;
		enable_irq(pmu->irq);
	}
}

void arm_enable_irq(struct xpmu *xpmu, unsigned int cpu)
{
	struct arm_node *pmu = container_of(xpmu, struct arm_node, xpmu);
	int irq = per_cpu_ptr(pmu->line, cpu)->irq;

	if (pmu->wiring == ARM_PRIVATE) {
		enable_percpu_irq(pmu->irq, IRQ_TYPE_NONE);
	} else if (pmu->wiring == ARM_SHARED) {
		join_shared_line(pmu, cpu);
	} else if (irq) {
		/* A CPU that boots late is only now known to the interrupt controller. */
		if (!route(irq, cpu))
			pr_warn_once("cannot route interrupt %d to CPU %u\n", irq, cpu);
		enable_irq(irq);
	}
}

void arm_disable_irq(struct xpmu *xpmu, unsigned int cpu)
{
	struct arm_node *pmu = container_of(xpmu, struct arm_node, xpmu);
	int irq = per_cpu_ptr(pmu->line, cpu)->irq;

	if (pmu->wiring == ARM_PRIVATE)
		disable_percpu_irq(pmu->irq);
	else if (pmu->wiring == ARM_SHARED)
		cpumask_clear_cpu(cpu, &pmu->listening);
	else if (irq)
		disable_irq_nosync(irq);
}
