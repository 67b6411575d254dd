// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu.null=1: a PMU that has as many slots as the real one has counters, and does
 * nothing else. What an operation costs on it is perf's part, which no driver can save.
 */
#include <linux/moduleparam.h>

#include "core/state.h"

static bool null;
module_param(null, bool, 0444);
MODULE_PARM_DESC(null, "1 accepts events and counts nothing, as a floor for benchmarks");

static DEFINE_PER_CPU(unsigned int, free_slots);

static int null_event_init(struct perf_event *event)
{
	u32 type = event->attr.type;

	if (type != PERF_TYPE_HARDWARE && type != PERF_TYPE_HW_CACHE && type != PERF_TYPE_RAW &&
	    type != event->pmu->type)
		return -ENOENT;

	if (event->group_leader != event &&
	    event->group_leader->nr_siblings + 2 > hweight32(to_xpmu(event->pmu)->unit.counters))
		return -EINVAL;
	return 0;
}

static int null_add(struct perf_event *event, int flags)
{
	if (!__this_cpu_read(free_slots))
		return -EAGAIN;

	__this_cpu_dec(free_slots);
	return 0;
}

static void null_del(struct perf_event *event, int flags)
{
	__this_cpu_inc(free_slots);
}

static void null_start_or_stop(struct perf_event *event, int flags)
{
}

static void null_read(struct perf_event *event)
{
}

void xpmu_null_setup(struct xpmu *xpmu)
{
	unsigned int cpu;

	if (!null)
		return;

	for_each_cpu(cpu, &xpmu->cpus)
		per_cpu(free_slots, cpu) = hweight32(xpmu->unit.counters);

	xpmu->pmu = (struct pmu){
		.parent		= xpmu->pmu.parent,
		.attr_groups	= xpmu->pmu.attr_groups,
		.capabilities	= xpmu->pmu.capabilities,
		.event_init	= null_event_init,
		.add		= null_add,
		.del		= null_del,
		.start		= null_start_or_stop,
		.stop		= null_start_or_stop,
		.read		= null_read,
	};
	pr_info("xpmu: %s is a null PMU, and counts nothing\n", xpmu->name);
}
