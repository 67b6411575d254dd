// SPDX-License-Identifier: GPL-2.0
/* TLB misses on two CPUs. No check here depends on the clock. */
#include "lib/test.h"
#include "../lib/racing.h"

#define ROUNDS		6U
#define TASKS		3
#define PERIOD		997U

/* Exits with 0 if its own events have counted what it did, wherever it ran. */
static void walk_and_check(int task)
{
	struct course course = course_of(MANY_PAGES);
	int data = event_open(DTLB(OFF), NO_GROUP), fetches = event_open(ITLB(OFF), NO_GROUP);

	for (unsigned int i = 0; i < ROUNDS; i++) {
		pin_to_cpu((int)(i / (task + 1) % 2));
		walk_counted(data, walk_loading, &course, 1);
		walk_counted(fetches, walk_running, &course, 1);
	}

	printf("# task %d: %llu and %llu of %lld\n", task, (unsigned long long)event_count(data),
	       (unsigned long long)event_count(fetches), MANY_PAGES * ROUNDS);
	MUST(!fflush(stdout));
	MUST(distance_between((int64_t)event_count(data), MANY_PAGES * ROUNDS) <=
	     MANY_PAGES * ROUNDS / 200);
	MUST(distance_between((int64_t)event_count(fetches), MANY_PAGES * ROUNDS) <=
	     MANY_PAGES * ROUNDS / 200);
	_exit(0);
}

TEST(three_tasks_on_two_cpus_each_count_their_own)
{
	int cpus[] = { event_open_cpu(ITLB(), 0), event_open_cpu(ITLB(), 1) };
	int family = event_open(ITLB(.inherit = 1), NO_GROUP);
	pid_t tasks[TASKS];

	for (int task = 0; task < TASKS; task++) {
		tasks[task] = fork();
		if (!tasks[task])
			walk_and_check(task);
	}
	for (int task = 0; task < TASKS; task++)
		reap(tasks[task]);

	/* Laying out a course runs it once, and the code between the walks misses too. */
	EXPECT_GT(event_count(family), TASKS * MANY_PAGES * (ROUNDS + 1));
	EXPECT_MISSES(event_count(cpus[0]) + event_count(cpus[1]), event_count(family));
}

TEST(each_cpu_has_its_own_slots)
{
	struct course course = course_of(MANY_PAGES);
	int cpus[] = { event_open_cpu(DTLB(USER), 0), event_open_cpu(DTLB(USER), 1) };

	for (int cpu = 0; cpu < 2; cpu++) {
		pin_to_cpu(cpu);
		walk_flushed(&course, (cpu + 1) * ROUNDS);
	}
	EXPECT_MISSES(event_count(cpus[0]), MANY_PAGES * ROUNDS);
	EXPECT_MISSES(event_count(cpus[1]), 2 * MANY_PAGES * ROUNDS);
}

TEST(samples_follow_a_migrating_task)
{
	struct sampler sampler = sampler_open(DTLB(USER, .sample_period = PERIOD));
	struct course course = course_of(MANY_PAGES);
	const struct misses *misses;
	unsigned int right = 0;

	event_enable(sampler.fd);
	for (unsigned int i = 0; i < ROUNDS; i++) {
		pin_to_cpu((int)i % 2);
		walk_loading(&course, 1);
	}
	event_disable(sampler.fd);

	misses = sampler_take(&sampler);
	for (unsigned int i = 0; i < misses->nr; i++)
		right += misses->miss[i].ip == (uintptr_t)walk_load &&
			 page_at(&course, misses->miss[i].address) >= 0;
	EXPECT_EQ(misses->nr, event_count(sampler.fd) / PERIOD);
	/* A migration takes a few misses of its own. */
	EXPECT_GE(right + 3, misses->nr);
}

TEST(handler_is_patched_under_a_cpu_that_runs_it)
{
	struct course course = course_of(MANY_PAGES);
	pid_t walker = fork();
	int status;

	pin_to_cpu(!walker);
	if (!walker) {
		for (;;) {
			walk_loading(&course, 1);
			walk_running(&course, 1);
		}
	}

	for (int i = 0; i < 40; i++)
		close(event_open_cpu(i % 2 ? DTLB(.sample_period = PERIOD) : ITLB(), 1));
	ASSERT_EQ(kill(walker, SIGKILL), 0);
	ASSERT_EQ(waitpid(walker, &status, 0), walker);
	EXPECT_EQ(WTERMSIG(status), SIGKILL);
}

TEST(cpu_counts_and_samples_after_hotplug)
{
	struct sampler sampler = sampler_open(DTLB(USER, .sample_period = PERIOD));
	struct course course = course_of(MANY_PAGES);

	for (unsigned int i = 0; i < 5; i++) {
		pin_to_cpu(0);
		set_cpu_online(1, 0);
		walk_counted(sampler.fd, walk_loading, &course, 2);
		set_cpu_online(1, 1);
		pin_to_cpu(1);
		walk_counted(sampler.fd, walk_loading, &course, 2);
	}
	EXPECT_MISSES(event_count(sampler.fd), 20 * MANY_PAGES);
	EXPECT_EQ(sampler_take(&sampler)->nr, event_count(sampler.fd) / PERIOD);
}

TEST_HARNESS_MAIN
