// SPDX-License-Identifier: GPL-2.0
/* Totals, on any architecture. */
#include <sched.h>

#include "lib/test.h"

/* What instructions:u counts beyond the loop itself. */
static int64_t overhead(uint64_t instructions)
{
	int fd = event_open(INSTRUCTIONS(USER, OFF), NO_GROUP);
	uint64_t count;

	spin_counted(fd, instructions);
	count = event_count(fd);
	close(fd);
	return (int64_t)(count - instructions);
}

TEST(loop_is_exact)
{
	int64_t offset = overhead(2);

	TH_LOG("offset: %lld instructions", (long long)offset);
	EXPECT_GE(offset, 0);
	EXPECT_LT(offset, SLACK);
	EXPECT_EQ(overhead(1000), offset);
	EXPECT_EQ(overhead(100 * MILLION), offset);
}

TEST(loop_is_exact_across_a_wrap)
{
	const uint64_t length = 4400 * MILLION;
	int cycles = event_open(CYCLES(USER), NO_GROUP);

	EXPECT_COUNT(length + overhead(length), length + overhead(2), 0);
	/* No CPU runs this loop at more than a round a cycle. */
	EXPECT_GT(event_count(cycles), 2200 * MILLION);
}

TEST(user_and_kernel_add_up)
{
	int all = event_open(INSTRUCTIONS(OFF, .exclude_hv = 1), NO_GROUP);
	int user = event_open(INSTRUCTIONS(USER), all);
	int kernel = event_open(INSTRUCTIONS(KERNEL), all);

	event_enable(all);
	for (int i = 0; i < 1000; i++)
		getppid();
	spin(MILLION);
	event_disable(all);

	EXPECT_NEAR(event_count(user), MILLION, 20 * 1000);
	EXPECT_GT(event_count(kernel), 20 * 1000ULL);
	EXPECT_NEAR(event_count(user) + event_count(kernel), event_count(all), SLACK);
}

TEST(counts_only_while_enabled)
{
	int fd = event_open(INSTRUCTIONS(USER, OFF), NO_GROUP);
	int other = event_open(INSTRUCTIONS(USER), NO_GROUP);

	spin(MILLION);
	EXPECT_EQ(event_count(fd), 0ULL);
	spin_counted(fd, MILLION);
	spin(MILLION);
	spin_counted(fd, MILLION);

	EXPECT_COUNT(event_count(fd), 2 * MILLION, 2 * SLACK);
	EXPECT_COUNT(event_count(other), 4 * MILLION, 10 * SLACK);
}

TEST(read_and_reset_while_running)
{
	int fd = event_open(INSTRUCTIONS(USER), NO_GROUP);
	uint64_t before = event_count(fd);

	spin(MILLION);
	EXPECT_COUNT(event_count(fd) - before, MILLION, SLACK);

	MUST(!ioctl(fd, PERF_EVENT_IOC_RESET, 0));
	spin(MILLION);
	EXPECT_COUNT(event_count(fd), MILLION, SLACK);
}

/* A slower kernel gets fewer and longer turns, so that it keeps its share of each. */
#define ROUNDS		(1000 / kernel_cost)
#define TURN		(UINT64_C(10000) * kernel_cost)

static void take_a_long_turn(void)
{
	spin(3 * TURN);
}

static void take_turns(const struct partner *partner)
{
	for (int left = ROUNDS; left; left--) {
		spin(TURN);
		partner_ping(partner);
	}
}

/* The partner has an event too, so the two take turns on one counter. */
TEST(tasks_keep_their_own_counts)
{
	struct partner partner = partner_start(take_a_long_turn);
	int theirs = event_open_at(INSTRUCTIONS(KERNEL), partner.pid, -1, NO_GROUP);
	int theirs_user = event_open_at(INSTRUCTIONS(USER), partner.pid, -1, NO_GROUP);
	int mine = event_open(INSTRUCTIONS(USER), NO_GROUP);

	take_turns(&partner);
	EXPECT_COUNT(event_count(mine), ROUNDS * TURN, ROUNDS * SLACK);
	EXPECT_COUNT(event_count(theirs_user), ROUNDS * TURN * 3, ROUNDS * SLACK);
	EXPECT_TRUE(event_ran_throughout(theirs));
	partner_stop(&partner);
}

TEST(cpu_event_counts_every_task)
{
	struct partner partner = partner_start(take_a_long_turn);
	int fd = event_open_cpu(INSTRUCTIONS(USER), sched_getcpu());

	take_turns(&partner);
	EXPECT_COUNT(event_count(fd), ROUNDS * TURN * 4, ROUNDS * SLACK * 2);
	partner_stop(&partner);
}

TEST(children_inherit)
{
	int family = event_open(INSTRUCTIONS(USER, .inherit = 1), NO_GROUP);
	int member = event_open(INSTRUCTIONS(USER, .inherit = 1), family);
	int parent = event_open(INSTRUCTIONS(USER), NO_GROUP);
	pid_t children[3];

	for (int i = 0; i < 3; i++) {
		children[i] = fork();
		if (!children[i]) {
			spin(30 * MILLION);
			_exit(0);
		}
	}
	for (int i = 0; i < 3; i++)
		reap(children[i]);

	EXPECT_COUNT(event_count(family), 90 * MILLION, 20000);
	EXPECT_COUNT(event_count(member), 90 * MILLION, 20000);
	EXPECT_COUNT(event_count(parent), 0, 20000 - 1);
}

TEST(mapped_page_has_the_count)
{
	int fd = event_open(INSTRUCTIONS(USER, OFF), NO_GROUP);
	struct perf_event_mmap_page *page = ring_map(fd);

	spin_counted(fd, MILLION);
	EXPECT_EQ(page->index, 0U);
	EXPECT_EQ((uint64_t)page->offset, event_count(fd));
}

TEST_HARNESS_MAIN
