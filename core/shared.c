// SPDX-License-Identifier: GPL-2.0
#include <linux/cleanup.h>

#include "state.h"

/* CPUs come online one at a time. */
static struct xpmu_domain *find_domain(struct xpmu *xpmu, u32 id, struct xpmu_domain *room)
{
	unsigned int number;

	for_each_possible_cpu(number) {
		struct xpmu_domain *domain = per_cpu_ptr(xpmu->cpu, number)->share.domain;

		if (domain && domain->id == id)
			return domain;
	}

	raw_spin_lock_init(&room->lock);
	INIT_LIST_HEAD(&room->shares);
	room->id = id;
	return room;
}

/* It never leaves: an offline CPU has no events, and so no claims. */
void xpmu_share_join(struct xpmu *xpmu, unsigned int number)
{
	struct xpmu_share *share = &this_cpu_ptr(xpmu->cpu)->share;

	share->resources = xpmu->unit.shared;
	if (!share->resources || share->domain)
		return;

	share->domain = find_domain(xpmu, xpmu->ops->domain(number), &share->home);
	raw_spin_lock(&share->domain->lock);
	list_add(&share->list, &share->domain->shares);
	raw_spin_unlock(&share->domain->lock);
}

void xpmu_share_lock(struct xpmu_share *share, struct xpmu_plan *plan)
{
	const struct xpmu_share *other;

	if (share->locked)
		return;

	/* It is held to the end of perf's transaction, where sparse cannot follow. */
	raw_spin_lock(&share->domain->lock);
	__release(&share->domain->lock);
	share->locked = true;

	xpmu_claims_clear(&share->others);
	list_for_each_entry(other, &share->domain->shares, list)
		if (other != share)
			xpmu_claims_merge(&share->others, plan->resources, &other->own, 0);
	xpmu_plan_fix(plan, &share->others);
}

void xpmu_share_publish(struct xpmu_share *share, const struct xpmu_plan *plan)
{
	xpmu_claims_clear(&share->own);
	xpmu_plan_add_claims(plan, &share->own, ~share->resources);

	share->locked = false;
	__acquire(&share->domain->lock);
	raw_spin_unlock(&share->domain->lock);
}
