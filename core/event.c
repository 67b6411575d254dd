// SPDX-License-Identifier: GPL-2.0
/* Opening an event: map it, and see that its group can ever run. */
#include <linux/cleanup.h>
#include <linux/slab.h>

#include "conflict.h"
#include "log.h"
#include "map.h"
#include "roster.h"

/* What an event is built in, until its size is known. */
struct draft {
	struct xpmu_request request;
	struct xpmu_option options[XPMU_MAX_OPTIONS];
	struct xpmu_workspace work;
};

static void destroy_event(struct perf_event *event)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	struct xpmu_record *record = xevent->record;

	if (to_xpmu(event->pmu)->ops->close)
		to_xpmu(event->pmu)->ops->close(event);

	/* When a fork fails, the parent and its record can go before the child does. */
	if (xevent->owns_record) {
		xpmu_log_closed(record->group);
		xpmu_record_free(record);
	}
	kfree(xevent);
}

static int create_event(struct perf_event *event, const struct xpmu_request *request,
			struct xpmu_record *record, struct xpmu_reason *reason)
{
	const struct xpmu_ops *ops = to_xpmu(event->pmu)->ops;
	struct xpmu_event *xevent;
	int err;

	xevent = kmalloc(struct_size(xevent, options, request->nr_options), GFP_KERNEL);
	if (!xevent)
		return xpmu_refuse(reason, -ENOMEM, "the kernel is out of memory");

	err = ops->open ? ops->open(event, reason) : 0;
	if (err) {
		kfree(xevent);
		return err;
	}

	*xevent = (struct xpmu_event){ .event = event, .record = record };
	xpmu_request_copy(&xevent->request, &event->attr, xevent->options, request);
	event->pmu_private = xevent;
	event->destroy = destroy_event;
	event->hw.idx = -1;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;

	/* Frequency mode begins at 1, which may be under the minimum: have a period drawn. */
	local64_set(&event->hw.period_left, 0);
	return 0;
}

/* perf offers generic and raw events to one PMU after another. */
static bool is_ours(struct perf_event *event)
{
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
	case PERF_TYPE_RAW:
		return event->cpu < 0 || cpumask_test_cpu(event->cpu, &to_xpmu(event->pmu)->cpus);
	default:
		return event->attr.type == event->pmu->type;
	}
}

/* What the hardware records, it records at an overflow. */
static int check_timer_suffices(struct perf_event *event, struct xpmu_reason *reason)
{
	const struct cpumask *polled = &to_xpmu(event->pmu)->polled;
	unsigned int cpu = event->cpu < 0 ? cpumask_first(polled) : event->cpu;

	if (cpu >= nr_cpu_ids || !cpumask_test_cpu(cpu, polled) ||
	    !(event->attr.precise_ip || has_branch_stack(event)))
		return 0;

	return xpmu_refuse(reason, -EOPNOTSUPP, "%s: CPU %u has no overflow interrupt",
			   event->attr.precise_ip ? "precise_ip" : "sample_type", cpu);
}

static int check_event(struct perf_event *event, struct draft *draft)
{
	struct xpmu *xpmu = to_xpmu(event->pmu);
	struct xpmu_reason *reason = &draft->work.reason;
	struct xpmu_mapping mapping = {
		.unit = &xpmu->unit,
		.attr = &event->attr,
		.leader = &event->group_leader->attr,
		.per_task = event->attach_state & PERF_ATTACH_TASK,
		.request = &draft->request,
		.reason = reason,
	};

	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &xpmu->cpus))
		return xpmu_refuse(reason, -ENOENT, "cpu: %d is not a %s", event->cpu,
				   xpmu->unit.table->name);

	xpmu_request_init(&draft->request, &event->attr, draft->options);
	return xpmu_map(&mapping) ?: check_timer_suffices(event, reason);
}

static int add_member(struct perf_event *event, struct perf_event *member,
		      struct xpmu_workspace *work)
{
	struct xpmu_problem *problem = &work->problem;

	if (is_software_event(member))
		return 0;
	if (member->pmu != event->pmu)
		return xpmu_refuse(&work->reason, -EINVAL, "group_fd: the group is on the %s PMU",
				   member->pmu->name);

	/* With this many, the newcomer is sure not to fit: the rest add nothing. */
	if (problem->nr_events < XPMU_MAX_COUNTERS)
		problem->event[problem->nr_events++] = &to_xpmu_event(member)->request;
	return 0;
}

/* The leader always counts. A disabled sibling may be a spare that is never enabled. */
static int collect_group(struct perf_event *event, struct xpmu_workspace *work)
{
	struct perf_event *leader = event->group_leader, *sibling;
	int err = add_member(event, leader, work);

	for_each_sibling_event(sibling, leader)
		if (!err && sibling->state > PERF_EVENT_STATE_OFF)
			err = add_member(event, sibling, work);
	return err;
}

static int check_group(struct perf_event *event, struct draft *draft)
{
	const struct xpmu_table *table = to_xpmu(event->pmu)->unit.table;
	struct xpmu_workspace *work = &draft->work;
	struct xpmu_problem *problem = &work->problem;
	bool alone = event->group_leader == event;
	struct xpmu_conflict conflict;
	int err;

	/* Alone, an event can lack only what it needs. */
	if (alone && !draft->options[0].claims.needs)
		return 0;

	*problem = (struct xpmu_problem){ .resources = table->resources.item };
	err = alone ? 0 : collect_group(event, work);
	if (err)
		return err;

	problem->event[problem->nr_events++] = &draft->request;
	if (xpmu_solve(&work->solver, problem, xpmu_all_events(problem)))
		return 0;

	conflict = xpmu_find_conflict(&work->solver, problem);
	xpmu_say_conflict(&work->reason, table, problem, &conflict);
	return -EINVAL;
}

/* A raw code must open, but this one's zero need not be a silent one. */
static void note_if_absent(struct perf_event *event, struct draft *draft)
{
	const struct xpmu_table *table = to_xpmu(event->pmu)->unit.table;

	if (xpmu_table_misses(table, draft->options[0].code)) {
		xpmu_say(&draft->work.reason, "config: %s does not count this event", table->name);
		xpmu_log(event, &to_xpmu_event(event)->record->owner, XPMU_ABSENT, 0,
			 &draft->work.reason);
	}
}

static int open_event(struct perf_event *event)
{
	struct draft *draft __free(kfree) = kmalloc(sizeof(*draft), GFP_KERNEL);
	struct xpmu_record *record __free(kfree) = xpmu_record_alloc(event);
	int err;

	if (!draft || !record)
		return -ENOMEM;

	xpmu_reason_clear(&draft->work.reason);
	err = check_event(event, draft) ?: check_group(event, draft) ?:
	      create_event(event, &draft->request, record, &draft->work.reason);
	if (err) {
		xpmu_log(event, &record->owner, XPMU_REFUSED, err, &draft->work.reason);
		return err;
	}

	to_xpmu_event(event)->owns_record = true;
	xpmu_log_opened(event);
	note_if_absent(event, draft);
	xpmu_record_publish(no_free_ptr(record));
	return 0;
}

/* What was accepted once must not make fork() fail, however its group has changed. */
static int inherit_event(struct perf_event *event, const struct xpmu_event *parent)
{
	struct xpmu_reason unused;

	xpmu_reason_clear(&unused);
	return create_event(event, &parent->request, parent->record, &unused);
}

static int xpmu_pmu_event_init(struct perf_event *event)
{
	const struct xpmu_ops *ops = to_xpmu(event->pmu)->ops;

	if (event->parent && event->parent->pmu == event->pmu)
		return inherit_event(event, to_xpmu_event(event->parent));
	if (!is_ours(event) || (ops->forward && ops->forward(event)))
		return -ENOENT;
	return open_event(event);
}

static int xpmu_pmu_check_period(struct perf_event *event, u64 period)
{
	struct xpmu_owner owner = xpmu_current_owner();
	struct xpmu_reason reason;
	int err;

	xpmu_reason_clear(&reason);
	err = xpmu_check_period(&to_xpmu(event->pmu)->unit, &to_xpmu_event(event)->request, period,
				&reason);
	if (err)
		xpmu_log(event, &owner, XPMU_REFUSED, err, &reason);
	return err;
}

void xpmu_event_setup(struct pmu *pmu)
{
	pmu->event_init = xpmu_pmu_event_init;
	pmu->check_period = xpmu_pmu_check_period;
}
