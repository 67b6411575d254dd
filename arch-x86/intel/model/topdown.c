// SPDX-License-Identifier: GPL-2.0
/*
 * The top-down events. PERF_METRICS has a byte for each: its share of the issue slots that the
 * fourth fixed counter has counted since both were zeroed. So a metric takes no counter of its own,
 * and is in a group that slots leads.
 */
#include "decode.h"

/* Counts begin at 0, and the backend takes them past the hardware's 48 bits. */
static const struct xpmu_range from_zero = {
	.mask		= ~0ULL,
	.top_bit	= BIT_ULL(63),
	.overflow_at	= BIT_ULL(63),
	.max_period	= BIT_ULL(63) - 1,
	.lowest		= 0,
};

/* The name of a privilege filter in which the two differ, or NULL. */
static const char *other_level(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	if (a->exclude_user != b->exclude_user)
		return "exclude_user";
	if (a->exclude_kernel != b->exclude_kernel)
		return "exclude_kernel";
	if (a->exclude_host != b->exclude_host)
		return "exclude_host";
	return a->exclude_guest != b->exclude_guest ? "exclude_guest" : NULL;
}

static int check_leader(struct xpmu_mapping *m)
{
	u64 ignored = m->caps->table->family->ignored | intel_idle_flags(m);
	const struct perf_event_attr *leader = m->leader;
	const char *level = other_level(leader, m->attr);

	if (!xpmu_is_raw(leader) || (leader->config & ~ignored) != INTEL_SLOTS)
		return xpmu_refuse(m->reason, -EINVAL,
				   "group_fd: a top-down metric needs a group that slots leads");
	if (leader->sample_period)
		return xpmu_refuse(m->reason, -EINVAL,
				   "group_fd: slots cannot sample while it leads metrics");
	if (level)
		return xpmu_refuse(m->reason, -EINVAL,
				   "%s: a top-down metric has the levels of its slots", level);
	return 0;
}

static int check_metric(struct xpmu_mapping *m, u64 code, unsigned int metric)
{
	if (!(m->caps->features & INTEL_HAS_METRICS) ||
	    metric >= intel_model_of(m->caps)->nr_metrics)
		return xpmu_refuse(m->reason, -EINVAL,
				   "config: this %s has no such top-down metric", cpu_of(m));
	if (code & ~X86_CODE)
		return xpmu_refuse(m->reason, -EINVAL, "config: a top-down metric takes no flags");
	if (m->attr->sample_period)
		return xpmu_refuse(m->reason, -EINVAL,
				   "sample_period: a top-down metric cannot sample");
	return m->leader ? check_leader(m) : 0;
}

int xpmu_intel_offer_topdown(struct xpmu_mapping *m, struct xpmu_option *option)
{
	/*
	 * perf never schedules an event without its leader, so in the kernel these events need no
	 * claim, and keep to the fast path. libxpmu has yet to form the groups, and goes by claims.
	 */
	unsigned long service = m->leader ? 0 : BIT(INTEL_SLOTS_SERVICE);

	if (option->code == INTEL_SLOTS) {
		option->counters = BIT(INTEL_SLOTS_COUNTER);
		option->claims.provides = m->attr->sample_period ? 0 : service;
	} else {
		unsigned int metric = ((option->code & X86_CODE) - INTEL_METRIC(0)) >> 8;
		int err = check_metric(m, option->code, metric);

		if (err)
			return err;
		option->counters = BIT(INTEL_FIRST_METRIC + metric);
		option->claims.needs = service;
		m->constraint.derived = true;
	}

	if (service)
		xpmu_claim(&option->claims, m->caps->table->resources.item, INTEL_SLOTS_LEVELS,
			   m->excluded);
	option->config |= NOTE_TOPDOWN;
	option->range = &from_zero;
	m->config1 = 0;
	m->imprecise = m->attr->precise_ip;
	return xpmu_offer(m, option);
}
