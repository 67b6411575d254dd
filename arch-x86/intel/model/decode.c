// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's architectural performance monitoring, versions 2 to 4: the ways to count
 * an event. From "Performance Monitoring" in volume 3B of Intel's SDM.
 */
#include "image.h"

#define LEAST_CHECKPOINTED_PERIOD	0x7fffffff

#define RULES										\
	[INTEL_PEBS_MODE]	= { "the load latency mode of PEBS" },			\
	[INTEL_PEBS_PER_EVENT]	= { "PEBS for the same event", XPMU_POOL, 1, .by_key = true }, \
	[INTEL_THREAD_ISOLATION] = { "the isolation of events 0xd0 to 0xd3", XPMU_ISOLATION,	\
				     .counters = INTEL_PMCS(0, 3), .shared = true }

const struct xpmu_resource xpmu_intel_per_thread[INTEL_ALL_RESOURCES] = {
	[INTEL_LBR_SELECT]	= { "MSR_LBR_SELECT" },
	[INTEL_OFFCORE_0]	= { "MSR_OFFCORE_RSP_0" },
	[INTEL_OFFCORE_1]	= { "MSR_OFFCORE_RSP_1" },
	[INTEL_LATENCY]		= { "MSR_PEBS_LD_LAT" },
	[INTEL_FRONTEND]	= { "MSR_PEBS_FRONTEND" },
	RULES,
};

const struct xpmu_resource xpmu_intel_per_core[INTEL_ALL_RESOURCES] = {
	[INTEL_LBR_SELECT]	= { "MSR_LBR_SELECT", .shared = true },
	[INTEL_OFFCORE_0]	= { "MSR_OFFCORE_RSP_0", .shared = true },
	[INTEL_OFFCORE_1]	= { "MSR_OFFCORE_RSP_1", .shared = true },
	[INTEL_LATENCY]		= { "MSR_PEBS_LD_LAT", .shared = true },
	[INTEL_FRONTEND]	= { "MSR_PEBS_FRONTEND", .shared = true },
	RULES,
};

const struct xpmu_resource xpmu_intel_per_module[INTEL_ALL_RESOURCES] = {
	[INTEL_LBR_SELECT]	= { "MSR_LBR_SELECT" },
	[INTEL_OFFCORE_0]	= { "MSR_OFFCORE_RSP_0", .shared = true },
	[INTEL_OFFCORE_1]	= { "MSR_OFFCORE_RSP_1", .shared = true },
	[INTEL_LATENCY]		= { "MSR_PEBS_LD_LAT" },
	[INTEL_FRONTEND]	= { "MSR_PEBS_FRONTEND" },
	RULES,
};

static const char *cpu_of(const struct xpmu_mapping *m)
{
	return m->caps->table->name;
}

/* Event 0 with unit mask n + 1 is how Intel's lists name fixed counter n. */
static u32 counters_for(u64 code)
{
	u32 general = INTEL_PMCS(0, INTEL_NR_PMCS - 1);
	u64 unit_mask = (code & EVTSEL_UMASK) >> 8, plain = code & ~EVTSEL_ANY;

	if (!(code & EVTSEL_EVENT) && unit_mask - 1 < INTEL_NR_FIXED)
		return plain & ~X86_CODE ? 0 : BIT(unit_mask - 1);
	if (plain == INTEL_INSTRUCTIONS)
		return general | BIT(0);
	return plain == INTEL_CYCLES ? general | BIT(1) : general;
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

unsigned int xpmu_intel_max_precise(const struct xpmu_caps *caps)
{
	if (!(caps->features & INTEL_HAS_PEBS))
		return 0;
	if (!(caps->features & (INTEL_HAS_LBR | INTEL_HAS_EVENTING_IP)))
		return 1;
	return intel_model_of(caps)->ppp_cycles ? 3 : 2;
}

static int check_precision(struct xpmu_mapping *m)
{
	static const char *const lacking[XPMU_MOST_PRECISE] = {
		"has no PEBS that works",
		"has no LBR that works, to find the instruction with",
		"goes up to 2",
	};
	unsigned int most = xpmu_intel_max_precise(m->caps);

	if (most < XPMU_MOST_PRECISE && m->attr->precise_ip > most)
		return xpmu_refuse(m->reason, -EOPNOTSUPP, "precise_ip: this %s %s", cpu_of(m),
				   lacking[most]);
	if (m->excluded & XPMU_HOST)
		return xpmu_refuse(m->reason, -EOPNOTSUPP, "exclude_host: PEBS is off in guests");
	return 0;
}

/* Before Skylake, a record does not say which of the armed counters it is for. */
static bool records_are_ambiguous(const struct xpmu_caps *caps)
{
	return !(caps->table->family->features & INTEL_RECORDS_NAME_COUNTER) &&
	       hweight32(intel_model_of(caps)->pebs_counters) > 1;
}

/*
 * A key has room only for the event and the unit mask, so the privileges, flags and cmask
 * are hashed into it. One pair of different events in 65,536 gets the same key, and is
 * kept apart without need.
 *
 * A task's event is never taken for a CPU's. perf would not let those take turns, but starve
 * the task's; and they are not in step, since only one of them counts other tasks.
 */
static u64 key_of(u64 select, bool per_task)
{
	/* Every select has the enable bit, so that is free to tell those apart. */
	u32 rest = (u32)(per_task ? select : select & ~EVTSEL_EN) >> XPMU_KEY_BITS;

	return ((select ^ (u32)(rest * 0x9e37)) & X86_CODE) ?: 1;
}

static void claim_pebs(const struct xpmu_mapping *m, struct xpmu_option *option)
{
	const struct xpmu_table *table = m->caps->table;

	/* A table may have a list of its own, without these rules. */
	if (table->resources.nr <= INTEL_PEBS_PER_EVENT ||
	    !table->resources.item[INTEL_PEBS_PER_EVENT].by_key)
		return;

	if (intel_model_of(m->caps)->quirks & INTEL_LATENCY_EXCLUDES_PEBS)
		xpmu_claim(&option->claims, table->resources.item, INTEL_PEBS_MODE,
			   intel_pebs_kind(option->config) == INTEL_PEBS_LOAD_LATENCY);

	/*
	 * Identical events overflow together, and share every record. Their periods make no
	 * difference here: one can be a multiple of the other, or be changed later.
	 */
	if (records_are_ambiguous(m->caps))
		xpmu_claim(&option->claims, table->resources.item, INTEL_PEBS_PER_EVENT,
			   key_of(option->config, m->per_task));
}

static int use_pebs(struct xpmu_mapping *m, struct xpmu_option *option)
{
	const struct intel_model *model = intel_model_of(m->caps);
	enum intel_pebs_kind kind = INTEL_PEBS_PLAIN;
	u64 code = option->code;
	bool capable;

	if (code == INTEL_CYCLES)
		code = m->attr->precise_ip == 3 ? model->ppp_cycles : model->precise_cycles;
	capable = code && (code == model->precise_cycles || code == model->ppp_cycles);

	for (unsigned int i = 0; i < model->precise.nr; i++) {
		const struct intel_precise *row = &model->precise.item[i];

		if ((code & row->mask) == row->code) {
			capable = true;
			kind = row->kind > kind ? row->kind : kind;
		}
	}
	if (!capable && model->quirks & INTEL_PRECISE_IS_OPTIONAL) {
		m->imprecise = true;
		return 0;
	}
	if (!capable)
		return xpmu_refuse(m->reason, -EOPNOTSUPP, "precise_ip: %s has no PEBS for it",
				   cpu_of(m));

	option->code = code;
	/* The record interrupts, and not the overflow. */
	option->config = (x86_event_select(code, m->excluded) & ~EVTSEL_INT) | NOTE_PEBS |
			 (u64)kind << NOTE_KIND_SHIFT;
	option->counters &= model->pebs_counters;
	claim_pebs(m, option);

	if (xpmu_intel_can_gather(m->caps, m->attr)) {
		option->config |= NOTE_GATHER;
		m->constraint.gathers = true;
	}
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

int xpmu_intel_decode(struct xpmu_mapping *m, u64 code)
{
	struct xpmu_option option = {};
	int err;

	if (code == INTEL_GUEST_LBR && m->attr->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	    m->excluded & XPMU_HOST)
		return xpmu_intel_offer_guest_lbr(m);

	/* rr asks for in_tx_cp even without TSX, where there is no abort to leave out. */
	if (!(m->caps->features & INTEL_HAS_TSX))
		code &= ~INTEL_IN_TX_CP;

	err = check_cpuid(m, &code);
	if (err)
		return err;
	err = check_flags(m, code);
	if (err)
		return err;

	option.code = code;
	option.config = x86_event_select(code, m->excluded);
	option.counters = counters_for(code);
	if (m->caps->features & INTEL_SPARES_TSX)
		option.counters &= ~INTEL_TSX_COUNTER;
	err = isolate(m, &option);
	if (err)
		return err;
	if (m->attr->precise_ip) {
		err = check_precision(m);
		if (err)
			return err;
		err = use_pebs(m, &option);
		if (err)
			return err;
	}

	if (m->excluded & XPMU_GUEST)
		option.config |= NOTE_HOST_ONLY;
	if (m->excluded & XPMU_HOST)
		option.config |= NOTE_GUEST_ONLY;
	return offer(m, &option);
}

/* Event 0x54 counts the causes of aborts, 0xc8 elided locks and 0xc9 transactions. */
bool xpmu_intel_lacks_event(const struct xpmu_caps *caps, u64 code)
{
	u64 event = code & EVTSEL_EVENT;

	return caps->table->features & ~caps->features & INTEL_HAS_TSX &&
	       (event == 0x54 || event == 0xc8 || event == 0xc9);
}
