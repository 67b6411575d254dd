// SPDX-License-Identifier: GPL-2.0
/*
 * An event counter interrupts when it overflows, and not at the next timer tick.
 * QEMU's own PMU needs a patch for that.
 */
#include "../lib/test.h"

#define PERIOD		(100003ULL * kernel_cost)
#define PERIODS		200

static struct tally sample_the_loop(int fd)
{
	struct perf_event_mmap_page *ring = ring_map(fd);

	/* The half period is room for the instructions around the loop. */
	spin_counted(fd, (PERIODS * PERIOD + PERIOD / 2) / LONG_ROUND * LONG_ROUND);
	return ring_tally(ring);
}

TEST(each_period_of_instructions_has_its_sample)
{
	int fd = event_open(INSTRUCTIONS(USER, OFF, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	struct tally tally = sample_the_loop(fd);

	EXPECT_EQ(event_count(fd) / PERIOD, (uint64_t)PERIODS);
	EXPECT_EQ(tally.samples, PERIODS);
	EXPECT_EQ(tally.in_spin, PERIODS);
}

TEST_HARNESS_MAIN
