// SPDX-License-Identifier: GPL-2.0
/* Events that follow a cgroup, on any architecture. It needs cgroup2 at /sys/fs/cgroup. */
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#include "lib/test.h"

#define ROUNDS		100
#define TURN		UINT64_C(300000)

enum cgroup { ROOT, FIRST, SECOND, INSIDE_FIRST };

static const char *path_of(enum cgroup cgroup, const char *file)
{
	static const char *const names[] = { "", "xpmu-1", "xpmu-2", "xpmu-1/inside" };
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/fs/cgroup/%s/%s", names[cgroup], file);
	return path;
}

/* A @task of 0 is the caller. */
static void move(pid_t task, enum cgroup cgroup)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", task);
	file_write(path_of(cgroup, "cgroup.procs"), text);
}

static int open_for(enum cgroup cgroup, const struct perf_event_attr *attr, int group)
{
	int folder = open(path_of(cgroup, ""), O_RDONLY), fd;

	MUST(folder >= 0);
	fd = event_open_cgroup(attr, folder, 0, group);
	close(folder);
	return fd;
}

static void take_a_long_turn(void)
{
	spin(3 * TURN);
}

/* Two tasks on CPU 0. The partner is in the second cgroup, and the test in the first. */
FIXTURE(cgroups) {
	struct partner partner;
};

FIXTURE_SETUP(cgroups)
{
	for (enum cgroup cgroup = FIRST; cgroup <= INSIDE_FIRST; cgroup++)
		MUST(!mkdir(path_of(cgroup, ""), 0755) || errno == EEXIST);
	pin_to_cpu(0);
	self->partner = partner_start(take_a_long_turn);
	move(self->partner.pid, SECOND);
	move(0, FIRST);
}

FIXTURE_TEARDOWN(cgroups)
{
	partner_stop(&self->partner);
	move(0, ROOT);
	for (enum cgroup cgroup = INSIDE_FIRST; cgroup >= FIRST; cgroup--)
		MUST(!rmdir(path_of(cgroup, "")));
}

static void take_turns(const struct partner *partner)
{
	for (int i = 0; i < ROUNDS; i++) {
		spin(TURN);
		partner_ping(partner);
	}
}

TEST_F(cgroups, each_counts_its_own_tasks)
{
	int mine = open_for(FIRST, INSTRUCTIONS(USER), NO_GROUP);
	int theirs = open_for(SECOND, INSTRUCTIONS(USER), NO_GROUP);
	int empty = open_for(INSIDE_FIRST, INSTRUCTIONS(USER), NO_GROUP);

	take_turns(&self->partner);
	EXPECT_COUNT(event_count(mine), ROUNDS * TURN, ROUNDS * SLACK);
	EXPECT_COUNT(event_count(theirs), ROUNDS * TURN * 3, ROUNDS * SLACK);
	EXPECT_TRUE(event_ran_throughout(theirs));
	EXPECT_EQ(event_count(empty), 0ULL);
}

TEST_F(cgroups, count_follows_a_task_that_is_moved)
{
	int outer = open_for(FIRST, INSTRUCTIONS(USER), NO_GROUP);
	int inner = open_for(INSIDE_FIRST, INSTRUCTIONS(USER), NO_GROUP);

	spin(10 * MILLION);
	move(0, INSIDE_FIRST);
	spin(20 * MILLION);
	move(0, ROOT);
	spin(40 * MILLION);

	/* Each move formats two strings. */
	EXPECT_COUNT(event_count(outer), 30 * MILLION, 100 * SLACK);
	EXPECT_COUNT(event_count(inner), 20 * MILLION, 100 * SLACK);
}

TEST_F(cgroups, two_large_groups_need_no_multiplexing)
{
	int counters = general_counters(), last[SECOND + 1];

	/* On POWER, a task's events have a counter more to choose from than a CPU's. */
	for (enum cgroup cgroup = FIRST; cgroup <= SECOND; cgroup++) {
		int leader = open_for(cgroup, INSTRUCTIONS(USER), NO_GROUP);

		last[cgroup] = leader;
		for (int i = 1; i < counters - 1; i++)
			last[cgroup] = open_for(cgroup, INSTRUCTIONS(USER), leader);
		ASSERT_GE(last[cgroup], 0);
	}
	ASSERT_GT(2 * (counters - 1), counters);

	take_turns(&self->partner);
	EXPECT_TRUE(event_ran_throughout(last[FIRST]));
	EXPECT_TRUE(event_ran_throughout(last[SECOND]));
	EXPECT_COUNT(event_count(last[SECOND]), ROUNDS * TURN * 3, ROUNDS * SLACK);
}

/* perf starts a cgroup's events while the last task is still current, so the kernel is left out. */
TEST_F(cgroups, period_goes_on_from_turn_to_turn)
{
	const uint64_t period = 7 * TURN + 1;
	const struct perf_event_attr *attr = CYCLES(OFF, WHERE_COUNTED, .sample_period = period,
						    .sample_type = PERF_SAMPLE_TID);
	int fd = open_for(FIRST, attr, NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	const struct perf_event_header *record;
	int samples = 0;

	/* Only now is there a ring. Samples from while it was being mapped would be dropped. */
	event_enable(fd);
	ASSERT_GE(open_for(SECOND, CYCLES(), NO_GROUP), 0);
	take_turns(&self->partner);
	event_disable(fd);

	for (; (record = ring_next(ring)); samples++)
		EXPECT_EQ(*(const pid_t *)(record + 1), getpid());
	EXPECT_GT(samples, 5);
	EXPECT_NEAR(samples, event_count(fd) / period, 1);
}

TEST_HARNESS_MAIN
