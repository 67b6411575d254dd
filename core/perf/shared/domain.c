// SPDX-License-Identifier: GPL-2.0
/* Publishing claims on the resources that the CPUs of a core or node share. */
#include "core/perf/state.h"

/* CPUs come online one at a time, so no other is looking for its domain. */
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

/* A CPU never leaves its domain: while it is offline it has no events, and so no claims. */
void xpmu_share_join(struct xpmu *xpmu, unsigned int number)
{
	struct xpmu_share *share = &this_cpu_ptr(xpmu->cpu)->share;

	share->resources = xpmu->caps.shared;
	if (!share->resources || share->domain)
		return;

	share->domain = find_domain(xpmu, xpmu->ops->domain(number), &share->home);
	raw_spin_lock(&share->domain->lock);
	list_add(&share->list, &share->domain->shares);
	raw_spin_unlock(&share->domain->lock);
}

/* Add those claims of @more that are on the resources in @mask. */
static void merge_claims(struct xpmu_claims *claims, const struct xpmu_resource *resources,
			 const struct xpmu_claims *more, unsigned long mask)
{
	const u64 *value = more->value;

	claims->held |= more->held & ~more->nonzero & mask;
	for (unsigned long todo = more->nonzero; todo & mask; value++) {
		unsigned int i = xpmu_pop_bit(&todo);

		if (mask & BIT(i))
			xpmu_claim(claims, resources, i, *value);
	}
}

void __xpmu_share_lock(struct xpmu_cpu *cpu)
{
	struct xpmu_share *share = &cpu->share;
	const struct xpmu_share *other;

	lockdep_assert_irqs_disabled();
	if (share->locked)
		return;

	/* It is held to the end of perf's transaction, where sparse cannot follow. */
	raw_spin_lock(&share->domain->lock);
	__release(&share->domain->lock);
	share->locked = true;

	xpmu_clear_claims(&share->others);
	list_for_each_entry(other, &share->domain->shares, list)
		if (other != share)
			merge_claims(&share->others, cpu->sched.resources, &other->own, ~0UL);
	xpmu_schedule_set_fixed(&cpu->sched, &share->others);
}

static void add_use(struct xpmu_counter_use *use, const struct xpmu_cpu *cpu,
		    const struct xpmu_constraint *event)
{
	u32 counters = xpmu_footprint(event->chosen, BIT(event->counter));

	use->used |= counters;
	if (event->chosen->claims.held & cpu->caps->isolation)
		use->isolated |= counters;
}

/* perf rotates a CPU's groups and a task's groups apart, and always tries the CPU's first. */
static bool rotate_together(const struct perf_event *leader, const struct perf_event *other)
{
	return leader != other &&
	       !((leader->attach_state ^ other->attach_state) & PERF_ATTACH_TASK);
}

struct xpmu_counter_use xpmu_flexible_use(const struct xpmu_cpu *cpu,
					  const struct perf_event *leader)
{
	struct xpmu_counter_use use = {};

	for (unsigned long todo = xpmu_schedule_used(&cpu->sched); todo;) {
		const struct xpmu_constraint *event = cpu->sched.event[xpmu_pop_bit(&todo)];
		const struct perf_event *its_leader = to_perf_event(event)->group_leader;

		if (!its_leader->attr.pinned && (!leader || rotate_together(leader, its_leader)))
			add_use(&use, cpu, event);
	}
	return use;
}

/* This adds to share->counters. */
static void publish_and_unlock(struct xpmu_cpu *cpu)
{
	unsigned long isolation = cpu->caps->isolation;
	struct xpmu_share *share = &cpu->share;
	unsigned long resources = share->resources & ~isolation;
	bool isolating = xpmu_isolates(share);

	lockdep_assert_held(&share->domain->lock);

	xpmu_clear_claims(&share->own);
	for (unsigned long todo = xpmu_schedule_used(&cpu->sched); todo;) {
		const struct xpmu_constraint *event = cpu->sched.event[xpmu_pop_bit(&todo)];
		const struct xpmu_claims *claims = &event->chosen->claims;

		if (claims->held & resources)
			merge_claims(&share->own, cpu->sched.resources, claims, resources);
		if (isolating)
			add_use(&share->counters, cpu, event);
	}
	if (isolating && share->counters.used)
		xpmu_claim_new(&share->own, __ffs(isolation),
			       xpmu_isolation_value(share->counters.used,
						    share->counters.isolated));

	share->locked = false;
	__acquire(&share->domain->lock);
	raw_spin_unlock(&share->domain->lock);
}

/*
 * To change a CPU's events, perf takes them all off and adds them again, one group at a time. The
 * counters stay published meanwhile, or a pinned group could find that its own have been taken.
 */
void __xpmu_share_unlock(struct xpmu_cpu *cpu)
{
	cpu->share.keeps_counters = true;
	publish_and_unlock(cpu);
}

void xpmu_share_release(struct xpmu_cpu *cpu)
{
	struct xpmu_share *share = &cpu->share;

	share->keeps_counters = false;
	share->published_free = cpu->sched.free;
	share->counters = (struct xpmu_counter_use){};
	share->flexible = xpmu_isolates(share) ? xpmu_flexible_use(cpu, NULL) : share->counters;
	publish_and_unlock(cpu);
}
