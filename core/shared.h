/* SPDX-License-Identifier: GPL-2.0 */
/* Resources that the CPUs of a core or node share. */
#ifndef XPMU_SHARED_H
#define XPMU_SHARED_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "plan.h"

struct xpmu;

/**
 * struct xpmu_domain - the CPUs that share one set of such resources
 * @lock: held while one of them changes its claims, and for the list
 * @id: the backend's number for it
 * @shares: of each that has ever been online
 */
struct xpmu_domain {
	raw_spinlock_t lock;
	u32 id;
	struct list_head shares;
};

/**
 * struct xpmu_share - one CPU's part in its domain
 * @resources: those of the table that are shared
 * @locked: this CPU holds the domain's lock
 * @own: its claims on them, for the others to see
 * @others: theirs, as of when it last took the lock
 * @domain: NULL if nothing is shared
 * @list: in the domain
 * @home: room for the domain, if this CPU was its first
 */
struct xpmu_share {
	u32 resources;
	bool locked;
	struct xpmu_claims own;
	struct xpmu_claims others;
	struct xpmu_domain *domain;
	struct list_head list;
	struct xpmu_domain home;
};

/* On CPU @number, as it comes online. */
void xpmu_share_join(struct xpmu *xpmu, unsigned int number);

/* Hold the other CPUs' claims still, and make them @plan's fixed ones. It may be locked already. */
void xpmu_share_lock(struct xpmu_share *share, struct xpmu_plan *plan);

void xpmu_share_publish(struct xpmu_share *share, const struct xpmu_plan *plan);

/* If it is locked: show the others what @plan now claims, and let them go on. */
static inline void xpmu_share_unlock(struct xpmu_share *share, const struct xpmu_plan *plan)
{
	if (unlikely(share->locked))
		xpmu_share_publish(share, plan);
}

#endif /* XPMU_SHARED_H */
