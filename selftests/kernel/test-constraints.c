// SPDX-License-Identifier: GPL-2.0
/*
 * A made-up CPU with every kind of constraint. Real ARM cores have next to none;
 * forced onto one, this runs the whole scheduler under perf, with real counts.
 */
#include "arch-armv7/family.h"
#include "test-constraints.h"

#define PMN(n)		BIT((n) + 1)
#define EXACTLY		0xffff

enum { MUX, POOL, GROUP, SERVICE };

static int decode(struct xpmu_mapping *mapping, u64 code)
{
	static const struct xpmu_range narrow = {
		.mask		= BIT_ULL(TEST_NARROW_BITS) - 1,
		.top_bit	= BIT_ULL(TEST_NARROW_BITS - 1),
		.max_period	= BIT_ULL(TEST_NARROW_BITS - 1) - 1,
		.lowest		= 1 - BIT_ULL(TEST_NARROW_BITS - 1),
	};
	struct xpmu_option option = {
		.code = code,
		.config = armv7_event_type(&armv7_pmuv2, code & 0xff, mapping->excluded),
		.counters = PMN(0) | PMN(1) | PMN(2) | PMN(3),
		.range = code == TEST_NARROW ? &narrow : NULL,
		.is_pair = code == TEST_PAIR,
	};

	return xpmu_offer(mapping, &option);
}

static const char *const counter_names[XPMU_MAX_COUNTERS] = {
	"PMCCNTR", "PMN0", "PMN1", "PMN2", "PMN3",
};

static const struct xpmu_field format[] = {
	{ .name = "event", .mask = 0x00ff },
	{ .name = "tag", .mask = 0xff00 },
};

static const struct xpmu_family family = {
	.backend	= ARMV7_BACKEND,
	.counter_names	= counter_names,
	.width		= 32,
	.overflow_bit	= 32,
	.format		= XPMU_LIST(format),
	.optional_levels = XPMU_HV,
	.filters	= XPMU_USER | XPMU_KERNEL | XPMU_HV,
	.decode		= decode,
	.registers	= XPMU_ON_HOST(armv7_list_registers),
};

static const struct xpmu_named_event events[] = {
	{ TEST_MUX_A, "MUX_A" },
	{ TEST_PROVIDER, "PROVIDER" },
};

static const struct xpmu_resource resources[] = {
	[MUX]		= { .name = "MUX", .kind = XPMU_FIELD },
	[POOL]		= { .name = "POOL", .kind = XPMU_POOL, .capacity = 2 },
	[GROUP]		= { .name = "GROUP", .kind = XPMU_CHOICE },
	[SERVICE]	= { .name = "SERVICE", .kind = XPMU_SERVICE },
};

static const struct xpmu_rule rules[] = {
	XPMU_ONLY_ON(TEST_ON_PMN0, EXACTLY, PMN(0)),
	XPMU_ONLY_ON(TEST_AWAKE_ON_PMN0, EXACTLY, PMN(0)),
	XPMU_ONLY_ON(TEST_ON_PMN01, EXACTLY, PMN(0) | PMN(1)),
	XPMU_ONLY_ON(TEST_ON_PMN3, EXACTLY, PMN(3)),
	XPMU_ONLY_ON(TEST_PAIR, EXACTLY, PMN(0) | PMN(2)),
	XPMU_CLAIMS(TEST_CODE(0x10), 0xf1ff, MUX, 0),
	XPMU_CLAIMS(TEST_CODE(0x11), 0xf1ff, MUX, 1),
	XPMU_CLAIMS(TEST_POOLED, EXACTLY, POOL, 1),
	XPMU_CLAIMS(TEST_GROUPS_01, EXACTLY, GROUP, BIT(0) | BIT(1)),
	XPMU_CLAIMS(TEST_GROUPS_12, EXACTLY, GROUP, BIT(1) | BIT(2)),
	XPMU_CLAIMS(TEST_GROUPS_02, EXACTLY, GROUP, BIT(0) | BIT(2)),
	XPMU_NEEDS(TEST_DEPENDANT, EXACTLY, SERVICE),
	XPMU_PROVIDES(TEST_PROVIDER, EXACTLY, SERVICE),
	XPMU_PROVIDES(TEST_UNDERSTUDY_ON, EXACTLY, SERVICE),
};

static const struct xpmu_synonyms synonyms[] = {
	XPMU_SYNONYMS(TEST_EITHER_A, TEST_EITHER_B),
	XPMU_SYNONYMS(TEST_UNDERSTUDY, TEST_UNDERSTUDY_ON),
	XPMU_TASK_SYNONYMS(TEST_AWAKE_ON_PMN0, TEST_AWAKE),
};

static const struct xpmu_table test_constraints = {
	.name		= "test-constraints",
	.pmu_name	= "armv7_test",
	.source		= "made up for the selftests",
	.family		= &family,
	.counters	= ARMV7_COUNTERS(4),
	.no_sampling	= PMN(3),
	.no_filter	= PMN(3),
	.min_period	= TEST_MIN_PERIOD,
	.events		= XPMU_LIST(events),
	.resources	= XPMU_LIST(resources),
	.rules		= XPMU_LIST(rules),
	.synonyms	= XPMU_LIST(synonyms),
};

XPMU_REGISTER(test_constraints);
