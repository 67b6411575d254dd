// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's architectural performance monitoring, versions 2 to 6: the ways to count
 * an event. From "Performance Monitoring" in volume 3B of Intel's SDM.
 */
#include "decode.h"

#define LEAST_CHECKPOINTED_PERIOD	0x7fffffff

/* Event 0 with unit mask n + 1 is how Intel's lists name fixed counter n. */
static u32 counters_for(const struct intel_model *model, u64 code)
{
	u64 event = code & EVTSEL_EVENT, unit_mask = (code & EVTSEL_UMASK) >> 8;
	u64 plain = code & ~EVTSEL_ANY;
	u32 counters = INTEL_ALL_PMCS;

	if (!event && unit_mask - 1 < INTEL_MAX_FIXED)
		return plain & ~X86_CODE ? 0 : INTEL_FIXED_CTR(unit_mask - 1);
	if (plain == INTEL_INSTRUCTIONS)
		return counters | INTEL_FIXED_CTR(0);
	if (plain == INTEL_CYCLES)
		return counters | INTEL_FIXED_CTR(1);

	for (unsigned int i = 0; i < model->on_first_four.nr; i++)
		if (event >= model->on_first_four.item[i].first &&
		    event <= model->on_first_four.item[i].last)
			counters = INTEL_PMCS(0, 3);
	for (unsigned int i = 0; i < model->wider.nr; i++)
		if (plain == model->wider.item[i].code)
			counters |= model->wider.item[i].counters;
	return counters;
}

/* Only a generic event goes by CPUID: a raw code is counted as it is given. */
static int check_cpuid(struct xpmu_mapping *m, u64 *code)
{
	u64 other_branch_misses = intel_model_of(m->caps)->other_branch_misses;
	const struct xpmu_named_event *arch_events = m->caps->table->family->events.item;

	for (unsigned int i = 0; i < INTEL_NR_ARCH_EVENTS; i++) {
		if (m->attr->type != PERF_TYPE_HARDWARE || arch_events[i].code != *code ||
		    !(m->caps->features & INTEL_LACKS_EVENT(i)))
			continue;
		if (m->attr->config == PERF_COUNT_HW_REF_CPU_CYCLES) {
			*code = INTEL_REF_CYCLES;
			break;
		}
		if (*code != INTEL_BRANCH_MISSES || !other_branch_misses)
			return xpmu_refuse(m->reason, -ENOENT,
					   "config: CPUID says that this %s lacks it", cpu_of(m));
		*code = other_branch_misses;
	}
	return 0;
}

static int check_flags(struct xpmu_mapping *m, u64 code)
{
	const struct perf_event_attr *attr = m->attr;
	u32 features = m->caps->features;

	if (code & EVTSEL_ANY && !(features & INTEL_HAS_ANY_THREAD))
		return xpmu_refuse(m->reason, -EINVAL, "config: this %s lacks the any bit",
				   cpu_of(m));
	if (code & INTEL_EQ && !(features & INTEL_HAS_EQ))
		return xpmu_refuse(m->reason, -EINVAL, "config: this %s lacks the eq bit",
				   cpu_of(m));
	if (code & INTEL_UMASK2 && !(features & INTEL_HAS_UMASK2))
		return xpmu_refuse(m->reason, -EINVAL, "config: this %s's unit mask has 8 bits",
				   cpu_of(m));
	if (code & INTEL_IN_TX && !(features & INTEL_HAS_TSX))
		return xpmu_refuse(m->reason, -EINVAL, "config: this %s has no TSX", cpu_of(m));
	if (code & (INTEL_IN_TX | INTEL_IN_TX_CP) && code & EVTSEL_ANY)
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "config: in_tx and in_tx_cp do not go with any");
	/*
	 * An overflow aborts the transaction, and a checkpointed counter is then rolled back.
	 * A very long period only serves to notice a wrap, and is how a hypervisor counts.
	 */
	if (code & INTEL_IN_TX_CP && attr->sample_period &&
	    (attr->freq || attr->sample_period < LEAST_CHECKPOINTED_PERIOD))
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "sample_period: an overflow would undo an in_tx_cp count");
	return 0;
}

/* These events add to the other thread's counter of the same number, whatever that counts. */
static int isolate(struct xpmu_mapping *m, struct xpmu_option *option)
{
	const struct xpmu_caps *caps = m->caps;

	if ((option->code & EVTSEL_EVENT & ~3ULL) != 0xd0 ||
	    !(intel_model_of(caps)->quirks & INTEL_LEAKS_ACROSS_THREADS))
		return 0;

	/* A table may have a list of resources of its own, without this one. */
	if (caps->isolation)
		xpmu_claim(&option->claims, caps->table->resources.item, __ffs(caps->isolation), 1);
	else if (caps->features & INTEL_SMT_IS_ON)
		return xpmu_refuse(m->reason, -EOPNOTSUPP,
				   "config: with SMT on, it corrupts the other thread's counts");
	return 0;
}

/* Intel asks for the auxiliary event to be scheduled with load latency; its count is of no use. */
static int pair_with_auxiliary(struct xpmu_mapping *m, struct xpmu_option *option)
{
	u64 code = option->code & X86_CODE;

	if (code == INTEL_AUXILIARY_LOAD)
		option->claims.provides |= BIT(INTEL_AUXILIARY_SERVICE);
	if (code != INTEL_LOAD_LATENCY || !(m->attr->sample_type & PERF_SAMPLE_DATA_SRC))
		return 0;

	/* At this errno, the perf tool tells its user which event to add. */
	if (m->leader == m->attr)
		return xpmu_refuse(m->reason, -ENODATA,
				   "sample_type: a data source needs mem-loads-aux in its group");
	option->claims.needs |= BIT(INTEL_AUXILIARY_SERVICE);
	return 0;
}

static bool is_offcore(const struct intel_extra *extra)
{
	return extra->resource == INTEL_OFFCORE_0 || extra->resource == INTEL_OFFCORE_1;
}

static int check_extra(struct xpmu_mapping *m, const struct intel_extra *extra)
{
	const char *msr = xpmu_intel_per_thread[extra->resource].name;

	if (m->caps->features & INTEL_LACKS_MSR(extra->resource))
		return xpmu_refuse(m->reason, -EOPNOTSUPP, "config: this machine has no %s", msr);
	if (m->config1 & ~extra->valid)
		return xpmu_refuse(m->reason, -EINVAL, "config1: bits 0x%llx are reserved in %s",
				   m->config1 & ~extra->valid, msr);
	if (!m->config1 && extra->resource != INTEL_LATENCY)
		return xpmu_refuse(m->reason, -EINVAL, "config1: with 0 in %s it counts nothing",
				   msr);
	return 0;
}

static int offer_with_extra(struct xpmu_mapping *m, const struct xpmu_option *plain,
			    const struct intel_extra *extra)
{
	struct xpmu_option option = *plain;

	option.code = (option.code & ~X86_CODE) | extra->code;
	option.config = (option.config & ~X86_CODE) | extra->code;
	xpmu_claim(&option.claims, m->caps->table->resources.item, extra->resource, m->config1);
	return xpmu_intel_offer_with_lbr(m, &option);
}

static bool can_stand_in(const struct xpmu_mapping *m, const struct intel_extra *other,
			 const struct intel_extra *extra)
{
	return other != extra && is_offcore(other) && is_offcore(extra) &&
	       !(m->config1 & ~other->valid) &&
	       !(m->caps->features & INTEL_LACKS_MSR(other->resource));
}

static int offer(struct xpmu_mapping *m, const struct xpmu_option *option)
{
	const struct intel_model *model = intel_model_of(m->caps);
	const struct intel_extra *extra = NULL;
	int err;

	for (unsigned int i = 0; i < model->extras.nr; i++)
		if (model->extras.item[i].code == (option->code & X86_CODE))
			extra = &model->extras.item[i];
	if (!extra) {
		/* PCM leaves an offcore event's mask in the attribute for the next event. */
		m->config1 = 0;
		return xpmu_intel_offer_with_lbr(m, option);
	}

	err = check_extra(m, extra);
	if (err)
		return err;

	err = offer_with_extra(m, option, extra);
	for (unsigned int i = 0; i < model->extras.nr && !err; i++)
		if (can_stand_in(m, &model->extras.item[i], extra))
			err = offer_with_extra(m, option, &model->extras.item[i]);
	return err;
}

/* The core takes an option's lowest counter, and these fixed ones come after the general ones. */
static int offer_fixed_first(struct xpmu_mapping *m, struct xpmu_option *option)
{
	unsigned long general = option->counters & ~INTEL_HIGH_FIXED;
	int err = 0;

	/* Only a general counter can be logged in the LBR. */
	if (!general || !(m->attr->branch_sample_type & INTEL_BRANCH_COUNTERS)) {
		option->counters &= INTEL_HIGH_FIXED;
		err = offer(m, option);
	}
	option->counters = general;
	return err || !general ? err : offer(m, option);
}

int xpmu_intel_decode(struct xpmu_mapping *m, u64 code)
{
	const struct intel_model *model = intel_model_of(m->caps);
	struct xpmu_option option = {};
	int err;

	if (code == INTEL_GUEST_LBR && m->attr->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	    m->excluded & XPMU_HOST)
		return xpmu_intel_offer_guest_lbr(m);

	code &= ~intel_idle_flags(m);
	err = check_cpuid(m, &code);
	if (err)
		return err;
	err = check_flags(m, code);
	if (err)
		return err;

	option.code = code;
	option.config = x86_event_select(code, m->excluded) |
			(m->excluded & XPMU_GUEST ? NOTE_HOST_ONLY : 0) |
			(m->excluded & XPMU_HOST ? NOTE_GUEST_ONLY : 0);
	if (unlikely(intel_is_topdown(m, code)))
		return xpmu_intel_offer_topdown(m, &option);

	option.counters = counters_for(model, code);
	if (m->caps->features & INTEL_SPARES_TSX)
		option.counters &= ~INTEL_TSX_COUNTER;
	err = isolate(m, &option);
	if (err)
		return err;
	if (m->attr->precise_ip || intel_wants_xmm(m->attr)) {
		err = xpmu_intel_use_pebs(m, &option);
		if (err)
			return err;
	}
	if (model->quirks & INTEL_LOADS_NEED_AUXILIARY) {
		err = pair_with_auxiliary(m, &option);
		if (err)
			return err;
	}

	if (model->quirks & INTEL_PREC_DIST_HAS_STEPS &&
	    (option.code & X86_CODE) == INTEL_PREC_DIST)
		option.config |= NOTE_STEPPED;
	return option.counters & INTEL_HIGH_FIXED ? offer_fixed_first(m, &option) :
						    offer(m, &option);
}

bool xpmu_intel_lacks_event(const struct xpmu_caps *caps, u64 code)
{
	u32 lacking = caps->table->features & ~caps->features;
	u64 event = code & EVTSEL_EVENT;

	/* The perf tool takes an event named slots as a sign that the metrics work. */
	if (code == INTEL_SLOTS)
		return lacking & INTEL_HAS_METRICS;
	/* Event 0x54 counts the causes of aborts, 0xc8 elided locks and 0xc9 transactions. */
	return lacking & INTEL_HAS_TSX && (event == 0x54 || event == 0xc8 || event == 0xc9);
}
