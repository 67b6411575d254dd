// SPDX-License-Identifier: GPL-2.0
/* What must hold of every table, and the ARMv7 encodings. */
#include <kselftest_harness.h>
#include <strings.h>

#include "arch-armv7/family.h"
#include "core/map.h"

#define RAW(code, ...)	(&(struct perf_event_attr){ .type = PERF_TYPE_RAW, .config = (code), \
						    __VA_ARGS__ })

static struct xpmu_option options[XPMU_MAX_OPTIONS];
static struct xpmu_request request;
static struct xpmu_reason reason;

static int map(const struct xpmu_table *table, const struct perf_event_attr *attr)
{
	struct xpmu_unit unit;
	struct xpmu_mapping mapping = {
		.unit = &unit, .attr = attr, .request = &request, .reason = &reason,
	};

	xpmu_unit_init(&unit, table);
	xpmu_reason_clear(&reason);
	xpmu_request_init(&request, attr, options);
	return xpmu_map(&mapping);
}

/* The family's events, then the table's own; NULL after the last. */
static const struct xpmu_named_event *event_at(const struct xpmu_table *table, unsigned int i)
{
	const struct xpmu_event_list *shared = &table->family->events;

	if (i < shared->nr)
		return &shared->item[i];
	return i - shared->nr < table->events.nr ? &table->events.item[i - shared->nr] : NULL;
}

TEST(names_and_codes_are_unique_and_map)
{
	const struct xpmu_named_event *event;

	ASSERT_TRUE(xpmu_tables);
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		const struct xpmu_table *table = link->table;

		EXPECT_TRUE(table->pmu_name && table->source);
		EXPECT_EQ(xpmu_table_by_name(table->name), table);

		for (unsigned int i = 0; (event = event_at(table, i)); i++) {
			EXPECT_EQ(map(table, RAW(event->code)), 0)
				TH_LOG("%s: %s", event->name, reason.text);
			for (unsigned int k = 0; k < i; k++) {
				EXPECT_NE(event_at(table, k)->code, event->code);
				EXPECT_TRUE(strcasecmp(event_at(table, k)->name, event->name))
					TH_LOG("%s repeats %s", table->name, event->name);
			}
		}
	}
}

/* Under one of its codes, at least: a cycle counter has no event number. */
static bool is_counted(const struct xpmu_table *table, const struct xpmu_map_entry *entry)
{
	if (map(table, RAW(entry->code)))
		return false;

	for (unsigned int i = 0; i < request.nr_options; i++)
		if (xpmu_table_event(table, options[i].code))
			return true;
	return false;
}

TEST(maps_lead_to_events_that_the_cpu_has)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		const struct xpmu_table *table = link->table;

		for (int id = 0; id < PERF_COUNT_HW_MAX; id++) {
			const struct xpmu_map_entry *entry = &table->generic[id];

			EXPECT_TRUE(!entry->present || is_counted(table, entry))
				TH_LOG("%s: generic event %d", table->name, id);
		}

		for (int i = 0; i < PERF_COUNT_HW_CACHE_MAX * 6; i++) {
			const struct xpmu_map_entry *entry = &table->cache[i / 6][i / 2 % 3][i % 2];

			EXPECT_TRUE(!entry->present || is_counted(table, entry))
				TH_LOG("%s: cache entry %d", table->name, i);
		}
	}
}

TEST(identities_do_not_clash)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		const struct xpmu_table *table = link->table;
		const char *backend = table->family->backend;

		for (unsigned int i = 0; i < table->ids.nr; i++)
			EXPECT_EQ(xpmu_table_by_id(backend, table->ids.item[i].value), table);
	}
}

TEST(midr_matches_any_revision_and_nothing_else)
{
	EXPECT_EQ(xpmu_table_by_id("armv7", 0x414fc0f3), xpmu_table_by_name("cortex-a15"));
	EXPECT_EQ(xpmu_table_by_id("armv7", 0x413fc082), xpmu_table_by_name("cortex-a8"));
	/* Another maker's part of the same number, and a Cortex-A53 */
	EXPECT_FALSE(xpmu_table_by_id("armv7", 0x514fc0f3));
	EXPECT_FALSE(xpmu_table_by_id("armv7", 0x410fd034));
	EXPECT_FALSE(xpmu_table_by_id("other", 0x414fc0f3));
}

TEST(cycles_leave_the_cycle_counter_only_if_0x11_exists)
{
	static const u64 missing[] = { 0x11 };
	struct xpmu_table table = *xpmu_table_by_name("cortex-a7");

	ASSERT_EQ(map(&table, RAW(ARMV7_CCNT)), 0);
	EXPECT_EQ(request.counters, 0x1fU);
	ASSERT_EQ(map(&table, RAW(0x11)), 0);
	EXPECT_EQ(request.counters, 0x1fU);

	table.missing.item = missing;
	table.missing.nr = 1;
	ASSERT_EQ(map(&table, RAW(ARMV7_CCNT)), 0);
	EXPECT_EQ(request.counters, 0x01U);
	ASSERT_EQ(map(&table, RAW(0x11)), 0);
	EXPECT_EQ(request.counters, 0x1eU);
}

TEST(code_zero_can_be_mapped)
{
	struct perf_event_attr attr = { .config = PERF_COUNT_HW_REF_CPU_CYCLES };
	struct xpmu_table table = *xpmu_table_by_name("cortex-a8");

	EXPECT_EQ(map(&table, &attr), -ENOENT);
	table.generic[attr.config] = (struct xpmu_map_entry)XPMU_CODE(0);
	ASSERT_EQ(map(&table, &attr), 0);
	EXPECT_EQ(options[0].code, 0ULL);
}

TEST(event_without_a_counter_is_refused)
{
	struct xpmu_table table = *xpmu_table_by_name("cortex-a15");

	table.counters = ARMV7_COUNTERS(0);
	EXPECT_EQ(map(&table, RAW(0x08)), -EINVAL);
	EXPECT_STREQ(reason.text, "config: no counter of this cortex-a15 can count it");
}

TEST(too_many_options_are_refused_and_not_dropped)
{
	static const struct xpmu_synonyms many[] = { XPMU_SYNONYMS(1, 2, 3, 4, 5, 6, 7, 0x11) };
	struct xpmu_table table = *xpmu_table_by_name("cortex-a15");

	table.synonyms.item = many;
	table.synonyms.nr = 1;
	EXPECT_EQ(map(&table, RAW(1)), -EINVAL);
	EXPECT_STREQ(reason.text, "config: the cortex-a15 table gives it over 8 options");
}

TEST(long_reason_is_cut_visibly)
{
	xpmu_reason_clear(&reason);
	for (int i = 0; i < 100; i++)
		xpmu_say(&reason, "%s", "0123456789");

	EXPECT_EQ(strlen(reason.text), XPMU_REASON_SIZE - 1UL);
	EXPECT_STREQ(reason.text + XPMU_REASON_SIZE - 5, "5...");
}

TEST_HARNESS_MAIN
