// SPDX-License-Identifier: GPL-2.0
/* Counting TLB misses in software: totals, filters, refusals, and what it costs. */
#include "lib/test.h"
#include "selftests/kernel/swtlb/misses.h"

#define ROUNDS		10U
#define COUNTERS	16

static uint64_t count_walk(const struct perf_event_attr *attr,
			   void (*walk)(const struct course *, unsigned int), unsigned int pages)
{
	struct course course = course_of(pages);
	int fd = event_open(attr, NO_GROUP);
	uint64_t count;

	MUST(fd >= 0);
	walk_counted(fd, walk, &course, ROUNDS);
	count = event_count(fd);
	close(fd);
	return count;
}

TEST(data_misses_are_counted)
{
	uint64_t loads = count_walk(DTLB(OFF), walk_loading, MANY_PAGES);

	TH_LOG("%llu of %lld", (unsigned long long)loads, MANY_PAGES * ROUNDS);
	EXPECT_MISSES(loads, MANY_PAGES * ROUNDS);
	EXPECT_MISSES(count_walk(DTLB(OFF), walk_storing, MANY_PAGES), MANY_PAGES * ROUNDS);
	EXPECT_MISSES(count_walk(SWTLB(0, OFF), walk_loading, MANY_PAGES), MANY_PAGES * ROUNDS);
}

TEST(instruction_misses_are_counted)
{
	uint64_t fetches = count_walk(ITLB(OFF), walk_running, MANY_PAGES);

	TH_LOG("%llu of %lld", (unsigned long long)fetches, MANY_PAGES * ROUNDS);
	EXPECT_MISSES(fetches, MANY_PAGES * ROUNDS);
	EXPECT_MISSES(count_walk(SWTLB(1, OFF), walk_running, MANY_PAGES), MANY_PAGES * ROUNDS);
}

TEST(each_side_counts_only_its_own)
{
	EXPECT_LT(count_walk(DTLB(OFF), walk_running, MANY_PAGES), MANY_PAGES * ROUNDS / 100);
	EXPECT_LT(count_walk(ITLB(OFF), walk_loading, MANY_PAGES), MANY_PAGES * ROUNDS / 100);
}

TEST(flush_brings_back_the_misses_that_a_warm_tlb_hides)
{
	const struct perf_event_attr flush = *SWTLB(FLUSH, OFF);
	struct course course = course_of(FEW_PAGES);
	int fd = event_open(DTLB(USER), NO_GROUP);
	uint64_t before;

	walk_loading(&course, ROUNDS);
	before = event_count(fd);
	walk_loading(&course, ROUNDS);
	EXPECT_LT(event_count(fd) - before, 8U);

	for (int per_cpu = 0; per_cpu < 2; per_cpu++) {
		before = event_count(fd);
		ASSERT_GE(per_cpu ? event_open_cpu(&flush, 0) : event_open(&flush, NO_GROUP), 0);
		walk_loading(&course, 1);
		EXPECT_NEAR(event_count(fd) - before, FEW_PAGES + 6, 6);
	}
}

TEST(privilege_filters_divide_the_misses)
{
	struct course course = course_of(MANY_PAGES);
	int both = event_open(DTLB(OFF), NO_GROUP);
	int user = event_open(DTLB(USER), both), kernel = event_open(DTLB(KERNEL), both);

	event_enable(both);
	walk_in_turns(&course);
	walk_flushed(&course, 1);
	event_disable(both);

	EXPECT_MISSES(event_count(user), 3 * MANY_PAGES / 2);
	EXPECT_MISSES(event_count(kernel), MANY_PAGES / 2);
	EXPECT_EQ(event_count(both), event_count(user) + event_count(kernel));
}

TEST(misses_with_interrupts_off_are_counted)
{
	int fd = event_open(DTLB(KERNEL), NO_GROUP);

	for (unsigned int i = 0; i < ROUNDS; i++)
		file_write("/sys/kernel/debug/xpmu_swtlb/walk", "64");
	/* The system calls read their arguments too. */
	EXPECT_NEAR(event_count(fd), ROUNDS * (KERNEL_WALK_PAGES + 2), 2 * ROUNDS);
}

TEST(huge_pages_miss_once_each)
{
	struct course course = huge_course_of(16);
	int fd = event_open(DTLB(USER, OFF), NO_GROUP);
	int fetches = event_open(ITLB(USER, OFF), NO_GROUP);

	/* Loaded as a small page, an entry would miss again further on. */
	struct course dense = { course.start, course.pages * (HUGE_PAGE / PAGE), PAGE };

	walk_counted(fd, walk_loading, &dense, ROUNDS);
	EXPECT_NEAR(event_count(fd), (course.pages + 1) * ROUNDS, ROUNDS);
	walk_counted(fetches, walk_running, &course, ROUNDS);
	EXPECT_NEAR(event_count(fetches), (course.pages + 2) * ROUNDS, 2 * ROUNDS);
}

static struct course partners_course;

static void walk_as_partner(void)
{
	walk_flushed(&partners_course, 1);
}

TEST(task_cpu_and_inherited_events_each_get_their_share)
{
	int own, family, cpu;
	struct partner partner;

	partners_course = course_of(MANY_PAGES);
	family = event_open(DTLB(USER, .inherit = 1), NO_GROUP);
	own = event_open(DTLB(USER), NO_GROUP);
	cpu = event_open_cpu(DTLB(USER), 0);
	partner = partner_start(walk_as_partner);
	for (unsigned int i = 0; i < ROUNDS; i++) {
		partner_ping(&partner);
		walk_flushed(&partners_course, 2);
	}
	partner_stop(&partner);

	EXPECT_MISSES(event_count(own), 2 * MANY_PAGES * ROUNDS);
	EXPECT_MISSES(event_count(family), 3 * MANY_PAGES * ROUNDS);
	EXPECT_MISSES(event_count(cpu), 3 * MANY_PAGES * ROUNDS);
}

TEST(sixteen_count_at_once_and_more_take_turns)
{
	struct course course = course_of(MANY_PAGES);
	int fds[MAX_GROUP], leader = event_open(DTLB(USER, OFF), NO_GROUP);

	ASSERT_EQ(event_fill_group(DTLB(USER), leader, fds), COUNTERS - 1);
	walk_counted(leader, walk_loading, &course, ROUNDS);
	EXPECT_MISSES(event_count(leader), MANY_PAGES * ROUNDS);
	for (int i = 0; i < COUNTERS - 1; i++) {
		EXPECT_EQ(event_count(fds[i]), event_count(leader));
		close(fds[i]);
	}

	for (int i = 0; i < COUNTERS + 4; i++)
		fds[i] = event_open(DTLB(USER), NO_GROUP);
	walk_flushed(&course, 600);
	for (int i = 0; i < COUNTERS + 4; i++) {
		struct reading reading = event_read(fds[i]);

		EXPECT_LT(reading.running, reading.enabled);
		EXPECT_NEAR((double)reading.count * reading.enabled / reading.running,
			    600 * MANY_PAGES, 6 * MANY_PAGES);
	}
}

TEST(hook_stays_for_as_long_as_any_event)
{
	struct course course = course_of(MANY_PAGES);
	int first = event_open(DTLB(OFF), NO_GROUP), second = event_open(DTLB(OFF), NO_GROUP);

	close(event_open(ITLB(), NO_GROUP));
	close(first);
	walk_counted(second, walk_loading, &course, ROUNDS);
	EXPECT_MISSES(event_count(second), MANY_PAGES * ROUNDS);
}

TEST(fields_that_cannot_change_a_tasks_count_are_ignored)
{
	EXPECT_GE(event_open(DTLB(.exclude_idle = 1, .config1 = 1), NO_GROUP), 0);
}

TEST(what_it_cannot_do_is_refused_with_a_reason)
{
	EXPECT_REFUSED(event_open(SWTLB(4), NO_GROUP), EINVAL, "bits 0x4 are reserved on e500mc");
	EXPECT_REFUSED(event_open_cpu(DTLB(.exclude_idle = 1), 0), EOPNOTSUPP,
		       "exclude_idle: e500mc has no such filter");
	EXPECT_REFUSED(event_open(DTLB(.sample_type = PERF_SAMPLE_BRANCH_STACK,
				       .branch_sample_type = PERF_SAMPLE_BRANCH_ANY), NO_GROUP),
		       EOPNOTSUPP, "e500mc records no branch stack");
}

TEST(events_of_the_hardware_are_left_alone)
{
	EXPECT_EQ(event_open(RAW(0), NO_GROUP), -ENOENT);
	EXPECT_EQ(event_open(CYCLES(), NO_GROUP), -ENOENT);
	EXPECT_STREQ(last_entry(), "");
}

TEST(flush_is_only_for_those_who_may_watch)
{
	const struct perf_event_attr flush = *SWTLB(FLUSH, USER);

	ASSERT_EQ(setuid(1000), 0);
	EXPECT_GE(event_open(&flush, NO_GROUP), 0);
	EXPECT_REFUSED(event_open_at(&flush, 1, -1, NO_GROUP), EACCES, "may not watch that task");
	EXPECT_REFUSED(event_open_cpu(&flush, 0), EACCES, "may not watch that CPU");
}

/* The walk evicts its own code now and then. That is well short of an instruction a step. */
#define NOISE		30

TEST(hook_costs_nothing_unused_and_at_most_15_instructions_used)
{
	struct course course = course_of(MANY_PAGES);

	for (int side = 0; side < 2; side++) {
		void (*walk)(const struct course *, unsigned int) = side ? walk_running :
									   walk_loading;
		int64_t unused = cost_of_a_miss(walk, &course), counting;
		int fd = event_open(side ? DTLB() : ITLB(), NO_GROUP);

		EXPECT_NEAR(cost_of_a_miss(walk, &course), unused, NOISE);
		close(fd);

		fd = event_open(side ? ITLB() : DTLB(), NO_GROUP);
		counting = cost_of_a_miss(walk, &course);
		close(fd);

		TH_LOG("a step of the walk takes %.2f instructions, and %.2f more while counted",
		       (double)unused / 100, (double)(counting - unused) / 100);
		EXPECT_GT(counting, unused + 100);
		EXPECT_LE(counting, unused + 1500);
		EXPECT_NEAR(cost_of_a_miss(walk, &course), unused, NOISE);
	}
}

TEST_HARNESS_MAIN
