// SPDX-License-Identifier: GPL-2.0
/*
 * Binding to the device tree. The stock driver matches the same nodes, but
 * registers later: it gets those that we decline.
 */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/of.h>
#include <linux/smp.h>
#include <asm/cputype.h>

#include "armv7.h"

struct identity {
	u32 midr;
	u32 counters;
};

int armv7_stand_aside(const struct device_node *node, const char *why)
{
	pr_info("standing aside from %pOF on MIDR 0x%08x: %s\n", node, read_cpuid_id(), why);
	return -ENODEV;
}

static void read_identity(void *data)
{
	struct identity *identity = data;

	identity->midr = read_cpuid_id();
	identity->counters = armv7_probe_counters();
}

/* The node's compatible only says that there is a PMU; the CPUs say which. */
static int identify(struct xpmu *xpmu, struct device_node *node)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, &xpmu->cpus, cpu_online_mask) {
		const struct xpmu_table *table;
		struct identity identity;
		int err;

		err = smp_call_function_single(cpu, read_identity, &identity, true);
		if (err)
			return err;

		table = xpmu_pick_table(ARMV7_BACKEND, "MIDR", identity.midr);
		if (!table)
			return -ENODEV;
		if (xpmu->unit.table &&
		    (xpmu->unit.table != table || xpmu->unit.counters != identity.counters))
			return armv7_stand_aside(node, "its CPUs are not all alike");

		xpmu_unit_init(&xpmu->unit, table);
		xpmu->unit.id = identity.midr;
		xpmu->unit.counters = identity.counters;
		xpmu->ops = table->family->filters ? &armv7_pmuv2_ops : &armv7_pmuv1_ops;
	}
	return xpmu->unit.table ? 0 : armv7_stand_aside(node, "none of its CPUs is online");
}

static int armv7_probe(struct platform_device *pdev)
{
	struct device_node *node = pdev->dev.of_node;
	struct armv7_pmu *pmu;
	int err;

	/* Without SDER.SUNIDEN, such a board's event counters would stay at 0. */
	if (of_property_read_bool(node, "secure-reg-access"))
		return armv7_stand_aside(node, "secure-reg-access is not supported");

	pmu = devm_kzalloc(&pdev->dev, sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	pmu->xpmu.pmu.parent = &pdev->dev;

	err = armv7_find_irqs(pmu, pdev) ?: identify(&pmu->xpmu, node) ?: armv7_request_irqs(pmu);
	if (err)
		return err;

	err = xpmu_register(&pmu->xpmu);
	if (err)
		armv7_free_irqs(pmu);
	return err;
}

/* Every ARMv7 core in the binding, so that a new table needs no line here. */
static const struct of_device_id armv7_nodes[] = {
	{ .compatible = "arm,cortex-a5-pmu" },
	{ .compatible = "arm,cortex-a7-pmu" },
	{ .compatible = "arm,cortex-a8-pmu" },
	{ .compatible = "arm,cortex-a9-pmu" },
	{ .compatible = "arm,cortex-a12-pmu" },
	{ .compatible = "arm,cortex-a15-pmu" },
	{ .compatible = "arm,cortex-a17-pmu" },
	{ .compatible = "qcom,krait-pmu" },
	{ .compatible = "qcom,scorpion-pmu" },
	{ .compatible = "qcom,scorpion-mp-pmu" },
	{ }
};

static struct platform_driver armv7_driver = {
	.probe = armv7_probe,
	.driver = {
		.name = "xpmu-armv7",
		.of_match_table = armv7_nodes,
		.suppress_bind_attrs = true,
	},
};

static bool __init have_node(void)
{
	struct device_node *node;

	for_each_matching_node(node, armv7_nodes) {
		if (of_device_is_available(node)) {
			of_node_put(node);
			return true;
		}
	}
	return false;
}

static int __init armv7_init(void)
{
	if (!xpmu_enabled())
		return 0;

	if (!have_node())
		pr_info("standing aside on MIDR 0x%08x: the device tree has no ARMv7 PMU node\n",
			read_cpuid_id());
	return platform_driver_register(&armv7_driver);
}

/* Before the stock driver. On some SoCs (AM335x) the device itself comes much later. */
subsys_initcall_sync(armv7_init);
