// SPDX-License-Identifier: GPL-2.0
/* Sampling on a CPU that has privilege filters, but no overflow interrupt. */
#include "lib/test.h"

#define PERIOD		1000003ULL

TEST(it_is_published)
{
	EXPECT_STREQ(pmu_text("caps/polled_cpus"), "0\n");
}

TEST(long_period_gives_one_sample_each)
{
	int fd = event_open(INSTRUCTIONS(USER, OFF, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally tally;

	spin_counted(fd, 100 * PERIOD + PERIOD / 2 + 1);
	tally = ring_tally(ring);
	EXPECT_EQ(tally.in_spin, 100);
	EXPECT_EQ(tally.period_sum, 100 * PERIOD);
	EXPECT_COUNT(event_count(fd), 100 * PERIOD + PERIOD / 2, SLACK);
}

TEST(sample_stands_for_every_short_period_that_ended)
{
	int fd = event_open(INSTRUCTIONS(USER, OFF, SAMPLED, .sample_period = 1009), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally tally;

	spin_counted(fd, 100 * MILLION);
	tally = ring_tally(ring);
	EXPECT_EQ(tally.throttles, 0);
	EXPECT_EQ(tally.period_sum % 1009, 0ULL);
	EXPECT_NEAR(tally.period_sum, event_count(fd), MILLION / 2);
}

TEST(frequency_is_reached)
{
	int fd = event_open(CYCLES(SAMPLED, .freq = 1, .sample_freq = 1000), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	spin_ms(200);
	ring_tally(ring);
	spin_ms(200);
	EXPECT_NEAR(ring_tally(ring).samples, 200, 20);
}

TEST(no_sample_is_from_an_excluded_level)
{
	int user = event_open(CYCLES(USER, SAMPLED, .sample_period = 10007), NO_GROUP);
	int kernel = event_open(CYCLES(KERNEL, SAMPLED, .sample_period = 10007), NO_GROUP);
	struct perf_event_mmap_page *user_ring = ring_map(user), *kernel_ring = ring_map(kernel);
	struct tally users, kernels;

	for (int i = 0; i < 200000; i++) {
		getppid();
		spin(200);
	}
	users = ring_tally(user_ring);
	kernels = ring_tally(kernel_ring);

	EXPECT_GT(users.samples, 30);
	EXPECT_EQ(users.in_kernel, 0);
	EXPECT_GT(kernels.samples, 30);
	EXPECT_EQ(kernels.in_kernel, kernels.samples);
}

TEST(task_with_turns_shorter_than_the_timers_is_sampled)
{
	struct partner partner = partner_start(NULL);
	int fd = event_open(CYCLES(USER, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	for (int i = 0; i < 2000; i++) {
		spin(40000);
		partner_ping(&partner);
	}
	EXPECT_NEAR(ring_tally(ring).period_sum, event_count(fd), 3 * PERIOD);
	partner_stop(&partner);
}

/* Its sleeps can end with the timer's interrupt, and so fall into step with that. */
TEST(task_that_sleeps_after_each_short_turn_is_sampled)
{
	const uint64_t period = 300007;
	/* No timer falls with interrupts off, so the loop gets some of a slow kernel's samples. */
	const uint64_t displaced = 2000 * 200ULL * (kernel_cost - 1) / period;

	for (unsigned int nap = 100; nap <= 500; nap += 100) {
		int fd = event_open(CYCLES(OFF, SAMPLED, .sample_period = period), NO_GROUP);
		struct perf_event_mmap_page *ring = ring_map(fd);
		struct tally tally;
		uint64_t due;

		event_enable(fd);
		for (int i = 0; i < 2000; i++) {
			spin(30000);
			usleep(nap);
		}
		event_disable(fd);
		tally = ring_tally(ring);
		due = event_count(fd) / period;

		TH_LOG("naps of %u us: %d samples of %llu, %d in the loop", nap, tally.samples,
		       (unsigned long long)due, tally.in_spin);
		EXPECT_GT((uint64_t)tally.samples, due * 9 / 10);
		EXPECT_NEAR(tally.period_sum / period, due, 2);
		EXPECT_NEAR(tally.in_spin, 2000 * 30000ULL / period + displaced, due / 5);
		close(fd);
	}
}

TEST_HARNESS_MAIN
