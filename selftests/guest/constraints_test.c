// SPDX-License-Identifier: GPL-2.0
/* Every kind of constraint, under perf. It needs xpmu.cpu=test-constraints. */
#include "../kernel/test-constraints.h"
#include "lib/test.h"

#define ON_CPU(code, ...)	open_on_quiet_cpu(RAW(code, USER, __VA_ARGS__))
#define JOIN(code, leader)	event_open(RAW(code, USER), leader)
#define LEAD(code)		event_open(RAW(code, USER, OFF), NO_GROUP)

/* Whoever prints this test's output would be counted too, so let it finish. */
static int open_on_quiet_cpu(const struct perf_event_attr *attr)
{
	usleep(10000);
	return event_open_cpu(attr, 0);
}

/* Run a group, and return what one of its events counted in that time. */
static uint64_t counted(int leader, int fd)
{
	uint64_t before = event_count(fd);

	spin_counted(leader, MILLION);
	return event_count(fd) - before;
}

#define EXPECT_COUNTS(leader, fd)	EXPECT_NEAR(counted(leader, fd), MILLION, 2 * SLACK)

TEST(masks_fit_in_any_order)
{
	int leader = LEAD(TEST_ANYWHERE);
	int second = JOIN(TEST_ON_PMN01, leader), third = JOIN(TEST_ON_PMN0, leader);

	EXPECT_COUNTS(leader, leader);
	EXPECT_COUNTS(leader, second);
	EXPECT_COUNTS(leader, third);
	EXPECT_REFUSED(JOIN(TEST_ON_PMN0, leader), EINVAL,
		       "2 events compete for 1 counter (PMN0): 2 x r108:u");
}

TEST(chain_of_running_events_moves_and_loses_nothing)
{
	int first = ON_CPU(TEST_ON_PMN01, .pinned = 1);
	int second = ON_CPU(TEST_ANYWHERE, .pinned = 1);
	int newcomer = LEAD(TEST_ON_PMN0);
	uint64_t lead = event_count(first);

	lead -= event_count(second);
	spin(MILLION);
	EXPECT_COUNTS(newcomer, newcomer);
	EXPECT_STREQ(file_text(REGISTER_DUMP), "1 0x80000008\n2 0x80000008\n");
	EXPECT_GT(event_count(first), 2 * MILLION);
	EXPECT_NEAR(event_count(first) - event_count(second), lead, SLACK);
}

/* Two events take PMN0 and PMN1, and must both make way. PMN3 cannot filter. */
TEST(pair_takes_two_counters_and_moves_others)
{
	int first = open_on_quiet_cpu(RAW(TEST_ANYWHERE, .pinned = 1));
	int second = open_on_quiet_cpu(RAW(TEST_ANYWHERE, .pinned = 1));
	int pair = LEAD(TEST_PAIR);
	uint64_t before = event_count(first);

	EXPECT_COUNTS(pair, pair);
	EXPECT_STREQ(file_text(REGISTER_DUMP), "2 0x8000008\n3 0x8000008\n");
	EXPECT_GT(event_count(first), before + MILLION);
	EXPECT_TRUE(event_ran_throughout(second));

	ASSERT_GE(JOIN(TEST_ANYWHERE, pair), 0);
	EXPECT_REFUSED(JOIN(TEST_ANYWHERE, pair), EINVAL,
		       "3 events, 1 of them on a pair of counters, compete for 3 counters (PMN0 PMN1 PMN2): r5008:u, 2 x r8:u");
}

/* The narrow one is reloaded many times, at each of which the other is paused too. */
TEST(options_have_their_own_widths)
{
	int narrow = LEAD(TEST_NARROW), wide = JOIN(TEST_ANYWHERE, narrow);

	spin_counted(narrow, 32ULL << TEST_NARROW_BITS);
	EXPECT_NEAR(event_count(wide), 32ULL << TEST_NARROW_BITS, 2 * SLACK);
	EXPECT_EQ(event_count(narrow), event_count(wide));
}

TEST(failed_group_moves_nothing)
{
	int leader = LEAD(TEST_ON_PMN0), member = JOIN(TEST_MUX_B, leader);

	ASSERT_GE(ON_CPU(TEST_MUX_A, .pinned = 1), 0);
	EXPECT_EQ(counted(leader, member), 0ULL);
	EXPECT_STREQ(file_text(REGISTER_DUMP), "0 0x80000008\n");
	EXPECT_TRUE(last_reason_is("starved",
				   "MUX cannot hold two values: pinned r1008:u (MUX_A), r1108:u"));
}

/* Each member of the child's group needs the solver: one to get on, one to be turned away. */
TEST(inherited_group_under_a_software_leader)
{
	const struct perf_event_attr *dummy = ATTR(.type = PERF_TYPE_SOFTWARE, .inherit = 1,
						   .config = PERF_COUNT_SW_DUMMY);
	int fits = event_open(RAW(TEST_ON_PMN0, USER, .inherit = 1), event_open(dummy, NO_GROUP));
	int clashes = event_open(RAW(TEST_MUX_B, USER, .inherit = 1), event_open(dummy, NO_GROUP));
	pid_t child;

	ASSERT_GE(ON_CPU(TEST_MUX_A, .pinned = 1), 0);
	MUST(!ioctl(clashes, PERF_EVENT_IOC_RESET, 0));
	child = fork();
	if (!child) {
		spin(100 * MILLION);
		_exit(0);
	}
	reap(child);

	EXPECT_GT(event_count(fits), 30 * MILLION);
	EXPECT_EQ(event_count(clashes), 0ULL);
}

TEST(field_must_agree)
{
	int leader = LEAD(TEST_MUX_A);

	ASSERT_GE(JOIN(TEST_ANYWHERE, leader), 0);
	EXPECT_COUNTS(leader, JOIN(TEST_MUX_A, leader));
	EXPECT_REFUSED(JOIN(TEST_MUX_B, leader), EINVAL,
		       "MUX cannot hold two values: r1008:u (MUX_A), r1108:u");
}

TEST(field_is_free_once_its_users_leave)
{
	int a = LEAD(TEST_MUX_A), b = LEAD(TEST_MUX_B);

	EXPECT_COUNTS(a, a);
	EXPECT_COUNTS(b, b);
}

TEST(running_event_switches_to_a_synonym)
{
	int either = ON_CPU(TEST_EITHER_A, .pinned = 1);
	int a = LEAD(TEST_MUX_A), b = LEAD(TEST_MUX_B);

	EXPECT_COUNTS(b, b);
	EXPECT_COUNTS(a, either);
	EXPECT_TRUE(event_ran_throughout(a));
}

TEST(pool_has_a_capacity)
{
	int leader = LEAD(TEST_POOLED);

	EXPECT_COUNTS(leader, JOIN(TEST_POOLED, leader));
	EXPECT_REFUSED(JOIN(TEST_POOLED, leader), EINVAL, "POOL has room for only 2: 3 x r2008:u");
}

/* Any two of the three have a group in common. */
TEST(choices_must_intersect)
{
	int leader = LEAD(TEST_GROUPS_01);

	EXPECT_COUNTS(leader, JOIN(TEST_GROUPS_12, leader));
	EXPECT_REFUSED(JOIN(TEST_GROUPS_02, leader), EINVAL,
		       "no GROUP suits them all: r3008:u, r3108:u, r3208:u");
}

TEST(provider_must_come_first)
{
	int leader = LEAD(TEST_ANYWHERE);

	EXPECT_REFUSED(LEAD(TEST_DEPENDANT), EINVAL, "SERVICE is needed and missing: r4008:u");
	EXPECT_REFUSED(JOIN(TEST_DEPENDANT, leader), EINVAL,
		       "SERVICE is needed and missing: r4008:u");
	ASSERT_GE(JOIN(TEST_PROVIDER, leader), 0);
	EXPECT_COUNTS(leader, JOIN(TEST_DEPENDANT, leader));
}

/* When its leader is closed, it goes on by itself. */
static int dependant_on_cpu(void)
{
	int leader = ON_CPU(TEST_PROVIDER);
	int fd = event_open_at(RAW(TEST_DEPENDANT, USER), -1, 0, leader);

	close(leader);
	event_disable(fd);
	MUST(!ioctl(fd, PERF_EVENT_IOC_RESET, 0));
	event_enable(fd);
	return fd;
}

TEST(dependant_alone_does_not_run)
{
	int fd = dependant_on_cpu();

	spin(MILLION);
	EXPECT_EQ(event_count(fd), 0ULL);
	EXPECT_TRUE(last_reason_is("starved", "SERVICE is needed and missing: r4008:u"));
}

TEST(dependant_stops_when_the_last_provider_leaves)
{
	int first = ON_CPU(TEST_PROVIDER), last = ON_CPU(TEST_PROVIDER);
	int fd = dependant_on_cpu(), bystander;
	struct reading stopped;

	close(first);
	bystander = ON_CPU(TEST_ANYWHERE);
	spin(MILLION);
	close(last);
	spin(MILLION);
	stopped = event_read(fd);
	spin(MILLION);

	EXPECT_NEAR(event_count(fd), MILLION, 5 * SLACK);
	EXPECT_EQ(event_read(fd).running, stopped.running);
	EXPECT_NEAR(event_count(bystander), 3 * MILLION, 10 * SLACK);
	EXPECT_TRUE(last_reason_is("stranded", "SERVICE is needed and missing: r4008:u"));

	ASSERT_GE(ON_CPU(TEST_PROVIDER, .pinned = 1), 0);
	EXPECT_COUNTS(fd, fd);
}

TEST(another_event_takes_over_as_provider)
{
	int provider = ON_CPU(TEST_PROVIDER), understudy = ON_CPU(TEST_UNDERSTUDY);
	int fd = dependant_on_cpu();

	close(provider);
	spin(MILLION);
	EXPECT_NEAR(event_count(fd), MILLION, 5 * SLACK);
	EXPECT_NEAR(event_count(understudy), MILLION, 5 * SLACK);
	EXPECT_STREQ(last_entry(), "");
}

/* On this table PMN3 is taken to be mute, though it does interrupt. */
TEST(counter_that_cannot_interrupt_is_polled)
{
	int fd = event_open(RAW(TEST_ON_PMN3), NO_GROUP);

	spin(MILLION);
	EXPECT_TRUE(strstr(file_text("/proc/timer_list"), "xpmu_poll"));
	close(fd);
	usleep(250000);
	EXPECT_FALSE(strstr(file_text("/proc/timer_list"), "xpmu_poll"));
}

TEST(counter_properties_trim_the_mask)
{
	EXPECT_REFUSED(event_open(RAW(TEST_ON_PMN3, .sample_period = MILLION), NO_GROUP),
		       EOPNOTSUPP, "sample_period: no counter that counts it can sample");
	EXPECT_REFUSED(LEAD(TEST_ON_PMN3), EOPNOTSUPP,
		       "exclude_kernel: no counter that suits it can filter");
	ASSERT_GE(event_open(RAW(TEST_ON_PMN3), NO_GROUP), 0);
	EXPECT_STREQ(file_text(REGISTER_DUMP), "3 0x8000008\n");
}

TEST(minimum_period_holds_at_open_and_later)
{
	const char *reason = "sample_period: 999 is below test-constraints's minimum of 1000";
	int fd = event_open(RAW(TEST_MUX_A, OFF, .sample_period = TEST_MIN_PERIOD), NO_GROUP);
	uint64_t period = TEST_MIN_PERIOD - 1;

	EXPECT_STREQ(pmu_text("caps/min_period"), "1000\n");
	EXPECT_REFUSED(ioctl(fd, PERF_EVENT_IOC_PERIOD, &period) ? -errno : 0, EINVAL, reason);
	EXPECT_REFUSED(event_open(RAW(TEST_ANYWHERE, .sample_period = period), NO_GROUP), EINVAL,
		       reason);
}

/* perf begins every frequency at a period of 1. */
TEST(minimum_period_holds_in_frequency_mode)
{
	int fd = event_open(RAW(TEST_ANYWHERE, OFF, SAMPLED, .freq = 1, .sample_freq = 1000),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	MUST(!ioctl(fd, PERF_EVENT_IOC_REFRESH, 1));
	spin(30 * MILLION);
	EXPECT_GE(ring_tally(ring).last_period, (uint64_t)TEST_MIN_PERIOD);
}

TEST(sysfs_splits_a_code_into_fields)
{
	EXPECT_STREQ(pmu_text("format/tag"), "config:8-15\n");
	EXPECT_STREQ(pmu_text("events/mux_a"), "event=0x08,tag=0x10\n");
}

TEST_HARNESS_MAIN
