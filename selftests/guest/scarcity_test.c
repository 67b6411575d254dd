// SPDX-License-Identifier: GPL-2.0
/* Each allocation of perf_event_open() and of fork() fails in turn. It needs CONFIG_FAILSLAB. */
#include <fcntl.h>

#include "lib/test.h"

/* Hundreds of forks with many events take a debug kernel longer than the usual 30 seconds. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	600

#define FAILSLAB	"/sys/kernel/debug/failslab/"
#define EVENT_LIST		"/proc/driver/xpmu_events"
#define NO_MEMORY	"the kernel is out of memory"

#ifdef ONLY_TLB_MISSES
#define EVENT		DATA_MISSES
#else
#define EVENT		INSTRUCTIONS
#endif

/* What became of an action while each of its allocations failed */
struct outcomes {
	int allocations, refused, explained, other_errors;
};

/* The log counts repeats in one line. */
static int reasons_given(void)
{
	FILE *log = fopen(REASON_LOG, "r");
	char line[1024];
	int given = 0;

	MUST(log);
	while (fgets(line, sizeof(line), log))
		if (strstr(line, NO_MEMORY))
			given += (int)strtol(strstr(line, "count=") + strlen("count="), NULL, 10);
	fclose(log);
	return given;
}

/* @action returns 0 or a negative errno, and undoes what it has done. */
static struct outcomes starve(int (*action)(int), int argument)
{
	int countdown = open("/proc/thread-self/fail-nth", O_RDWR);
	struct outcomes outcomes = { .explained = -reasons_given() };
	bool failed = true;

	MUST(countdown >= 0);
	file_write(FAILSLAB "ignore-gfp-wait", "N");
	file_write(FAILSLAB "verbose", "0");

	for (int nth = 1; failed; nth++) {
		char left[16];
		int result;

		MUST(dprintf(countdown, "%d", nth) > 0);
		result = action(argument);
		MUST(pread(countdown, left, sizeof(left), 0) > 0 && write(countdown, "0", 1) == 1);

		failed = left[0] == '0';
		outcomes.allocations += failed;
		outcomes.refused += result == -ENOMEM;
		outcomes.other_errors += result && (result != -ENOMEM || !failed);
	}
	outcomes.explained += reasons_given();
	close(countdown);
	return outcomes;
}

/* A slab that grows adds an allocation to one try, and the count can then step over one of ours. */
static struct outcomes starve_until_explained(int (*action)(int), int argument, int explained)
{
	struct outcomes outcomes = starve(action, argument);

	for (int i = 0; i < 3 && outcomes.explained < explained && !outcomes.other_errors; i++)
		outcomes = starve(action, argument);
	return outcomes;
}

static int open_and_close(int group)
{
	int fd = event_open(EVENT(), group);

	return fd < 0 ? fd : close(fd);
}

static int fork_and_reap(int unused __attribute__((__unused__)))
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	if (child < 0)
		return -errno;
	reap(child);
	return 0;
}

static bool still_counts(int fd)
{
	uint64_t before = event_count(fd);

	/* It runs instructions, and misses the TLB. */
	MUST(!fork_and_reap(0));
	return event_count(fd) > before && event_ran_throughout(fd);
}

static int events_open(void)
{
	int lines = 0;

	for (const char *at = file_text(EVENT_LIST); (at = strstr(at, "group=")); at++)
		lines++;
	return lines;
}

TEST(opening_fails_cleanly)
{
	struct outcomes outcomes = starve_until_explained(open_and_close, NO_GROUP, 1);

	EXPECT_GT(outcomes.refused, 1);
	EXPECT_GE(outcomes.explained, 1);
	EXPECT_EQ(outcomes.other_errors, 0);
	EXPECT_EQ(events_open(), 0);
	EXPECT_TRUE(still_counts(event_open(EVENT(), NO_GROUP)));
	EXPECT_EQ(events_open(), 1);
}

static int overfill(int group)
{
	int err = open_and_close(group);

	return err == -EINVAL ? 0 : err ?: -EEXIST;
}

/* Only the solver can say that there is no room, and it needs memory of its own. */
TEST(the_solver_fails_cleanly)
{
	int leader = event_open(EVENT(), NO_GROUP), fds[MAX_GROUP];
	int members = 1 + event_fill_group(EVENT(), leader, fds);
	struct outcomes outcomes = starve_until_explained(overfill, leader, 2);

	EXPECT_GE(outcomes.explained, 2);
	EXPECT_EQ(outcomes.other_errors, 0);
	EXPECT_EQ(events_open(), members);
	EXPECT_TRUE(still_counts(leader));
}

TEST(inheriting_fails_cleanly)
{
	struct outcomes bare = starve(fork_and_reap, 0), outcomes;
	int leader = event_open(EVENT(.inherit = 1), NO_GROUP), more[12];

	ASSERT_GE(event_open(EVENT(.inherit = 1), leader), 0);
	/* A fork's refusals vary by about ten, so two events alone would not show. */
	for (size_t i = 0; i < ARRAY_SIZE(more); i++)
		more[i] = event_open(EVENT(OFF, .inherit = 1), NO_GROUP);
	outcomes = starve(fork_and_reap, 0);
	for (size_t i = 0; i < ARRAY_SIZE(more); i++)
		MUST(!close(more[i]));

	/* Each event has perf's allocation, and ours; if ours fails, perf tries once more. */
	TH_LOG("%d refusals, and %d without events", outcomes.refused, bare.refused);
	EXPECT_GE(outcomes.allocations, bare.allocations + 2 * (2 + (int)ARRAY_SIZE(more)));
	EXPECT_GT(outcomes.refused, bare.refused);
	EXPECT_EQ(outcomes.other_errors, 0);
	EXPECT_EQ(events_open(), 2);
	EXPECT_TRUE(still_counts(leader));
}

TEST_HARNESS_MAIN
