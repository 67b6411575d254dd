// SPDX-License-Identifier: GPL-2.0
/* The list of open events, and the lifetime of their records. */
#include <linux/cleanup.h>
#include <linux/irq_work.h>
#include <linux/ratelimit.h>
#include <linux/slab.h>

#include "record.h"

#define FAILURES_A_SECOND	10

static LLIST_HEAD(unused_records);

static void free_record(struct xpmu_record *record)
{
	kfree(record->xevent);
	kfree(record);
}

static void free_unused_records(struct irq_work *work)
{
	struct xpmu_record *record, *next;

	llist_for_each_entry_safe(record, next, llist_del_all(&unused_records), unused)
		free_record(record);
}

static void put_record(struct xpmu_record *record)
{
	static DEFINE_IRQ_WORK(free_later, free_unused_records);

	if (!refcount_dec_and_test(&record->refs))
		return;

	/* The scheduler's path holds the run queue's lock, under which nothing may be freed. */
	if (irqs_disabled()) {
		llist_add(&record->unused, &unused_records);
		irq_work_queue(&free_later);
	} else {
		free_record(record);
	}
}

void xpmu_failure_drop(struct xpmu_failure *failure)
{
	for (unsigned int i = 0; failure->verdict && i < failure->nr_events; i++)
		put_record(failure->event[i]);
	failure->verdict = XPMU_NO_VERDICT;
}

static void leave_list(struct klist_node *node)
{
	put_record(container_of(node, struct xpmu_record, node));
}

static DEFINE_KLIST(open_events, NULL, leave_list);

struct xpmu_record *xpmu_record_create(struct xpmu_event *xevent)
{
	struct xpmu_record *record = kmalloc(sizeof(*record), GFP_KERNEL);
	struct perf_event *event = xevent->event, *leader = event->group_leader;

	if (!record)
		return NULL;

	refcount_set(&record->refs, 1);
	record->xevent = xevent;
	record->xpmu = to_xpmu(event->pmu);
	record->attr = event->attr;
	xevent->constraint.attr = &record->attr;
	record->owner = xpmu_current_owner();
	record->group = leader->id;
	record->pinned = leader->attr.pinned;
	record->exclusive = leader->attr.exclusive;

	raw_spin_lock_init(&record->failure_lock);
	record->blockers = 0;
	record->failure.verdict = XPMU_NO_VERDICT;
	ratelimit_state_init(&record->failure_limit, HZ, FAILURES_A_SECOND);
	/* Otherwise it would print how many it has left out. */
	ratelimit_set_flags(&record->failure_limit, RATELIMIT_MSG_ON_RELEASE);

	mutex_init(&record->mutex);
	record->event = event;
	record->verdict = XPMU_NO_VERDICT;
	xpmu_reason_clear(&record->reason);

	klist_add_tail(&record->node, &open_events);
	return record;
}

void xpmu_record_withdraw(struct xpmu_record *record)
{
	scoped_guard(mutex, &record->mutex)
		record->event = NULL;
	klist_del(&record->node);
}

void xpmu_records_begin(struct klist_iter *iter)
{
	klist_iter_init(&open_events, iter);
}

struct xpmu_record *xpmu_records_next(struct klist_iter *iter)
{
	struct klist_node *node;

	cond_resched();
	node = klist_next(iter);
	return node ? container_of(node, struct xpmu_record, node) : NULL;
}
