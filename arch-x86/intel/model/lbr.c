// SPDX-License-Identifier: GPL-2.0
/* What an event asks of the LBR. From "Last Branch Recording" in volume 3B of Intel's SDM. */
#include "arch-x86/model/lbr-select.h"
#include "decode.h"

#define LOGGED_COUNTERS	INTEL_PMCS(0, 3)
/* The filters that say where branches are, or what to tell of them, and not which are wanted. */
#define NO_KIND		(PERF_SAMPLE_BRANCH_PLM_ALL | INTEL_BRANCH_COUNTERS)

/* A call stack has every call that has not returned, so nothing can be filtered out of it. */
#define NOT_WITH_CALL_STACK								\
	(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN | \
	 PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_IN_TX |	\
	 PERF_SAMPLE_BRANCH_NO_TX | PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_IND_JUMP)

u64 xpmu_intel_lbr_ctl(u64 select)
{
	/* By bit of MSR_LBR_SELECT, the bit of IA32_LBR_CTL that lets the same branches in */
	static const u8 admits[] = { 1, 2, 16, 19, 20, 21, 18, 17, 22 };
	u64 ctl = select & LBR_SELECT_CALL_STACK ? BIT(3) : 0;

	for (u32 wanted = ~select & LBR_EVERYTHING; wanted;)
		ctl |= BIT(admits[xpmu_pop_bit(&wanted)]);
	return ctl;
}

/* An event that asks only to be logged in the LBR leaves the choice of branches to its leader. */
static u64 filters_of(const struct xpmu_mapping *m)
{
	u64 filters = m->attr->branch_sample_type;

	if (filters & INTEL_BRANCH_COUNTERS && !(filters & ~NO_KIND) && m->leader)
		return m->leader->branch_sample_type;
	return filters;
}

static u32 wanted_for_stack(const struct xpmu_mapping *m)
{
	u32 wanted = xpmu_x86_lbr_wanted(filters_of(m));

	if (intel_model_of(m->caps)->quirks & INTEL_LBR_JUMPS_HIDE_CALLS) {
		if (wanted & (LBR_INDIRECT_CALL | LBR_RETURN | LBR_DIRECT_CALL))
			wanted |= LBR_INDIRECT_JUMP;
		if (wanted & (LBR_RETURN | LBR_DIRECT_CALL))
			wanted |= LBR_DIRECT_JUMP;
	}
	return wanted;
}

static u32 wanted_for_rewind(const struct xpmu_mapping *m)
{
	return LBR_ALL_KINDS | (m->excluded & XPMU_KERNEL ? 0 : LBR_TO_KERNEL) |
	       (m->excluded & XPMU_USER ? 0 : LBR_TO_USER);
}

static bool is_unfiltered(const struct xpmu_mapping *m)
{
	return intel_model_of(m->caps)->quirks & INTEL_LBR_IS_UNFILTERED;
}

static bool rewinds(const struct xpmu_mapping *m)
{
	return !m->imprecise && intel_rewinds(m->caps, m->attr);
}

static bool wants_call_stack(const struct xpmu_mapping *m)
{
	return m->attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
}

static int check_stack(struct xpmu_mapping *m)
{
	u64 filters = m->attr->branch_sample_type;
	const char *cpu = cpu_of(m);

	if (!(m->caps->features & INTEL_HAS_LBR))
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "sample_type: this %s has no LBR that works", cpu);
	if (filters >= INTEL_BRANCH_COUNTERS << 1)
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "branch_sample_type: it has a filter that %s lacks", cpu);
	if (wants_call_stack(m) && !(m->caps->features & INTEL_HAS_CALL_STACK))
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "branch_sample_type: this %s's LBR keeps no call stack", cpu);
	if (wants_call_stack(m) && filters & NOT_WITH_CALL_STACK)
		return xpmu_refuse(m->reason, -EINVAL,
				   "branch_sample_type: a call stack takes no other filter");
	if (!(m->caps->features & INTEL_HAS_TSX) && xpmu_x86_wants_only_transactions(filters))
		return xpmu_refuse(m->reason, -EOPNOTSUPP, "branch_sample_type: this %s has no TSX",
				   cpu);
	if (!(filters & (PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_KERNEL)))
		return xpmu_refuse(m->reason, -EINVAL,
				   "branch_sample_type: it has neither user nor kernel branches");
	if (rewinds(m) && !is_unfiltered(m) && wanted_for_rewind(m) & ~wanted_for_stack(m))
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "precise_ip: level 2 needs the LBR to record every branch");
	return 0;
}

static int check_logging(struct xpmu_mapping *m, u64 code)
{
	const struct perf_event_attr *leader = m->leader ?: m->attr;

	if (!(m->caps->features & INTEL_HAS_BRANCH_COUNTERS))
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "branch_sample_type: this %s logs no counters in its LBR",
				   cpu_of(m));
	if (code & ~X86_CODE)
		return xpmu_refuse(m->reason, -EINVAL,
				   "config: the LBR logs only events that have no flags");
	if ((m->attr->branch_sample_type | leader->branch_sample_type) &
	    PERF_SAMPLE_BRANCH_CALL_STACK)
		return xpmu_refuse(m->reason, -EINVAL,
				   "branch_sample_type: a call stack logs no counters");
	if (!(leader->sample_type & PERF_SAMPLE_BRANCH_STACK) ||
	    !(leader->branch_sample_type & ~NO_KIND))
		return xpmu_refuse(m->reason, -EINVAL,
				   "branch_sample_type: a logged event's leader needs branches");
	return 0;
}

static int offer(struct xpmu_mapping *m, const struct xpmu_option *plain, u64 select, u64 notes)
{
	struct xpmu_option option = *plain;

	option.config |= notes;
	if (notes & EVTSEL_LOG_IN_LBR)
		option.counters &= LOGGED_COUNTERS;
	xpmu_claim(&option.claims, m->caps->table->resources.item, INTEL_LBR_SELECT,
		   is_unfiltered(m) ? 0 : select);
	return xpmu_offer(m, &option);
}

static int offer_with_stack(struct xpmu_mapping *m, const struct xpmu_option *option)
{
	u64 select = LBR_EVERYTHING & ~wanted_for_stack(m);
	int err = check_stack(m);

	if (err)
		return err;
	if (m->attr->branch_sample_type & INTEL_BRANCH_COUNTERS) {
		err = check_logging(m, option->code);
		if (err)
			return err;
		return offer(m, option, select, NOTE_BRANCH_STACK | NOTE_LBR | EVTSEL_LOG_IN_LBR);
	}
	if (wants_call_stack(m))
		return offer(m, option, select | LBR_SELECT_CALL_STACK,
			     NOTE_BRANCH_STACK | NOTE_TASK_LBR);
	return offer(m, option, select, NOTE_BRANCH_STACK | NOTE_LBR);
}

int xpmu_intel_offer_with_lbr(struct xpmu_mapping *m, const struct xpmu_option *option)
{
	int err;

	if (m->attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		return offer_with_stack(m, option);
	if (!rewinds(m))
		return xpmu_offer(m, option);

	/* More branches than it needs do a rewind no harm, and let it run beside others. */
	err = offer(m, option, LBR_EVERYTHING & ~wanted_for_rewind(m), NOTE_LBR);
	if (err || wanted_for_rewind(m) == LBR_EVERYTHING || is_unfiltered(m))
		return err;
	return offer(m, option, 0, NOTE_LBR);
}

int xpmu_intel_offer_guest_lbr(struct xpmu_mapping *m)
{
	const struct xpmu_option option = {
		.code = INTEL_GUEST_LBR, .counters = BIT(INTEL_GUEST_LBR_COUNTER),
	};
	int err;

	if (!wants_call_stack(m) || m->attr->sample_period || m->attr->precise_ip)
		return xpmu_refuse(m->reason, -EINVAL,
				   "config: a guest's LBR must be a call stack, with no period");

	if (intel_lbr_is_architectural(intel_model_of(m->caps)))
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "config: KVM gives no guest the architectural LBR");

	err = check_stack(m);
	if (err)
		return err;
	return offer(m, &option, LBR_SELECT_GUEST, NOTE_TASK_LBR);
}
