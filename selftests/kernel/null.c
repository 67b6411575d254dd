// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu.null=1: a PMU that has as many slots as the real one has counters, and does
 * nothing else. What an operation costs on it is perf's part, which no driver can save.
 */
#include <linux/moduleparam.h>

#include "core/perf/state.h"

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
	    event->group_leader->nr_siblings + 2 > hweight_long(to_xpmu(event->pmu)->caps.counters))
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

static void null_pmu_call(struct pmu *pmu)
{
}

static void null_start_txn(struct pmu *pmu, unsigned int flags)
{
}

static int null_commit_txn(struct pmu *pmu)
{
	return 0;
}

static int null_event_idx(struct perf_event *event)
{
	return 0;
}

static void __init make_null(struct xpmu *xpmu)
{
	struct pmu *pmu = &xpmu->pmu;
	unsigned int cpu;

	for_each_cpu(cpu, &xpmu->cpus)
		per_cpu(free_slots, cpu) = hweight_long(xpmu->caps.counters);

	pmu->event_init = null_event_init;
	pmu->add = null_add;
	pmu->del = null_del;
	pmu->start = null_start_or_stop;
	pmu->stop = null_start_or_stop;
	pmu->read = null_read;
	pmu->pmu_disable = null_pmu_call;
	pmu->pmu_enable = null_pmu_call;
	pmu->start_txn = null_start_txn;
	pmu->commit_txn = null_commit_txn;
	pmu->cancel_txn = null_pmu_call;
	pmu->event_idx = null_event_idx;
	pmu->event_mapped = NULL;
	pmu->event_unmapped = NULL;
	pr_info("xpmu: %s is a null PMU, and counts nothing\n", xpmu->name);
}

/* No event may be open by now, so the lockup detector must be off. */
static int __init null_init(void)
{
	struct xpmu *xpmu;

	if (null)
		list_for_each_entry(xpmu, &xpmu_list_of_pmus, list)
			make_null(xpmu);
	return 0;
}
late_initcall(null_init);
