// SPDX-License-Identifier: GPL-2.0
/* Choosing the table for a CPU. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/cleanup.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "core/backend.h"
#include "core/diag/model/check.h"

static char *forced_cpu;
module_param_named(cpu, forced_cpu, charp, 0444);
MODULE_PARM_DESC(cpu, "use this table, whatever the CPU says it is");

/* Where a CPU has several PMUs, a table's name forces only the backend that the table is for. */
static bool is_forced(const char *backend)
{
	const struct xpmu_table *table;

	if (!forced_cpu || !IS_ENABLED(CONFIG_XPMU_SEVERAL_BACKENDS))
		return forced_cpu;

	table = xpmu_table_by_name(forced_cpu);
	return !table || xpmu_table_is_for(table, backend);
}

static const struct xpmu_table *forced_table(const char *backend)
{
	const struct xpmu_table *table = xpmu_table_by_name(forced_cpu);
	struct xpmu_reason names;

	if (table && xpmu_table_is_for(table, backend))
		return table;

	xpmu_reason_clear(&names);
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		if (xpmu_table_is_for(link->table, backend))
			xpmu_say(&names, " %s", link->name);
	pr_err("xpmu.cpu=%s is not one of:%s\n", forced_cpu, names.text);
	return NULL;
}

static void report_fault(struct xpmu_check *check, const char *fault)
{
	pr_err("%s\n", fault);
}

static bool is_sound(const struct xpmu_table *table)
{
	struct xpmu_check *check __free(kfree) = kmalloc(sizeof(*check), GFP_KERNEL);

	if (!check) {
		pr_err("standing aside: no memory to check the %s table\n", xpmu_table_name(table));
		return false;
	}

	check->table = table;
	check->report = report_fault;
	if (xpmu_check_for_kernel(check))
		return true;

	pr_err("standing aside: the %s table is faulty\n", xpmu_table_name(table));
	return false;
}

bool xpmu_identify(struct xpmu_caps *caps, const char *backend, const char *id_name, u32 id,
		   u32 core_type)
{
	const struct xpmu_table *table = is_forced(backend) ?
		forced_table(backend) : xpmu_table_by_id(backend, id, core_type);

	if (!table) {
		pr_info("standing aside: no table for %s 0x%08x\n", id_name, id);
		return false;
	}

	/* A backend may ask for each of its CPUs in turn, and one check is enough. */
	if (IS_ENABLED(CONFIG_XPMU_DIAG) && table != caps->table && !is_sound(table))
		return false;

	xpmu_caps_init(caps, table);
	caps->id = id;
	return true;
}
