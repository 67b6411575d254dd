// SPDX-License-Identifier: GPL-2.0
/* Cortex-A8 and A9, which have no privilege filter. Nothing here needs them to count. */
#include "lib/test.h"

TEST(privilege_filter_is_refused)
{
	EXPECT_REFUSED(event_open(CYCLES(USER), NO_GROUP), EOPNOTSUPP, " has no such filter");
	EXPECT_TRUE(strstr(last_entry(), "reason=cycles:u: exclude_kernel: cortex-a"));
	EXPECT_REFUSED(event_open(CYCLES(KERNEL), NO_GROUP), EOPNOTSUPP, " has no such filter");
	EXPECT_TRUE(strstr(last_entry(), "reason=cycles:k: exclude_user: cortex-a"));
}

TEST(excluding_an_absent_hypervisor_does_nothing)
{
	ASSERT_GE(event_open(RAW(0x03, .exclude_hv = 1), NO_GROUP), 0);
	EXPECT_STREQ(file_text(REGISTER_DUMP), "0 0x3\n");
}

TEST(second_cycles_takes_event_0x11)
{
	ASSERT_GE(event_open(CYCLES(), event_open(CYCLES(), NO_GROUP)), 0);
	EXPECT_STREQ(file_text(REGISTER_DUMP), "0 0x11\n31 0x0\n");
}

TEST_HARNESS_MAIN
