// SPDX-License-Identifier: GPL-2.0
/* AMD's constraints. Each test is about one table, and -t picks it. */
#include "lib/test.h"

#define FLOPS	0xff03

TEST(amd_15h_overlapping_masks_fit)
{
	static const uint64_t codes[] = { 0x76, 0x80, 0x81, 0xc0, 0xc2 };
	int leader = event_open(RAW(0x2e, OFF), NO_GROUP), fds[ARRAY_SIZE(codes)];

	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		fds[i] = event_open(RAW(codes[i], USER), leader);
		ASSERT_GE(fds[i], 0);
	}
	spin_counted(leader, 2 * MILLION);
	EXPECT_TRUE(event_ran_throughout(fds[0]));
	EXPECT_COUNT(event_count(fds[3]), 2 * MILLION, SLACK);
	EXPECT_COUNT(event_count(fds[4]), MILLION, SLACK);
}

TEST(zen_merged_event_takes_two_counters)
{
	int leader = event_open(INSTRUCTIONS(USER), NO_GROUP);

	EXPECT_GE(event_open(RAW(FLOPS), leader), 0);
	EXPECT_GE(event_open(RAW(FLOPS), leader), 0);
	EXPECT_GE(event_open(CYCLES(), leader), 0);
	EXPECT_STREQ(file_text(REGISTER_DUMP),
		     "PERF_CTL0 0x5100c0\nPERF_CTL1 0x530076\nPERF_CTL2 0x53ff03\n"
		     "PERF_CTL3 0xf004000ff\nPERF_CTL4 0x53ff03\nPERF_CTL5 0xf004000ff\n");
	EXPECT_EQ(event_open(CYCLES(), leader), -EINVAL);
}

/* Its turns on an odd counter alternate with those of a merged event's top bits. */
TEST(zen_count_survives_beside_a_merged_event)
{
	struct partner partner = partner_start(NULL);
	int leader = event_open(CYCLES(OFF), NO_GROUP), fds[MAX_GROUP];

	ASSERT_EQ(event_fill_group(INSTRUCTIONS(USER), leader, fds), 5);
	ASSERT_GE(event_open_at(RAW(FLOPS), partner.pid, -1, NO_GROUP), 0);
	event_enable(leader);
	for (int i = 0; i < 10; i++) {
		spin(MILLION);
		partner_ping(&partner);
	}
	event_disable(leader);
	partner_stop(&partner);

	for (int i = 0; i < 5; i++)
		EXPECT_COUNT(event_count(fds[i]), 10 * MILLION, 10 * SLACK);
}

TEST_HARNESS_MAIN
