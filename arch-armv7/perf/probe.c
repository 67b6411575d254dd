// SPDX-License-Identifier: GPL-2.0
/*
 * Binding to the device tree. The stock drivers match the same nodes, but
 * register later: they get those that we decline.
 */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/bitfield.h>
#include <linux/of.h>
#include <linux/smp.h>
#include <asm/cputype.h>

#include "arch-armv7/v6/model/armv6.h"
#include "arch-armv7/v7/model/armv7.h"
#include "counters.h"
#include "driver.h"
#include "regs.h"

/* In ID_DFR0. Older cores have a PMUv1, and say 0. */
#define PERFMON_MODEL	GENMASK(27, 24)
#define PMUV2		2
#define NOT_ARMS	0xf

/* SDER.SUNIDEN lets user space be counted, but not the kernel, where the self-test runs. */
static void keep_suniden_set(struct xpmu *xpmu)
{
	WRITE_ONCE(xpmu->caps.features, xpmu->caps.features | ARMV7_SECURE_USER);
	xpmu->maybe_user_only = ARMV7_EVENT_COUNTERS;
}

/* The boot loader or a module may have set SDER.SUNIDEN, with no secure-reg-access property. */
static void look_for_suniden(struct xpmu *xpmu)
{
	u32 sder;

	if (armv7_read_sder(&sder) && sder & SDER_SUNIDEN)
		keep_suniden_set(xpmu);
}

#define ARM_OPS(version)			\
	.reset		= version##_reset,	\
	.pause		= version##_pause,	\
	.resume		= version##_resume,	\
	.read		= version##_read,	\
	.ack		= version##_ack,	\
	.overflowed	= version##_overflowed,	\
	.cpu_up		= arm_enable_irq,	\
	.cpu_down	= arm_disable_irq

#define ARMV7_OPS				\
	ARM_OPS(armv7),				\
	.increment	= armv7_increment,	\
	.find_user_only	= look_for_suniden

static const struct xpmu_ops arm11_ops = { ARM_OPS(armv6), .program = armv6_program };
static const struct xpmu_ops pmuv1_ops = { ARMV7_OPS, .program = armv7_program_pmuv1 };
static const struct xpmu_ops pmuv2_ops = { ARMV7_OPS, .program = armv7_program };

struct identity {
	bool is_arm11;
	bool has_filters;
	u32 midr;
	u32 counters;
};

static int stand_aside(const struct device_node *node, const char *why)
{
	pr_info("standing aside from %pOF on MIDR 0x%08x: %s\n", node, read_cpuid_id(), why);
	return -ENODEV;
}

/* Go by the MIDR, because an ARM1176's feature registers can look like those of ARMv7. */
static bool is_arm11(void)
{
	return (read_cpuid_part() & 0xff00f000) == 0x4100b000;
}

static void read_identity(void *data)
{
	struct identity *identity = data;
	u32 model;

	*identity = (struct identity){ is_arm11(), .midr = read_cpuid_id() };
	if (identity->is_arm11 || !IS_ENABLED(CONFIG_XPMU_ARMV7)) {
		identity->counters = ARMV6_COUNTERS;
		return;
	}

	model = FIELD_GET(PERFMON_MODEL, read_cpuid_ext(CPUID_EXT_DFR0));
	identity->has_filters = model >= PMUV2 && model != NOT_ARMS;
	identity->counters = armv7_probe_counters();
}

/* A family that is not enabled has no tables, so this is never asked about one of its CPUs. */
static const struct xpmu_ops *ops_for(const struct identity *identity)
{
	if (IS_ENABLED(CONFIG_XPMU_ARMV6) && identity->is_arm11)
		return &arm11_ops;
	if (IS_ENABLED(CONFIG_XPMU_ARMV7))
		return identity->has_filters ? &pmuv2_ops : &pmuv1_ops;
	return NULL;
}

static int find_caps(struct xpmu_caps *caps, struct device_node *node,
		     const struct identity *identity)
{
	const char *backend = identity->is_arm11 ? ARMV6_BACKEND : ARMV7_BACKEND;

	if (!xpmu_identify(caps, backend, "MIDR", identity->midr, 0)) {
		if (IS_ENABLED(CONFIG_XPMU_ARMV7) && !identity->is_arm11 &&
		    !xpmu_table_by_id(backend, identity->midr, 0))
			pr_info("xpmu.cpu=armv7 would count the events that all ARMv7 cores have\n");
		return -ENODEV;
	}

	if (caps->table->family->filters && !identity->has_filters) {
		const struct xpmu_table *unfiltered = xpmu_table_by_name("armv7-pmuv1");

		if (strcmp(caps->table->name, "armv7") || !unfiltered)
			return stand_aside(node,
					   "the table has privilege filters, and this core has none");
		xpmu_caps_init(caps, unfiltered);
		caps->id = identity->midr;
	}

	caps->counters = identity->counters;
	return 0;
}

/* The node's compatible only says that there is a PMU; the CPUs say which. */
static int identify(struct xpmu *xpmu, struct device_node *node)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, &xpmu->cpus, cpu_online_mask) {
		const struct xpmu_table *table = xpmu->caps.table;
		unsigned long counters = xpmu->caps.counters;
		struct identity identity;
		int err;

		err = smp_call_function_single(cpu, read_identity, &identity, true);
		if (err)
			return err;

		err = find_caps(&xpmu->caps, node, &identity);
		if (err)
			return err;
		if (table && (table != xpmu->caps.table || counters != identity.counters))
			return stand_aside(node, "its CPUs are not all alike");

		xpmu->ops = ops_for(&identity);
	}
	return xpmu->ops ? 0 : stand_aside(node, "none of its CPUs is online");
}

static void apply_secure_reg_access(struct xpmu *xpmu, struct device_node *node)
{
	u32 sder;

	if (!of_property_read_bool(node, "secure-reg-access"))
		return;

	if (IS_ENABLED(CONFIG_XPMU_ARMV7) && xpmu->ops->find_user_only && armv7_read_sder(&sder))
		keep_suniden_set(xpmu);
	else
		pr_warn("%pOF: ignoring secure-reg-access: this is no secure ARMv7 kernel\n", node);
}

static int arm_probe(struct platform_device *pdev)
{
	struct device_node *node = pdev->dev.of_node;
	const char *why = NULL;
	struct arm_node *pmu;
	int err;

	pmu = devm_kzalloc(&pdev->dev, sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	pmu->xpmu.pmu.parent = &pdev->dev;

	err = arm_find_irqs(pmu, pdev, &why);
	if (err)
		return why ? stand_aside(node, why) : err;

	err = identify(&pmu->xpmu, node);
	if (err)
		return err;

	arm_request_irqs(pmu);
	apply_secure_reg_access(&pmu->xpmu, node);
	err = xpmu_register(&pmu->xpmu);
	if (err)
		arm_free_irqs(pmu);
	return err;
}

/* Every such core in the binding, so that a new table needs no line here. */
static const struct of_device_id arm_nodes[] = {
	{ .compatible = "arm,arm1136-pmu" },
	{ .compatible = "arm,arm1176-pmu" },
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

static struct platform_driver arm_driver = {
	.probe = arm_probe,
	.driver = {
		.name = "xpmu-arm",
		.of_match_table = arm_nodes,
		.suppress_bind_attrs = true,
	},
};

static int __init count_nodes(void)
{
	struct device_node *node;
	int nr = 0;

	for_each_matching_node(node, arm_nodes)
		nr += of_device_is_available(node);
	return nr;
}

static int __init arm_init(void)
{
	int err;

	if (!xpmu_enabled())
		return 0;

	if (!count_nodes())
		pr_info("standing aside on MIDR 0x%08x: the device tree has no ARM11 or ARMv7 PMU node\n",
			read_cpuid_id());

	err = platform_driver_register(&arm_driver);
	if (err)
		pr_err("standing aside: cannot register the driver (%pe)\n", ERR_PTR(err));
	return err;
}

/* This runs before the stock drivers register. The device may come later, as on the AM335x. */
subsys_initcall_sync(arm_init);
