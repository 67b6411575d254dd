// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>

#include "conflict.h"
#include "explain.h"
#include "log.h"
#include "roster.h"

/* perf schedules groups in this order, and rotates them only among equals. */
enum rank {
	CPU_PINNED,
	TASK_PINNED,
	CPU_FLEXIBLE,
	TASK_FLEXIBLE,
};

static enum rank rank_of(const struct perf_event *event)
{
	bool per_task = event->attach_state & PERF_ATTACH_TASK;

	if (event->group_leader->attr.pinned)
		return per_task ? TASK_PINNED : CPU_PINNED;
	return per_task ? TASK_FLEXIBLE : CPU_FLEXIBLE;
}

/*
 * Rotation puts each flexible group first among its equals in turn. It is
 * starved if it fails even then, with only higher ranks on the counters.
 * Returns a digest of those, or 0 if it is just being multiplexed.
 */
static u32 digest_blockers(const struct xpmu_plan *plan, const struct perf_event *event)
{
	enum rank rank = rank_of(event);
	u32 digest = 0;

	for (u32 held = xpmu_plan_held(plan); held;) {
		const struct perf_event *other = to_perf_event(plan->event[xpmu_pop_bit(&held)]);

		if (other->group_leader == event->group_leader)
			continue;
		if (rank >= CPU_FLEXIBLE && rank_of(other) >= rank)
			return 0;
		digest += hash_64(other->attr.config + 1, 32) + other->attr.type;
	}
	return digest ?: 1;
}

static struct xpmu_conflict explain(struct xpmu_cpu *cpu)
{
	struct xpmu_workspace *work = &cpu->work;
	struct xpmu_conflict conflict = xpmu_find_conflict(&work->solver, &work->problem);

	xpmu_reason_clear(&work->reason);
	xpmu_say_conflict(&work->reason, cpu->unit.table, &work->problem, &conflict);
	return conflict;
}

static void blame(struct xpmu_cpu *cpu, struct perf_event *event, enum xpmu_verdict verdict)
{
	struct xpmu_record *record = to_xpmu_event(event)->record;

	xpmu_record_blame(record, verdict, &cpu->work.reason);
	xpmu_log(event, &record->owner, verdict, 0, &cpu->work.reason);
}

void xpmu_explain_starved(struct xpmu_cpu *cpu, struct perf_event *event, bool in_plan)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	struct xpmu_problem *problem = &cpu->work.problem;
	u32 digest = digest_blockers(&cpu->plan, event);

	xevent->starved = digest;
	xevent->ran_before = event->total_time_running;

	/* A starved group fails at every context switch. */
	if (!digest || digest == READ_ONCE(xevent->record->blamed))
		return;
	WRITE_ONCE(xevent->record->blamed, digest);

	xpmu_plan_problem(&cpu->plan, problem);
	if (!in_plan)
		problem->event[problem->nr_events++] = &xevent->request;
	explain(cpu);
	blame(cpu, event, XPMU_STARVED);
}

struct perf_event *xpmu_explain_stranded(struct xpmu_cpu *cpu)
{
	struct xpmu_problem *problem = &cpu->work.problem;
	struct perf_event *event;

	xpmu_plan_problem(&cpu->plan, problem);
	event = to_perf_event(problem->event[__fls(explain(cpu).events)]);
	blame(cpu, event, XPMU_STRANDED);
	return event;
}
