// SPDX-License-Identifier: GPL-2.0
/* An idle state that scrambles the registers. It needs an overflow interrupt. */
#include "../lib/test.h"

#define POWER_CYCLE	"/sys/kernel/debug/xpmu_power_cycle"
#define NAPS		200
#define STRETCH		MILLION
/* More than the kernel runs for a nap */
#define NAP_COST	(30000ULL * kernel_cost)

static void work_and_nap(void)
{
	for (unsigned int i = 0; i < NAPS; i++) {
		char rubbish[16];

		spin(STRETCH);
		snprintf(rubbish, sizeof(rubbish), "%u", i * 2654435761U);
		file_write(POWER_CYCLE, rubbish);
	}
}

static long overflow_interrupts(void)
{
	long taken = interrupts_taken("xpmu");

	if (taken < 0)
		taken = interrupts_taken("arm-pmu");
	MUST(taken >= 0);
	return taken;
}

TEST(totals_survive_and_nothing_interrupts)
{
	int cycles = event_open(CYCLES(OFF), NO_GROUP);
	int instructions = event_open(INSTRUCTIONS(), cycles);
	long before = overflow_interrupts();

	event_enable(cycles);
	work_and_nap();
	event_disable(cycles);

	EXPECT_GE(event_count(instructions), NAPS * STRETCH);
	EXPECT_LT(event_count(instructions), NAPS * (STRETCH + NAP_COST));
	EXPECT_GE(event_count(cycles), NAPS * STRETCH / 2);
	EXPECT_LT(event_count(cycles), NAPS * STRETCH * 10);
	EXPECT_EQ(overflow_interrupts(), before);
}

TEST(period_goes_on_where_it_was)
{
	const uint64_t period = 7 * STRETCH + 1;
	int fd = event_open(CYCLES(OFF, SAMPLED, .sample_period = period), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	event_enable(fd);
	work_and_nap();
	event_disable(fd);

	EXPECT_GT(event_count(fd), 10 * period);
	EXPECT_EQ((uint64_t)ring_tally(ring).samples, event_count(fd) / period);
}

TEST(pmu_with_no_events_stays_quiet)
{
	long before = overflow_interrupts();

	work_and_nap();
	EXPECT_EQ(overflow_interrupts(), before);
}

TEST_HARNESS_MAIN
