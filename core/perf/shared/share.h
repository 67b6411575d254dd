/* SPDX-License-Identifier: GPL-2.0 */
/* What the CPUs of a core or node know of each other. */
#ifndef XPMU_SHARE_H
#define XPMU_SHARE_H

#include <linux/irq_work.h>
#include <linux/spinlock.h>

#include "core/backend.h"

struct xpmu_cpu;
struct xpmu_share;

/**
 * enum xpmu_handover - how far one CPU has got in giving its counters to another
 * @XPMU_NO_HANDOVER: none is under way
 * @XPMU_HOLDER_YIELDS: the holder is to take its flexible events off
 * @XPMU_WAITER_TAKES: it has, and the waiter is to put its own on
 */
enum xpmu_handover {
	XPMU_NO_HANDOVER,
	XPMU_HOLDER_YIELDS,
	XPMU_WAITER_TAKES,
};

/**
 * struct xpmu_domain - the CPUs of a core or node, which have one set of shared resources
 * @lock: held while one of them changes its claims on those, and for all that follows @id
 * @id: the backend's number for it
 * @shares: of each of its CPUs that has ever been online
 * @handover: see above
 * @waiter: the CPU that is getting a turn, or that got the last one
 * @holder: the CPU that makes way for it
 * @next_turn: by local_clock(), when another CPU may ask for one
 */
struct xpmu_domain {
	raw_spinlock_t lock;
	u32 id;
	struct list_head shares;
	enum xpmu_handover handover;
	struct xpmu_share *waiter;
	struct xpmu_share *holder;
	u64 next_turn;
};

/**
 * struct xpmu_counter_use - which counters some of a CPU's events are on
 * @used: all of them
 * @isolated: those whose events claim isolation
 */
struct xpmu_counter_use {
	u32 used;
	u32 isolated;
};

/**
 * struct xpmu_share - one CPU's part in its domain
 * @resources: those of the table that are shared
 * @isolating: some event that claims isolation is open, so every event's counter is published
 * @locked: this CPU holds the domain's lock
 * @keeps_counters: it is in the middle of a pause, and may yet take back the counters that it had
 * @published_free: the schedule's free counters when it last published exactly what it has
 * @own: its claims on the resources, for the others to see
 * @others: theirs, as of when it last took the lock
 * @counters: the counters that it has published
 * @flexible: the part of @counters that it could give up
 * @owned: the counters, of those that cannot be isolated, that its pinned events rely on
 * @domain: NULL if nothing is shared
 * @list: in the domain
 * @xpmu: the PMU
 * @number: the CPU's
 * @reschedule: has perf schedule this CPU's events again, in a handover
 * @home: the storage of @domain, if this CPU was the first of it to come online
 */
struct xpmu_share {
	unsigned long resources;
	bool isolating;
	bool locked;
	bool keeps_counters;
	unsigned long published_free;
	struct xpmu_claims own;
	struct xpmu_claims others;
	struct xpmu_counter_use counters;
	struct xpmu_counter_use flexible;
	unsigned long owned;
	struct xpmu_domain *domain;
	struct list_head list;
	struct xpmu *xpmu;
	unsigned int number;
	struct irq_work reschedule;
	struct xpmu_domain home;
};

static inline bool xpmu_isolates(const struct xpmu_share *share)
{
	/* Whoever changes it then interrupts this CPU, so an old value does no harm until then. */
	return IS_ENABLED(CONFIG_XPMU_SHARED_RESOURCES) && data_race(share->isolating);
}

/* Whether this CPU has other counters now than it has published. */
static inline bool xpmu_share_is_outdated(const struct xpmu_share *share,
					  const struct xpmu_schedule *sched)
{
	return xpmu_isolates(share) &&
	       (share->keeps_counters || share->published_free != sched->free);
}

/* domain.c: on CPU @number, as it comes online. */
void xpmu_share_join(struct xpmu *xpmu, unsigned int number);
void __xpmu_share_lock(struct xpmu_cpu *cpu);
void __xpmu_share_unlock(struct xpmu_cpu *cpu);
/* The counters of this CPU's flexible groups; given a @leader, of those that it rotates with. */
struct xpmu_counter_use xpmu_flexible_use(const struct xpmu_cpu *cpu,
					  const struct perf_event *leader);
/* The end of a pause: publish exactly what this CPU has now, and release the lock. */
void xpmu_share_release(struct xpmu_cpu *cpu);

/* isolation.c, for a PMU that has such a resource. Opening and closing may sleep. */
void xpmu_isolation_setup(struct xpmu *xpmu);
void xpmu_isolation_open(struct perf_event *event);
void xpmu_isolation_close(struct perf_event *event);
/* Have flexible events give up the counters that pinned events may need. */
void xpmu_isolation_free_reserve(struct xpmu *xpmu);
/* Take the lock for the group of @event, and set aside the counters that it may not have. */
void xpmu_isolation_lock(struct xpmu_cpu *cpu, struct perf_event *event);
/* The group of @event has been placed. Returns false if it has taken what pinned events need. */
bool xpmu_isolation_admit(struct xpmu_cpu *cpu, struct perf_event *event);
/* The group of @event does not fit. Returns true if it will get a turn from another CPU. */
bool xpmu_isolation_wait(struct xpmu_cpu *cpu, struct perf_event *event);

#endif /* XPMU_SHARE_H */
