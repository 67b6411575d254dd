// SPDX-License-Identifier: GPL-2.0
/* The attribute rules on ARMv7: each field is honoured or refused, with the right errno. */
#include <sys/syscall.h>

#include "lib/test.h"

#define CACHE(cache, op, result) \
	ATTR(.type = PERF_TYPE_HW_CACHE, .config = (cache) | (op) << 8 | (result) << 16)

static int pmu_type(void)
{
	return (int)strtol(pmu_text("type"), NULL, 10);
}

TEST(generic_event_that_the_cpu_lacks)
{
	EXPECT_EQ(event_open(GENERIC(PERF_COUNT_HW_REF_CPU_CYCLES), NO_GROUP), -ENOENT);
	EXPECT_EQ(event_open(CACHE(PERF_COUNT_HW_CACHE_NODE, 0, 0), NO_GROUP), -ENOENT);
}

TEST(generic_event_that_perf_lacks)
{
	EXPECT_EQ(event_open(GENERIC(1000), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(CACHE(PERF_COUNT_HW_CACHE_MAX, 0, 0), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(CACHE(0, PERF_COUNT_HW_CACHE_OP_MAX, 0), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(CACHE(0, 0, PERF_COUNT_HW_CACHE_RESULT_MAX), NO_GROUP), -EINVAL);
}

TEST(other_pmus_event_is_passed_on)
{
	EXPECT_EQ(event_open(ATTR(.type = 9999), NO_GROUP), -ENOENT);
	EXPECT_STREQ(last_entry(), "");
}

TEST(every_way_to_name_the_pmu)
{
	uint64_t extended = (uint64_t)pmu_type() << PERF_PMU_TYPE_SHIFT;

	EXPECT_GE(event_open(RAW(0x03), NO_GROUP), 0);
	EXPECT_GE(event_open(ATTR(.type = pmu_type(), .config = 0x03), NO_GROUP), 0);
	EXPECT_GE(event_open(GENERIC(extended | PERF_COUNT_HW_CPU_CYCLES), NO_GROUP), 0);
}

TEST(raw_code_outside_the_table_opens)
{
	EXPECT_GE(event_open(RAW(0xee), NO_GROUP), 0);
}

TEST(perfs_default_exclusion_opens)
{
	EXPECT_GE(event_open(CYCLES(.exclude_guest = 1), NO_GROUP), 0);
}

TEST(reserved_bits_are_refused)
{
	EXPECT_EQ(event_open(RAW(0x108), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(RAW(1ULL << 63), NO_GROUP), -EINVAL);
}

TEST(stray_config_words_are_refused)
{
	/* These headers may be too old to name config3, which comes after sig_data. */
	uint64_t attr[32] = {};

	EXPECT_EQ(event_open(CYCLES(.config1 = 1), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(RAW(0x03, .config2 = 1), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(CYCLES(.bp_type = 1), NO_GROUP), -EINVAL);

	memcpy(attr, &(struct perf_event_attr){ .size = sizeof(attr) }, PERF_ATTR_SIZE_VER7);
	attr[PERF_ATTR_SIZE_VER7 / sizeof(*attr)] = 1;
	EXPECT_EQ(syscall(SYS_perf_event_open, attr, 0, -1, -1, 0) < 0 ? errno : 0, EINVAL);
}

TEST(precise_ip_is_refused)
{
	for (int level = 1; level <= 3; level++)
		EXPECT_EQ(event_open(CYCLES(.sample_period = MILLION, .precise_ip = level),
				     NO_GROUP), -EOPNOTSUPP);
}

TEST(branch_stack_is_refused)
{
	EXPECT_EQ(event_open(CYCLES(.sample_period = MILLION,
				    .sample_type = PERF_SAMPLE_BRANCH_STACK,
				    .branch_sample_type = PERF_SAMPLE_BRANCH_ANY), NO_GROUP),
		  -EOPNOTSUPP);
}

TEST(exclude_idle_is_refused)
{
	EXPECT_EQ(event_open(CYCLES(.exclude_idle = 1), NO_GROUP), -EOPNOTSUPP);
}

TEST(exclude_host_is_refused)
{
	EXPECT_EQ(event_open(CYCLES(.exclude_host = 1), NO_GROUP), -EOPNOTSUPP);
}

TEST_HARNESS_MAIN
