// SPDX-License-Identifier: GPL-2.0
/* Minimum periods. It needs Haswell, whose is 32, and 128 for one event. */
#include "lib/test.h"

#define PREC_DIST	0x01c0

static int set_period(int fd, uint64_t period)
{
	return ioctl(fd, PERF_EVENT_IOC_PERIOD, &period) ? -errno : 0;
}

TEST(minimum_is_published)
{
	EXPECT_STREQ(pmu_text("caps/min_period"), "32\n");
}

TEST(opening_and_changing_treat_it_alike)
{
	int fd = event_open(INSTRUCTIONS(OFF, .sample_period = 32), NO_GROUP);

	EXPECT_REFUSED(event_open(INSTRUCTIONS(.sample_period = 31), NO_GROUP), EINVAL,
		       "sample_period: 31 is below haswell's minimum of 32");
	EXPECT_REFUSED(set_period(fd, 30), EINVAL, "30 is below haswell's minimum of 32");
	EXPECT_EQ(set_period(fd, 32), 0);
}

TEST(an_event_can_have_a_higher_one)
{
	int fd = event_open(RAW(PREC_DIST, OFF, .sample_period = 128), NO_GROUP);

	EXPECT_REFUSED(event_open(CYCLES(.sample_period = 127, .precise_ip = 3), NO_GROUP), EINVAL,
		       "127 is below haswell's minimum of 128 for this event");
	EXPECT_REFUSED(set_period(fd, 100), EINVAL, "minimum of 128 for this event");
	EXPECT_EQ(set_period(fd, 128), 0);
}

/* Frequency mode begins at a period of 1, and with so few events it wants to stay there. */
TEST(hardware_never_gets_less)
{
	int fd = event_open(RAW(PREC_DIST, USER, OFF, .freq = 1, .sample_freq = 50000,
				.sample_type = PERF_SAMPLE_READ, .read_format = PERF_FORMAT_ID),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	const struct perf_event_header *record;
	uint64_t last = 0, shortest = UINT64_MAX;

	event_enable(fd);
	for (int i = 0; i < 300; i++)
		usleep(100);
	event_disable(fd);

	while ((record = ring_next(ring))) {
		uint64_t count = *(const uint64_t *)(record + 1);

		if (record->type != PERF_RECORD_SAMPLE)
			continue;
		shortest = count - last < shortest ? count - last : shortest;
		last = count;
	}
	EXPECT_GE(shortest, 128ULL);
	EXPECT_LE(shortest, 150ULL);
}

TEST_HARNESS_MAIN
