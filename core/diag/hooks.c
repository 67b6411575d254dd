// SPDX-License-Identifier: GPL-2.0
/*
 * What the diagnostics do as events are opened, closed and scheduled. The scheduler's path only
 * notes which events did not fit together. Finding the conflict among them waits for a reader.
 */
#include <linux/hash.h>
#include <linux/irq_work.h>
#include <linux/ratelimit.h>
#include <linux/workqueue.h>

#include "log.h"
#include "trace.h"

void xpmu_diag_refused(const struct perf_event *event, int error, const struct xpmu_reason *reason)
{
	xpmu_log(event, XPMU_REFUSED, error, reason);
}

/* A raw code opens even if the CPU does not count it. Log why it will read 0. */
static noinline_for_stack void log_absent(const struct perf_event *event, const char *cpu)
{
	struct xpmu_reason reason = {};

	xpmu_say(&reason, "config: %s does not count this event", cpu);
	xpmu_log(event, XPMU_ABSENT, 0, &reason);
}

int xpmu_diag_add_event(struct xpmu_event *xevent)
{
	struct perf_event *event = xevent->event;
	const struct xpmu_table *table = to_xpmu(event->pmu)->caps.table;

	xevent->diag = (struct xpmu_event_diag){};
	if (event->parent && event->parent->pmu == event->pmu) {
		xevent->diag.record = to_xpmu_event(event->parent)->diag.record;
		return 0;
	}

	xevent->diag.record = xpmu_record_create(xevent);
	if (!xevent->diag.record)
		return -ENOMEM;
	xevent->diag.owns_record = true;

	if (xpmu_may_be_retrying())
		xpmu_log_opened(event);
	if (xpmu_table_misses(table, xevent->options->code))
		log_absent(event, table->name);
	return 0;
}

void xpmu_diag_free_event(struct xpmu_event *xevent)
{
	struct xpmu_record *record = xevent->diag.record;

	/* When a fork fails, the parent and its record can go before the child does. */
	if (!xevent->diag.owns_record) {
		kfree(xevent);
		return;
	}

	/*
	 * Log any failure that is still unexplained, before the record goes. A closed event cannot
	 * fail again, so the unlocked read is safe.
	 */
	if (data_race(record->failure.verdict))
		xpmu_explain(record);
	if (xpmu_may_be_retrying())
		xpmu_log_closed(record->group);
	xpmu_record_withdraw(record);
}

static void explain_all(struct work_struct *work)
{
	xpmu_explain_for(NULL);
}

static void queue_explaining(struct irq_work *irq_work)
{
	static DECLARE_WORK(work, explain_all);

	queue_work(system_unbound_wq, &work);
}

/* Make cpu->problem the record's failure, in place of any that nobody has asked about. */
static void note_failure(struct xpmu_cpu *cpu, struct xpmu_record *record,
			 enum xpmu_verdict verdict, u32 blockers)
{
	static DEFINE_IRQ_WORK(wake_worker, queue_explaining);
	const struct xpmu_problem *problem = &cpu->problem;
	struct xpmu_failure *failure = &record->failure;

	lockdep_assert_irqs_disabled();
	raw_spin_lock(&record->failure_lock);
	xpmu_failure_drop(failure);
	WRITE_ONCE(record->blockers, blockers);
	failure->verdict = verdict;
	failure->time = get_jiffies_64();
	failure->nr_events = problem->nr_events;

	for (unsigned int i = 0; i < problem->nr_events; i++) {
		failure->event[i] = to_xpmu_event(to_perf_event(problem->event[i]))->diag.record;
		refcount_inc(&failure->event[i]->refs);
	}
	if (problem->fixed)
		failure->fixed = *problem->fixed;
	else
		xpmu_clear_claims(&failure->fixed);
	raw_spin_unlock(&record->failure_lock);

	/*
	 * While the tracepoint is on, each failure is explained at once, by a work item. No task
	 * can be woken under the run queue's lock, so an irq_work queues that item.
	 */
	if (trace_xpmu_refusal_enabled())
		irq_work_queue(&wake_worker);
}

static enum xpmu_priority priority_of(const struct perf_event *event)
{
	return xpmu_priority(event->group_leader->attr.pinned,
			     event->attach_state & PERF_ATTACH_TASK);
}

/*
 * Rotation puts each flexible group first among its equals in turn. A group is starved if it
 * fails even then, when only groups of a higher priority are on the counters. Returns a digest
 * of those, or 0 if the group is just being multiplexed.
 */
static u32 digest_blockers(const struct xpmu_cpu *cpu, const struct perf_event *event)
{
	enum xpmu_priority priority = priority_of(event);
	u32 digest = 0;

	for (unsigned long todo = xpmu_schedule_used(&cpu->sched); todo;) {
		const struct perf_event *other = xpmu_pop_event(cpu, &todo);

		if (other->group_leader == event->group_leader)
			continue;
		if (priority >= XPMU_CPU_FLEXIBLE && priority_of(other) >= priority)
			return 0;
		digest += hash_64(other->attr.config + 1, 32) + other->attr.type;
	}
	return digest ?: 1;
}

static bool is_in(const struct xpmu_problem *problem, const struct xpmu_constraint *event)
{
	for (unsigned int i = 0; i < problem->nr_events; i++)
		if (problem->event[i] == event)
			return true;
	return false;
}

/* Put the scheduled events into cpu->problem, and the members of a group as far as @event. */
static void collect_events(struct xpmu_cpu *cpu, struct perf_event *event)
{
	unsigned int nr = xpmu_list_members(cpu, event);
	struct xpmu_problem *problem = &cpu->problem;

	xpmu_schedule_problem(&cpu->sched, problem);
	for (unsigned int i = 0; i < nr && problem->nr_events < XPMU_MAX_EVENTS; i++) {
		if (!is_in(problem, cpu->members[i]))
			problem->event[problem->nr_events++] = cpu->members[i];
		if (to_perf_event(cpu->members[i]) == event)
			break;
	}
}

void xpmu_diag_not_scheduled(struct xpmu_cpu *cpu, struct perf_event *event)
{
	struct xpmu_event_diag *diag = &to_xpmu_event(event)->diag;
	u32 blockers = digest_blockers(cpu, event);

	diag->starved = blockers;
	diag->ran_before = event->total_time_running;

	/* A starved group fails at every context switch, in each task that has inherited it. */
	if (!blockers || blockers == diag->blockers)
		return;

	if (blockers != READ_ONCE(diag->record->blockers)) {
		if (!__ratelimit(&diag->record->failure_limit))
			return;

		collect_events(cpu, event);
		note_failure(cpu, diag->record, XPMU_STARVED, blockers);
	}
	diag->blockers = blockers;
}

void xpmu_diag_waits_for_turn(struct perf_event *event)
{
	to_xpmu_event(event)->diag.starved = false;
}

void xpmu_diag_stranded(struct xpmu_cpu *cpu, struct perf_event *event)
{
	xpmu_schedule_problem(&cpu->sched, &cpu->problem);
	note_failure(cpu, to_xpmu_event(event)->diag.record, XPMU_STRANDED, 0);
}
