/* SPDX-License-Identifier: GPL-2.0 */
/* The list of open events, and what is kept of each to tell its owner how it is doing. */
#ifndef XPMU_RECORD_H
#define XPMU_RECORD_H

#include <linux/cred.h>
#include <linux/klist.h>
#include <linux/llist.h>
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/ratelimit_types.h>
#include <linux/refcount.h>
#include <linux/uidgid.h>

#include "core/perf/state.h"

/* Who opened an event, and so may read its reasons. */
struct xpmu_owner {
	kuid_t uid;
	pid_t pid;
};

static inline struct xpmu_owner xpmu_current_owner(void)
{
	return (struct xpmu_owner){ .uid = current_euid(), .pid = task_tgid_vnr(current) };
}

enum xpmu_verdict {
	XPMU_NO_VERDICT,
	XPMU_REFUSED,	/* a system call failed */
	XPMU_ABSENT,	/* it opened, but the CPU is known not to count it */
	XPMU_STARVED,	/* its group cannot get onto the counters */
	XPMU_STRANDED,	/* it was disabled when its provider left */
};

/**
 * struct xpmu_failure - events that did not fit together, as the scheduler found them
 * @verdict: what that did to the event; XPMU_NO_VERDICT if there is no failure
 * @time: in jiffies
 * @nr_events: length of @event
 * @event: it holds a reference to each, since they may be closed before it is explained
 * @fixed: other CPUs' claims at that time
 */
struct xpmu_failure {
	enum xpmu_verdict verdict;
	u64 time;
	unsigned int nr_events;
	struct xpmu_record *event[XPMU_MAX_EVENTS];
	struct xpmu_claims fixed;
};

/**
 * struct xpmu_record - an event that was opened; those that inherit it share this
 * @refs: the list's, and those of failures
 * @unused: among those that the scheduler's path has left to be freed
 * @node: in the list of open events
 * @xevent: has the event's options; it is freed with this
 * @xpmu: its PMU
 * @attr: a copy of its attributes, which outlasts it
 * @owner: who opened it
 * @group: the id of its leader at that time
 * @pinned: as that leader was
 * @exclusive: likewise
 * @failure_lock: protects @blockers and @failure
 * @blockers: a digest of the events that were in its way at the last failure
 * @failure: that failure, unless it has been explained
 * @failure_limit: limits how often a failure is recorded, if the blocking events keep changing
 * @mutex: protects @event, @verdict and @reason
 * @event: the one that was opened; NULL once it is closed
 * @verdict: of the last failure that has been explained
 * @reason: and its explanation
 */
struct xpmu_record {
	refcount_t refs;
	struct llist_node unused;
	struct klist_node node;
	struct xpmu_event *xevent;
	const struct xpmu *xpmu;
	struct perf_event_attr attr;
	struct xpmu_owner owner;
	u64 group;
	bool pinned;
	bool exclusive;

	raw_spinlock_t failure_lock;
	u32 blockers;
	struct xpmu_failure failure;
	struct ratelimit_state failure_limit;

	/* This nests inside perf's context mutex, and outside child_mutex. */
	struct mutex mutex;
	struct perf_event *event;
	enum xpmu_verdict verdict;
	struct xpmu_reason reason;
};

/* Add a record of an event that the caller is opening to the list. NULL if there is no memory. */
struct xpmu_record *xpmu_record_create(struct xpmu_event *xevent);

/* Its event is being destroyed. This frees it and its @xevent, at once or later. */
void xpmu_record_withdraw(struct xpmu_record *record);

/* Give up its references, if it has any, and mark it as empty. */
void xpmu_failure_drop(struct xpmu_failure *failure);

/*
 * Go through the list, oldest first, without holding up any open or close. The walker
 * may sleep, and must end with klist_iter_exit(). A record may be that of a closed event.
 */
void xpmu_records_begin(struct klist_iter *iter);
struct xpmu_record *xpmu_records_next(struct klist_iter *iter);

#endif /* XPMU_RECORD_H */
