// SPDX-License-Identifier: GPL-2.0
/* Each fault that a table can have, planted in a copy of a sound one; and the search bound. */
#include "lib/harness.h"

#include "arch-armv7/family.h"
#include "core/diag/model/check.h"

#define SET(list, ...)						\
	do {							\
		__auto_type to = &(list);			\
		static typeof(*to->item) rows[] = { __VA_ARGS__ };	\
								\
		to->item = rows;				\
		to->nr = ARRAY_SIZE(rows);			\
	} while (0)

#define EXPECT_FAULTS(text)	EXPECT_STREQ(text, faults_of(&self->table))

static struct xpmu_check check;
static char faults[4096];

static void collect(struct xpmu_check *from, const char *fault)
{
	sprintf(strchr(faults, '\0'), "%s%s", from->faults > 1 ? "\n" : "", fault);
}

static const char *faults_of(const struct xpmu_table *table)
{
	check = (struct xpmu_check){ .table = table, .report = collect };
	faults[0] = '\0';
	return xpmu_check_for_kernel(&check) == !faults[0] ? faults : "a wrong verdict";
}

FIXTURE(copy) {
	struct xpmu_table table;
};

FIXTURE_SETUP(copy)
{
	self->table = *xpmu_table_by_name("cortex-a7");
	self->table.name = "t";
	self->table.ids.nr = 0;
	self->table.events.nr = 0;
	ASSERT_STREQ("", faults_of(&self->table));
}

FIXTURE_TEARDOWN(copy)
{
}

TEST_F(copy, duplicate_name)
{
	SET(self->table.events,
	    { 0x40, "A" }, { 0x41, "a" }, { 0x42, "BR_PRED" });
	EXPECT_FAULTS("t: duplicate name a, for events 0x40 and 0x41\n"
		      "t: duplicate name BR_PRED, for events 0x12 and 0x42");
}

TEST_F(copy, unusable_name)
{
	SET(self->table.events, { 0x40, "A,B" }, { 0x41, NULL });
	EXPECT_FAULTS("t: the name of event 0x40 must be letters, digits and _.-\n"
		      "t: the name of event 0x41 must be letters, digits and _.-");
}

TEST_F(copy, code_outside_the_format)
{
	SET(self->table.events, { 0x340, "WIDE" });
	SET(self->table.synonyms, XPMU_SYNONYMS(0x40, 0x141));
	self->table.generic[PERF_COUNT_HW_CPU_CYCLES].code = 0x108;
	EXPECT_FAULTS("t: event WIDE (0x340): config: bits 0x300 are reserved on t\n"
		      "t: synonym 0x141: config: bits 0x100 are reserved on t\n"
		      "t: code 0x108: config: bits 0x100 are reserved on t (the map entry for cycles)");
}

TEST_F(copy, config1_that_nothing_reads)
{
	SET(self->table.events, { 0x40, "MASKED", 1 });
	EXPECT_FAULTS("t: event MASKED (0x40): config1: this event has no use for it");
}

TEST_F(copy, pool_by_key_that_cannot_work)
{
	SET(self->table.resources, { "GOOD", XPMU_POOL, 1, .by_key = true },
	    { "ROOMY", XPMU_POOL, 2, .by_key = true });
	SET(self->table.rules, XPMU_CLAIMS(0x08, 0xff, 0, 0xffff), XPMU_CLAIMS(0x09, 0xff, 0, 0),
	    XPMU_CLAIMS(0x0a, 0xff, 0, 0x10000));
	EXPECT_FAULTS("t: resource 1 is kept by key, but is no pool for 1\n"
		      "t: rule 1: a key of GOOD has 16 bits, and is not 0\n"
		      "t: rule 2: a key of GOOD has 16 bits, and is not 0");
}

TEST_F(copy, event_that_fits_no_counter)
{
	SET(self->table.rules,
	    XPMU_ONLY_ON(0x09, 0xff, BIT(1)), XPMU_ONLY_ON(0x09, 0xff, BIT(2)));
	EXPECT_FAULTS("t: event EXC_TAKEN (0x9): config: no counter of this t can count it");
}

TEST_F(copy, map_entry_with_no_event)
{
	self->table.generic[PERF_COUNT_HW_BUS_CYCLES].code = 0x1a;
	self->table.cache XPMU_CACHE(NODE, WRITE, ACCESS) = (struct xpmu_map_entry)XPMU_CODE(0x77);
	EXPECT_FAULTS("t: code 0x1a: the CPU has no such event (the map entry for bus-cycles)\n"
		      "t: code 0x77: the CPU has no such event (the map entry for node-stores)");
}

TEST_F(copy, clashing_identities)
{
	SET(self->table.ids,
	    { 0x00000001, 0xff000001 }, { 0x4100c082, 0xff00ffff }, { 0x3, 0x1000000 });
	EXPECT_FAULTS("t: identity 0x00000003 has bits outside its mask, so never matches\n"
		      "t: identity 0x410fc082 matches cortex-a8 too");
}

TEST_F(copy, same_identity_for_another_kind_of_core)
{
	SET(self->table.ids, { 0x410fc080, 0xff0ffff0, .core_type = 1 });
	EXPECT_FAULTS("");
}

TEST_F(copy, same_name_as_another)
{
	self->table.name = "cortex-a9";
	EXPECT_FAULTS("cortex-a9: another table has the same name");
}

TEST_F(copy, missing_event_that_never_was)
{
	SET(self->table.missing, 0x50);
	EXPECT_FAULTS("t: .missing has 0x50, which is no event of the family");
}

TEST_F(copy, next_to_nothing)
{
	self->table = (struct xpmu_table){ .name = "T" };
	EXPECT_FAULTS("T: .name must be lower-case letters, digits, '+', '-' and '.'\n"
		      "T: .pmu_name must be letters, digits and '_'\n"
		      "T: .source must say where the facts come from\n"
		      "T: .family is missing");
}

TEST_F(copy, counters)
{
	self->table.no_filter = BIT(7);
	EXPECT_FAULTS("t: .no_sampling or .no_filter has a counter that .counters lacks");
	self->table.counters = BIT(16) | BIT(7);
	EXPECT_FAULTS("t: .counters has counter 16, which the family lacks");
	self->table.counters = 0;
	EXPECT_FAULTS("t: .counters must have 1 to 64 counters");
	self->table.counters = BIT(7);
	self->table.family = xpmu_table_by_name("test-constraints")->family;
	EXPECT_FAULTS("t: .counters has counter 7, which the family lacks");
}

TEST_F(copy, senseless_rules)
{
	SET(self->table.resources, { "POOL", XPMU_POOL, 2 },
	    { "SERVICE", XPMU_SERVICE, 0 }, { "GROUP", XPMU_CHOICE, 0 }, { NULL, XPMU_FIELD, 0 });
	SET(self->table.rules,
	    XPMU_ONLY_ON(0x13, 0x0f, 2), XPMU_CLAIMS(1, 0xff, 4, 0), XPMU_CLAIMS(1, 0xff, 0, 3),
	    XPMU_CLAIMS(1, 0xff, 1, 0), XPMU_NEEDS(1, 0xff, 0), XPMU_CLAIMS(1, 0xff, 2, 0));
	EXPECT_FAULTS("t: resource 3 has no name\n"
		      "t: rule 0: 0x13 has bits outside its mask, so never matches\n"
		      "t: rule 1: there is no resource 4\n"
		      "t: rule 2: POOL can never meet a claim of 3\n"
		      "t: rule 3: SERVICE is a service\n"
		      "t: rule 4: POOL is not a service\n"
		      "t: rule 5: GROUP can never meet a claim of 0");
}

TEST_F(copy, senseless_isolation)
{
	SET(self->table.resources, { "LEAK", XPMU_ISOLATION, .shared = true, .counters = 6 },
	    { "UNSHARED", XPMU_ISOLATION, .counters = 6 });
	SET(self->table.rules, XPMU_CLAIMS(1, 0xff, 0, 2));
	EXPECT_FAULTS("t: resource 1 is isolation, but lacks .shared or .counters\n"
		      "t: more than one resource is isolation\n"
		      "t: rule 0: a claim on LEAK is 1");
}

TEST_F(copy, more_claims_than_an_option_holds)
{
	static struct xpmu_resource resources[XPMU_MAX_CLAIMS + 1];
	static struct xpmu_rule rules[XPMU_MAX_CLAIMS + 1];

	for (unsigned int i = 0; i < ARRAY_SIZE(rules); i++) {
		resources[i].name = "FIELD";
		rules[i] = (struct xpmu_rule)XPMU_CLAIMS(0x09, 0xff, i, 1);
	}
	self->table.resources = (typeof(self->table.resources))XPMU_LIST(resources);
	self->table.rules = (typeof(self->table.rules))XPMU_LIST(rules);
	EXPECT_FAULTS("t: event EXC_TAKEN (0x9): config: the t table gives it over 16 claims");

	/* A claim of 0 takes no room. */
	rules[3].value = 0;
	EXPECT_FAULTS("");
}

/* Each event has two options that differ in claims. solver_test holds searches to their bound. */
TEST_F(copy, search_bound)
{
	self->table.counters = ARMV7_COUNTERS(4) & ARMV7_EVENT_COUNTERS;
	SET(self->table.resources, { "POOL", XPMU_POOL, 100 });
	SET(self->table.rules, XPMU_CLAIMS(0x1d, 0xff, 0, 1));
	SET(self->table.synonyms, XPMU_SYNONYMS(0x19, 0x1d));
	ASSERT_STREQ("", faults_of(&self->table));
	EXPECT_EQ(xpmu_search_bound(&check), 2 + 4 + 8 + 16 + 32ULL);
}

TEST_F(copy, search_bound_out_of_hand)
{
	self->table.counters = ARMV7_COUNTERS(10);
	SET(self->table.resources, { "FIELD" });
	SET(self->table.rules, XPMU_CLAIMS(0x1d, 0xff, 0, 1), XPMU_CLAIMS(0x18, 0xff, 0, 2));
	SET(self->table.synonyms, XPMU_SYNONYMS(0x19, 0x1d, 0x18));
	EXPECT_TRUE(strstr(faults_of(&self->table), "t: its search bound is over 100000 steps"));
	EXPECT_TRUE(strstr(faults, "steps: an event can have 3 choices, on 11 counters"));
	EXPECT_EQ(check.faults, 1U);

	/* libxpmu has no interrupts to keep waiting, and takes it. */
	EXPECT_TRUE(xpmu_check_table(&check));
}

TEST_HARNESS_MAIN
