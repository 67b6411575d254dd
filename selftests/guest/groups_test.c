// SPDX-License-Identifier: GPL-2.0
/* Groups, and sharing counters, on any architecture. */
#include <sched.h>

#include "lib/test.h"

#define MULTIPLEXED	10

TEST(full_group_reads_as_one)
{
	int leader = event_open(INSTRUCTIONS(USER, .read_format = PERF_FORMAT_GROUP), NO_GROUP);
	int fds[MAX_GROUP], nr = 1 + event_fill_group(INSTRUCTIONS(USER), leader, fds);
	uint64_t values[1 + MAX_GROUP];

	ASSERT_GE(nr, 2);
	event_disable(leader);
	MUST(!ioctl(leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP));
	event_enable(leader);
	spin(MILLION);

	ASSERT_GT(read(leader, values, sizeof(values)), 0);
	ASSERT_EQ(values[0], (uint64_t)nr);
	EXPECT_COUNT(values[1], MILLION, SLACK);
	for (int i = 2; i <= nr; i++)
		EXPECT_COUNT(values[i], values[1], 0);
}

TEST(too_big_is_refused)
{
	int leader = event_open(INSTRUCTIONS(), NO_GROUP);
	int fds[MAX_GROUP], nr = event_fill_group(INSTRUCTIONS(), leader, fds);

	ASSERT_LT(nr, MAX_GROUP);
	EXPECT_EQ(fds[nr], -EINVAL);
	spin(MILLION);
	EXPECT_TRUE(event_ran_throughout(leader));
}

TEST(too_big_is_refused_though_leader_is_disabled)
{
	int counters = general_counters(), fds[MAX_GROUP];
	int leader = event_open(INSTRUCTIONS(OFF), NO_GROUP);

	EXPECT_EQ(1 + event_fill_group(INSTRUCTIONS(), leader, fds), counters);
	spin_counted(leader, MILLION);
	EXPECT_TRUE(event_ran_throughout(leader));
}

TEST(too_big_is_refused_though_newcomer_is_disabled)
{
	int leader = event_open(INSTRUCTIONS(), NO_GROUP), fds[MAX_GROUP];

	event_fill_group(INSTRUCTIONS(), leader, fds);
	EXPECT_EQ(event_open(INSTRUCTIONS(OFF), leader), -EINVAL);
}

TEST(too_big_is_refused_though_siblings_wait_for_exec)
{
	int counters = general_counters(), fds[MAX_GROUP];
	int leader = event_open(INSTRUCTIONS(), NO_GROUP);

	EXPECT_EQ(1 + event_fill_group(INSTRUCTIONS(OFF, .enable_on_exec = 1), leader, fds),
		  counters);
}

TEST(earlier_disabled_sibling_is_not_counted)
{
	int counters = general_counters(), fds[MAX_GROUP];
	int leader = event_open(INSTRUCTIONS(), NO_GROUP);

	ASSERT_GE(event_open(INSTRUCTIONS(OFF), leader), 0);
	EXPECT_EQ(1 + event_fill_group(INSTRUCTIONS(), leader, fds), counters);
}

TEST(fork_survives_a_group_that_has_outgrown_the_pmu)
{
	int leader = event_open(INSTRUCTIONS(.inherit = 1), NO_GROUP), fds[MAX_GROUP];
	int spare = event_open(INSTRUCTIONS(OFF, .inherit = 1), leader);
	pid_t child;

	event_fill_group(INSTRUCTIONS(.inherit = 1), leader, fds);
	event_enable(spare);

	child = fork();
	if (!child)
		_exit(0);
	ASSERT_GT(child, 0);
	reap(child);
}

TEST(software_events_take_no_counter)
{
	const struct perf_event_attr *clock = ATTR(.type = PERF_TYPE_SOFTWARE,
						   .config = PERF_COUNT_SW_TASK_CLOCK);
	int counters = general_counters(), fds[MAX_GROUP];
	int leader = event_open(clock, NO_GROUP);

	ASSERT_EQ(event_fill_group(INSTRUCTIONS(USER), leader, fds), counters);
	ASSERT_GE(event_open(clock, leader), 0);
	spin(MILLION);
	EXPECT_TRUE(event_ran_throughout(fds[counters - 1]));
}

TEST(ten_multiplexed_events_scale)
{
	const uint64_t length = 1000 * MILLION;
	int fds[MULTIPLEXED];

	for (int i = 0; i < MULTIPLEXED; i++)
		fds[i] = event_open(INSTRUCTIONS(USER), NO_GROUP);
	spin(length);
	for (int i = 0; i < MULTIPLEXED; i++)
		event_disable(fds[i]);

	for (int i = 0; i < MULTIPLEXED; i++) {
		struct reading r = event_read(fds[i]);
		double scaled = (double)r.count * (double)r.enabled / (double)r.running;

		TH_LOG("ran %.0f%%, off by %+.4f%%", 100.0 * (double)r.running / (double)r.enabled,
		       100 * (scaled / (double)length - 1));
		EXPECT_LT(r.running, r.enabled * 9 / 10);
		EXPECT_NEAR(scaled, length, length / 100);
	}
}

/* Each group takes more than half the counters, so every round undoes a partial add. */
TEST(groups_are_multiplexed_whole)
{
	int size = general_counters() / 2 + 1, fds[2][MAX_GROUP] = {};

	for (int g = 0; g < 2; g++)
		for (int i = 0; i < size; i++)
			fds[g][i] = event_open(INSTRUCTIONS(USER, .disabled = !i),
					       i ? fds[g][0] : NO_GROUP);
	event_enable(fds[0][0]);
	spin_counted(fds[1][0], 200 * MILLION);
	event_disable(fds[0][0]);

	EXPECT_COUNT(event_count(fds[0][0]) + event_count(fds[1][0]), 200 * MILLION, 2 * SLACK);
	for (int g = 0; g < 2; g++) {
		EXPECT_NEAR(event_count(fds[g][0]), 100 * MILLION, 20 * MILLION);
		EXPECT_EQ(event_count(fds[g][size - 1]), event_count(fds[g][0]));
	}
}

TEST(pinned_event_is_never_multiplexed)
{
	int pinned;

	for (int i = 0; i < MULTIPLEXED; i++)
		ASSERT_GE(event_open(INSTRUCTIONS(USER), NO_GROUP), 0);
	pinned = event_open(INSTRUCTIONS(USER, OFF, .pinned = 1), NO_GROUP);

	spin_counted(pinned, 100 * MILLION);
	EXPECT_COUNT(event_count(pinned), 100 * MILLION, SLACK);
}

TEST(pinned_event_without_room_reads_nothing)
{
	int counters = general_counters(), fd;
	struct reading reading;

	/* A task's events may have a counter more to choose from than a CPU's. */
	pin_to_cpu(sched_getcpu());
	for (int i = 1; i < counters; i++)
		ASSERT_GE(event_open_cpu(INSTRUCTIONS(.pinned = 1), sched_getcpu()), 0);
	ASSERT_GE(event_open(INSTRUCTIONS(.pinned = 1), NO_GROUP), 0);

	fd = event_open(INSTRUCTIONS(.pinned = 1), NO_GROUP);
	ASSERT_GE(fd, 0);
	EXPECT_EQ(read(fd, &reading, sizeof(reading)), 0);
}

TEST(exclusive_event_runs_alone)
{
	int exclusive = event_open(INSTRUCTIONS(USER, .exclusive = 1), NO_GROUP);
	int other = event_open(INSTRUCTIONS(USER), NO_GROUP);

	spin(200 * MILLION);
	EXPECT_COUNT(event_count(exclusive) + event_count(other), 200 * MILLION, 10 * SLACK);
	EXPECT_NEAR(event_count(exclusive), 100 * MILLION, 20 * MILLION);
}

TEST(user_and_kernel_cycles_together)
{
	int user = event_open(CYCLES(USER), NO_GROUP);
	int kernel = event_open(CYCLES(KERNEL), user);

	ASSERT_GE(kernel, 0);
	spin(20 * MILLION);
	EXPECT_TRUE(event_ran_throughout(user));
	EXPECT_TRUE(event_ran_throughout(kernel));
	EXPECT_GT(event_count(user), 20 * event_count(kernel));
}

TEST(cycles_beside_pinned_cycles)
{
	int pinned, fd;

	pin_to_cpu(sched_getcpu());
	pinned = event_open_cpu(CYCLES(.pinned = 1), sched_getcpu());
	fd = event_open(CYCLES(), NO_GROUP);
	MUST(!ioctl(pinned, PERF_EVENT_IOC_RESET, 0) && !ioctl(fd, PERF_EVENT_IOC_RESET, 0));

	spin(20 * MILLION * kernel_cost);
	EXPECT_TRUE(event_ran_throughout(pinned));
	EXPECT_TRUE(event_ran_throughout(fd));
	EXPECT_NEAR(event_count(fd), event_count(pinned), event_count(pinned) / 100);
}

TEST_HARNESS_MAIN
