// SPDX-License-Identifier: GPL-2.0
/* POWER9 loses its counters and half of MMCR1 in deep idle states. It needs one CPU. */
#include "lib/test.h"

/* Its unit is in the upper half of MMCR1, and QEMU never counts it. */
#define DATA_FROM_L2	0x1c042
#define CYCLES_ON_PMC1	0x1e000000

static uint64_t mmcr1(void)
{
	const char *line = strstr(file_text(REGISTER_DUMP), "MMCR1 ");

	MUST(line);
	return strtoull(line + strlen("MMCR1 "), NULL, 16);
}

TEST(lost_half_of_mmcr1_is_put_back)
{
	int fd = event_open_cpu(RAW(DATA_FROM_L2), 0);
	uint64_t wanted = mmcr1();

	ASSERT_NE(wanted >> 32, 0ULL);
	ASSERT_TRUE(poke("MMCR1", (uint32_t)wanted));
	event_count(fd);
	EXPECT_EQ(mmcr1(), wanted); /* after a read */

	poke("MMCR1", (uint32_t)wanted);
	close(event_open(INSTRUCTIONS(), NO_GROUP));
	EXPECT_EQ(mmcr1(), wanted); /* without one */
}

TEST(what_another_event_has_counted_is_left_out)
{
	int fd = event_open_cpu(RAW(DATA_FROM_L2), 0);

	ASSERT_TRUE(poke("MMCR1", CYCLES_ON_PMC1));
	spin(MILLION);
	EXPECT_EQ(event_count(fd), 0ULL); /* while it runs */

	poke("MMCR1", CYCLES_ON_PMC1);
	spin(MILLION);
	event_disable(fd);
	EXPECT_EQ(event_count(fd), 0ULL); /* once it has stopped */
}

TEST(deep_stop_loses_nothing)
{
	const uint64_t period = 7 * MILLION + 1;
	int cycles = event_open_cpu(CYCLES(SAMPLED, .sample_period = period), 0);
	int instructions = event_open_cpu(INSTRUCTIONS(), 0);
	int other = event_open_cpu(RAW(DATA_FROM_L2), 0);
	struct perf_event_mmap_page *ring = ring_map(cycles);
	uint64_t wanted = mmcr1();

	ASSERT_GE(other, 0);
	for (unsigned int i = 0; i < 100; i++) {
		spin(MILLION);
		ASSERT_TRUE(poke("deep_stop", i % 2 ? 0 : i * 0x1234567 % 0x7f000000));
	}
	EXPECT_EQ(mmcr1(), wanted);

	event_disable(cycles);
	EXPECT_GE(event_count(instructions), 100 * MILLION);
	EXPECT_NEAR(event_count(instructions), event_read(instructions).running,
		    MILLION * kernel_cost);
	EXPECT_GE(event_count(cycles), 100 * MILLION);
	EXPECT_EQ((uint64_t)ring_tally(ring).samples, event_count(cycles) / period);
}

TEST_HARNESS_MAIN
