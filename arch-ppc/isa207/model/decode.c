// SPDX-License-Identifier: GPL-2.0
/*
 * What an event claims of the PMU of Power ISA 2.07, 3.0 and 3.1. The register
 * layouts are as Linux's arch/powerpc/perf documents them.
 */
#include "code.h"

#define MOST_THRESHOLD	(0xffULL << 10)

const struct xpmu_resource isa207_resources[ISA207_NR_RESOURCES] = {
	[ISA207_L1_QUALIFIER]	= { .name = "cache_sel" },
	[ISA207_SAMPLING]	= { .name = "sample_mode" },
	[ISA207_THRESHOLD_EVENT] = { .name = "thresh_sel" },
	[ISA207_THRESHOLD_SPAN]	= { .name = "thresh_ctl" },
	[ISA207_THRESHOLD_VALUE] = { .name = "thresh_cmp" },
	[ISA207_FABRIC_MATCH]	= { .name = "the fabric match" },
	[ISA207_SDAR_MODE]	= { .name = "sdar_mode" },
	[ISA207_L2L3_GROUP]	= { .name = "the L2/L3 event group" },
	[ISA207_L2L3_ON_PMC4]	= { .name = "an L2/L3 event on PMC4", .kind = XPMU_SERVICE },
	[ISA207_RADIX_SCOPE]	= { .name = "radix_scope" },
	[ISA207_BRANCH_FILTER]	= { .name = "the branch filter" },
	[ISA207_OWNER]		= { .name = "the EBB bit" },
};

#define SHARED_FIELDS								\
	[ISA207_L1_QUALIFIER]	= { PPC_MMCR1, GENMASK_ULL(47, 46) },		\
	[ISA207_SAMPLING]	= { PPC_MMCRA, GENMASK_ULL(6, 4) | GENMASK_ULL(2, 0) },	\
	[ISA207_THRESHOLD_EVENT] = { PPC_MMCRA, GENMASK_ULL(18, 16) },		\
	[ISA207_THRESHOLD_SPAN]	= { PPC_MMCRA, GENMASK_ULL(15, 8) },		\
	[ISA207_SDAR_MODE]	= { PPC_MMCRA, 3ULL << SDAR_MODE_SHIFT },	\
	[ISA207_BRANCH_FILTER]	= { PPC_MMCRA, GENMASK_ULL(31, 30) }

static const struct ppc_field power8_fields[ISA207_NR_RESOURCES] = {
	SHARED_FIELDS,
	[ISA207_THRESHOLD_VALUE] = { PPC_MMCRA, GENMASK_ULL(41, 32) },
	[ISA207_FABRIC_MATCH]	= { PPC_MMCR1, GENMASK_ULL(43, 36) },
};

static const struct ppc_field power9_fields[ISA207_NR_RESOURCES] = {
	SHARED_FIELDS,
	[ISA207_THRESHOLD_VALUE] = { PPC_MMCRA, GENMASK_ULL(54, 45) },
};

static const struct ppc_field power10_fields[ISA207_NR_RESOURCES] = {
	SHARED_FIELDS,
	[ISA207_THRESHOLD_VALUE] = { PPC_MMCRA, GENMASK_ULL(55, 45) },
	[ISA207_L2L3_GROUP]	= { PPC_MMCR2, GENMASK_ULL(7, 3) },
	[ISA207_RADIX_SCOPE]	= { PPC_MMCR1, BIT_ULL(45) },
};

static unsigned int isa_of(const struct xpmu_mapping *m)
{
	return ppc_family_of(m->caps)->isa;
}

static int refuse_value(const struct xpmu_mapping *m, const char *field, u64 value)
{
	return xpmu_refuse(m->reason, -EINVAL, "config: %s 0x%llx is reserved on %s", field, value,
			   m->caps->table->name);
}

/* User space gets the counters and their interrupts, so perf can add nothing. */
static noinline_for_stack int check_ebb(const struct xpmu_mapping *m, u64 code)
{
	const struct perf_event_attr *attr = m->attr, *leader = m->leader ?: attr;

	if (!ppc_get(PMC, code))
		return xpmu_refuse(m->reason, -EINVAL, "config: an EBB event must name its PMC");
	if (!m->per_task)
		return xpmu_refuse(m->reason, -EINVAL, "pid: an EBB event must follow a task");
	if (!leader->pinned || !leader->exclusive)
		return xpmu_refuse(m->reason, -EINVAL, "%s: an EBB event's leader must have it",
				   leader->pinned ? "exclusive" : "pinned");
	if (attr->sample_period || attr->freq || attr->sample_type)
		return xpmu_refuse(m->reason, -EINVAL,
				   "sample_period: perf cannot sample an EBB event");
	if (attr->inherit || attr->enable_on_exec)
		return xpmu_refuse(m->reason, -EINVAL, "%s: an EBB event cannot have it",
				   attr->inherit ? "inherit" : "enable_on_exec");
	return 0;
}

static int claim_owner(struct xpmu_mapping *m, struct xpmu_option *option, u64 code)
{
	if (code & EBB_BRANCHES && !(code & EBB))
		return xpmu_refuse(m->reason, -EINVAL, "config: only an EBB event can have bit 62");

	ppc_claim(option, ISA207_OWNER, ppc_get(EBB, code));
	if (code & EBB_BRANCHES)
		ppc_claim(option, ISA207_BRANCH_FILTER, ppc_get(EBB_FILTER, code));
	m->constraint.user_owned = code & EBB;
	return code & EBB ? check_ebb(m, code) : 0;
}

static noinline_for_stack int claim_branch_filter(const struct xpmu_mapping *m,
						  struct xpmu_option *option)
{
	/* By the value of MMCRA[IFM]. Only POWER10 has the last two. */
	static const u64 filters[] = {
		PERF_SAMPLE_BRANCH_ANY, PERF_SAMPLE_BRANCH_ANY_CALL,
		PERF_SAMPLE_BRANCH_IND_CALL, PERF_SAMPLE_BRANCH_COND,
	};
	u64 wanted = m->attr->branch_sample_type &
		     ~(PERF_SAMPLE_BRANCH_PLM_ALL | PERF_SAMPLE_BRANCH_NO_FLAGS |
		       PERF_SAMPLE_BRANCH_NO_CYCLES | PERF_SAMPLE_BRANCH_HW_INDEX);
	unsigned int nr = isa_of(m) >= 310 ? 4 : 2;

	for (unsigned int mode = 0; mode < nr; mode++) {
		if (filters[mode] == wanted) {
			ppc_claim(option, ISA207_BRANCH_FILTER, mode);
			return 0;
		}
	}
	return xpmu_refuse(m->reason, -EOPNOTSUPP, "branch_sample_type: %s takes one of %s",
			   m->caps->table->name,
			   nr == 4 ? "any, any_call, ind_call and cond" : "any and any_call");
}

/* Values that POWER9 and POWER10 reserve, whether or not the event is marked. */
static int check_reserved(const struct xpmu_mapping *m, u64 code)
{
	u32 modes = BIT(0x05) | BIT(0x09) | BIT(0x0d) | BIT(0x19) | BIT(0x1a) | BIT(0x1d) |
		    BIT(0x1e) | (isa_of(m) >= 310 ? BIT(0x10) : BIT(0x0c));
	u64 mode = ppc_get(SAMPLE_MODE, code);

	if ((mode & 3) == 3 || modes & BIT(mode))
		return refuse_value(m, "sample_mode", mode);
	if (ppc_get(THRESH_START, code) == 0xf)
		return refuse_value(m, "thresh_start", 0xf);
	if (ppc_get(THRESH_STOP, code) == 0xf)
		return refuse_value(m, "thresh_stop", 0xf);
	return 0;
}

static void claim_threshold(struct xpmu_option *option, u64 code, u64 value)
{
	ppc_claim(option, ISA207_THRESHOLD_EVENT, ppc_get(THRESH_SEL, code));
	ppc_claim(option, ISA207_THRESHOLD_SPAN, ppc_get(THRESH_SPAN, code));
	ppc_claim(option, ISA207_THRESHOLD_VALUE, value);
}

/* A three-bit exponent of 4, and a seven-bit mantissa that must be normalised. */
static int claim_coded_threshold(const struct xpmu_mapping *m, struct xpmu_option *option, u64 code)
{
	u64 value = ppc_get(THRESH_CMP, code);

	if (value >> 7 && !(value & 0x60))
		return refuse_value(m, "thresh_cmp", value);

	claim_threshold(option, code, value);
	return 0;
}

static bool is_l2l3(u64 code)
{
	return ppc_get(UNIT, code) >= 6 && ppc_get(UNIT, code) <= 9;
}

static int offer_power8(struct xpmu_mapping *m, struct xpmu_option *option, u64 code)
{
	/* PM_MRK_FAB_RSP_MATCH and its _CYC, edge bit aside, keep their match in THRESH_SPAN. */
	u64 event = code & (PMC | UNIT | 0xfe);
	int err;

	if (is_l2l3(code) && code & (P8_QUALIFIED | L1_QUALIFIER))
		return xpmu_refuse(m->reason, -EINVAL,
				   "config: only the hypervisor can select that L2/L3 event");
	if (code & P8_QUALIFIED)
		ppc_claim(option, ISA207_L1_QUALIFIER, ppc_get(L1_QUALIFIER, code));

	if (event == 0x30056 || event == 0x4f052) {
		ppc_claim(option, ISA207_FABRIC_MATCH, ppc_get(THRESH_SPAN, code));
		return xpmu_offer(m, option);
	}

	err = claim_coded_threshold(m, option, code);
	if (err)
		return err;
	return xpmu_offer(m, option);
}

/* Marking and continuous sampling of data addresses exclude each other. */
static inline void claim_qualifiers(struct xpmu_option *option, u64 code, u64 sdar_mode)
{
	if (!is_l2l3(code) || code & L1_QUALIFIER)
		ppc_claim(option, ISA207_L1_QUALIFIER, ppc_get(L1_QUALIFIER, code));
	if (code & MARKED || sdar_mode)
		ppc_claim(option, ISA207_SDAR_MODE, code & MARKED ? 0 : sdar_mode);
}

/* The event on PMC4 selects the group of L2/L3 events for all counters. */
static noinline_for_stack int offer_power9_l2l3(struct xpmu_mapping *m, struct xpmu_option *option,
						u64 code)
{
	struct xpmu_option following;
	int err;

	ppc_claim(option, ISA207_L2L3_GROUP, ppc_get(SELECTOR, code));
	following = *option;
	following.counters &= ~PPC_PMC(4);
	following.claims.needs = BIT(ISA207_L2L3_ON_PMC4);
	option->counters &= PPC_PMC(4);
	option->claims.provides = BIT(ISA207_L2L3_ON_PMC4);

	err = xpmu_offer(m, option);
	if (err)
		return err;
	return xpmu_offer(m, &following);
}

static int offer_power9(struct xpmu_mapping *m, struct xpmu_option *option, u64 code)
{
	int err = code & (SAMPLE_MODE | THRESH_SPAN) ? check_reserved(m, code) : 0;

	if (!err && code & (THRESH_SEL | THRESH_SPAN | THRESH_CMP))
		err = claim_coded_threshold(m, option, code);
	if (err)
		return err;

	claim_qualifiers(option, code, ppc_get(P9_SDAR_MODE, code));
	if (is_l2l3(code) && !ppc_family_of(m->caps)->is_architected)
		return offer_power9_l2l3(m, option, code);
	return xpmu_offer(m, option);
}

/* config1 is a plain number; the hardware has an exponent of 4 and an eight-bit mantissa. */
static u64 power10_threshold(u64 number)
{
	u64 exponent = 0;

	for (; number > 0xff; number >>= 2)
		exponent++;
	return exponent << 8 | number;
}

static int offer_power10(struct xpmu_mapping *m, struct xpmu_option *option, u64 code)
{
	u64 threshold = m->config1;
	int err;

	if (threshold > MOST_THRESHOLD)
		return xpmu_refuse(m->reason, -EINVAL, "config1: thresh_cmp cannot be over %llu",
				   MOST_THRESHOLD);

	if (code & (THRESH_SEL | THRESH_SPAN) || threshold)
		claim_threshold(option, code, power10_threshold(threshold));
	if (ppc_get(UNIT, code) == 6)
		ppc_claim(option, ISA207_L2L3_GROUP, ppc_get(L2L3_SEL, code));
	ppc_claim(option, ISA207_RADIX_SCOPE, ppc_get(RADIX_SCOPE, code));
	claim_qualifiers(option, code, ppc_get(P10_SDAR_MODE, code));

	err = check_reserved(m, code);
	if (err)
		return err;
	return xpmu_offer(m, option);
}

/* The field "event" spans these, which the format therefore cannot rule out. */
static u64 unused_bits(unsigned int isa)
{
	return isa >= 310 ? 0 : isa >= 300 ? BIT_ULL(9) : GENMASK_ULL(10, 9);
}

static int offer_fixed(struct xpmu_mapping *m, struct xpmu_option *option, u64 code)
{
	if ((code & ~REQUESTS) != ISA207_PMC5_EVENT && (code & ~REQUESTS) != ISA207_PMC6_EVENT)
		return xpmu_refuse(m->reason, -EINVAL,
				   "config: PMC5 and PMC6 count only r%x and r%x",
				   ISA207_PMC5_EVENT, ISA207_PMC6_EVENT);
	return xpmu_offer(m, option);
}

static int decode(struct xpmu_mapping *m, u64 code)
{
	unsigned int isa = isa_of(m), pmc = ppc_get(PMC, code);
	struct xpmu_option *option;
	int err;

	if (code & unused_bits(isa))
		return xpmu_refuse(m->reason, -EINVAL, "config: bits 0x%llx are reserved on %s",
				   code & unused_bits(isa), m->caps->table->name);
	if (pmc > 6)
		return refuse_value(m, "pmc", pmc);

	option = xpmu_new_option(m, code, (code & ~REQUESTS) | (u64)m->excluded << EXCLUDED_SHIFT,
				 pmc ? PPC_PMC(pmc) : PPC_PMCS(1, 4));
	err = claim_owner(m, option, code);
	if (!err && m->attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		err = claim_branch_filter(m, option);
	if (err)
		return err;
	if (pmc > 4)
		return offer_fixed(m, option, code);

	if (code & MARKED)
		ppc_claim(option, ISA207_SAMPLING,
			  ppc_get(SAMPLE_MODE, code) << 1 | PPC_SAMPLE_ENABLE);
	if (isa >= 310)
		return offer_power10(m, option, code);
	return isa >= 300 ? offer_power9(m, option, code) : offer_power8(m, option, code);
}

/* "event" spans most of the others, and comes first so that sysfs uses it alone. */
#define SHARED_FORMAT(event_bits)				\
	[0] = { "event", GENMASK_ULL((event_bits) - 1, 0), 0 },	\
	{ "pmcxsel", SELECTOR, 0 },				\
	{ "mark", MARKED, 0 },					\
	{ "unit", UNIT, 0 },					\
	{ "pmc", PMC, 0 },					\
	{ "sample_mode", SAMPLE_MODE, 0 },			\
	{ "thresh_sel", THRESH_SEL, 0 },			\
	{ "thresh_stop", THRESH_STOP, 0 },			\
	{ "thresh_start", THRESH_START, 0 },			\
	{ "ebb_ifm", EBB_FILTER, 0 },				\
	{ "ebb_bhrb", EBB_BRANCHES, 0 },			\
	{ "ebb", EBB, 0 }

static const struct xpmu_field power8_format[] = {
	SHARED_FORMAT(50),
	{ "combine", P8_COMBINE, 0 },
	{ "cache_sel", CACHE_SEL, 0 },
	{ "thresh_cmp", THRESH_CMP, 0 },
};

static const struct xpmu_field power9_format[] = {
	SHARED_FORMAT(52),
	{ "combine", COMBINE, 0 },
	{ "cache_sel", CACHE_SEL, 0 },
	{ "thresh_cmp", THRESH_CMP, 0 },
	{ "sdar_mode", P9_SDAR_MODE, 0 },
};

static const struct xpmu_field power10_format[] = {
	SHARED_FORMAT(60),
	{ "radix_scope", RADIX_SCOPE, 0 },
	{ "combine", COMBINE, 0 },
	{ "cache_sel", L1_QUALIFIER, 0 },
	{ "sdar_mode", P10_SDAR_MODE, 0 },
	{ "l2l3_sel", L2L3_SEL, 0 },
	{ "src_sel", GENMASK_ULL(46, 45), 0 },
	{ "invert_bit", BIT_ULL(47), 0 },
	{ "src_mask", GENMASK_ULL(53, 48), 0 },
	{ "src_match", GENMASK_ULL(59, 54), 0 },
	{ "thresh_cmp", GENMASK_ULL(17, 0), 1 },
};

/* The architecture defines only "event". Codes with more bits open too, as with stock. */
#define ARCHITECTED_FORMAT(all_bits)				\
	[0] = { "event", GENMASK_ULL(19, 0), 0 },		\
	{ "pmcxsel", SELECTOR, 0 },				\
	{ "pmc", PMC, 0 },					\
	{ "cpu_specific", GENMASK_ULL((all_bits) - 1, 20), 0 },	\
	{ "ebb_ifm", EBB_FILTER, 0 },				\
	{ "ebb_bhrb", EBB_BRANCHES, 0 },			\
	{ "ebb", EBB, 0 }

static const struct xpmu_field architected300_format[] = { ARCHITECTED_FORMAT(52) };
static const struct xpmu_field architected310_format[] = { ARCHITECTED_FORMAT(60) };

#define ISA207_FAMILY(...)								\
	.common = {									\
		PPC_COMMON_FAMILY,							\
		.filters	= XPMU_USER | XPMU_KERNEL | XPMU_HV | XPMU_IDLE,	\
		.generic_in_sysfs = XPMU_GENERIC_EVENTS,				\
		.decode		= decode,						\
		__VA_ARGS__								\
	},										\
	.finish	= isa207_finish

#define ISA207_MMCRS	(BIT(PPC_MMCR0) | BIT(PPC_MMCR1) | BIT(PPC_MMCR2) | BIT(PPC_MMCRA))

const struct ppc_family isa207_family = {
	ISA207_FAMILY(.format = XPMU_LIST(power8_format), .samples_branches = true),
	.isa	= 207,
	.mmcrs	= ISA207_MMCRS,
	.fields	= power8_fields,
};

const struct ppc_family isa300_family = {
	ISA207_FAMILY(.format = XPMU_LIST(power9_format), .samples_branches = true,
		      .max_offers = 2),
	.isa	= 300,
	.mmcrs	= ISA207_MMCRS,
	.fields	= power9_fields,
};

#define ISA310_REGISTERS								\
	.isa	= 310,									\
	.mmcrs	= ISA207_MMCRS | BIT(PPC_MMCR3),					\
	.fields	= power10_fields,							\
	.idle.mmcr = { [PPC_MMCR0] = PPC_PMCCEXT | PPC_C56RUN, [PPC_MMCRA] = PPC_BHRB_DISABLE }

const struct ppc_family isa310_family = {
	ISA207_FAMILY(.format = XPMU_LIST(power10_format), .samples_branches = true),
	ISA310_REGISTERS,
};

/* The architecture leaves the branch filters to each CPU, so these two sample no branches. */
const struct ppc_family isa300_architected_family = {
	ISA207_FAMILY(.format = XPMU_LIST(architected300_format)),
	.isa	= 300,
	.is_architected = true,
	.mmcrs	= ISA207_MMCRS,
	.fields	= power9_fields,
	.idle.mmcr[PPC_MMCR0] = PPC_C56RUN,
};

const struct ppc_family isa310_architected_family = {
	ISA207_FAMILY(.format = XPMU_LIST(architected310_format)),
	ISA310_REGISTERS,
	.is_architected = true,
};
