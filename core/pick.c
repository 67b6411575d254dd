// SPDX-License-Identifier: GPL-2.0
/* Choosing a table. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/cleanup.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "backend.h"
#include "check.h"
#include "keep.h"

static char *forced_cpu;
module_param_named(cpu, forced_cpu, charp, 0444);
MODULE_PARM_DESC(cpu, "use this table, whatever the CPU says it is");

/* A device can be probed while the kernel finishes booting. */
static DEFINE_MUTEX(tables_lock);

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
	/* A backend asks once for each CPU. */
	static const struct xpmu_table *last_sound;

	if (last_sound == table)
		return true;

	struct xpmu_check *check __free(kfree) = kmalloc(sizeof(*check), GFP_KERNEL);

	if (!check) {
		pr_err("standing aside: no memory to check the %s table\n", xpmu_table_name(table));
		return false;
	}

	check->table = table;
	check->report = report_fault;
	if (!xpmu_check_table(check)) {
		pr_err("standing aside: the %s table is faulty\n", xpmu_table_name(table));
		return false;
	}
	last_sound = table;
	return true;
}

static const struct xpmu_table *keep(const struct xpmu_table *table)
{
	const struct xpmu_table *kept = table ? xpmu_keep_table(table) : NULL;

	if (table && !kept)
		pr_err("the %s table has a family or a detail that cannot be kept past boot\n",
		       xpmu_table_name(table));
	return kept;
}

const struct xpmu_table *xpmu_pick_table(const char *backend, const char *id_name, u32 id)
{
	const struct xpmu_table *table;

	guard(mutex)(&tables_lock);
	table = forced_cpu ? forced_table(backend) : xpmu_table_by_id(backend, id);
	if (!table)
		pr_info("standing aside: no table for %s 0x%08x\n", id_name, id);
	return table && is_sound(table) ? keep(table) : NULL;
}

bool xpmu_identify(struct xpmu_unit *unit, const char *backend, const char *id_name, u32 id)
{
	const struct xpmu_table *table = xpmu_pick_table(backend, id_name, id);

	if (table) {
		xpmu_unit_init(unit, table);
		unit->id = id;
	}
	return table;
}

const struct xpmu_table *xpmu_keep_table_by_id(const char *backend, u32 id)
{
	guard(mutex)(&tables_lock);
	return keep(xpmu_table_by_id(backend, id));
}

const struct xpmu_table *xpmu_keep_table_by_name(const char *name)
{
	guard(mutex)(&tables_lock);
	return keep(xpmu_table_by_name(name));
}

static int __init drop_other_tables(void)
{
	/* Its device may be yet to come. */
	if (forced_cpu && xpmu_enabled())
		xpmu_keep_table_by_name(forced_cpu);

	guard(mutex)(&tables_lock);
	xpmu_drop_init_tables();
	return 0;
}
late_initcall_sync(drop_other_tables);
