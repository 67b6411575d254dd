// SPDX-License-Identifier: GPL-2.0
/*
 * POWER5+'s PMC5 and PMC6, which the driver neither writes nor expects interrupts
 * from. It needs xpmu.cpu=power5+, on a later CPU whose two count the same.
 */
#include "lib/test.h"

#define ON_PMC5(...)	RAW(0x500009, __VA_ARGS__)

static void spin_a_little(void)
{
	spin(300000);
}

TEST(tasks_keep_their_own_counts)
{
	struct partner partner = partner_start(spin_a_little);
	int theirs = event_open_at(ON_PMC5(), partner.pid, -1, NO_GROUP);
	int mine = event_open(ON_PMC5(), NO_GROUP);

	for (int i = 0; i < 100; i++) {
		spin(100000);
		partner_ping(&partner);
	}
	EXPECT_COUNT(event_count(mine), 10 * MILLION, 100 * SLACK);
	EXPECT_COUNT(event_count(theirs), 30 * MILLION, 100 * SLACK);
	partner_stop(&partner);
}

TEST(total_survives_a_wrap)
{
	int fd = event_open(ON_PMC5(OFF), NO_GROUP);

	spin_counted(fd, 4400 * MILLION);
	EXPECT_COUNT(event_count(fd), 4400 * MILLION, SLACK);
}

TEST(a_cpus_event_there_can_neither_sample_nor_filter)
{
	EXPECT_REFUSED(event_open_cpu(ON_PMC5(.sample_period = MILLION), 0), EOPNOTSUPP,
		       "sample_period: no counter that counts it can sample");
	EXPECT_REFUSED(event_open_cpu(ON_PMC5(USER), 0), EOPNOTSUPP,
		       "exclude_kernel: no counter that suits it can filter");
}

TEST(filters_must_agree_but_for_these_two)
{
	int leader = event_open(RAW(0x230e4, USER), NO_GROUP);

	EXPECT_GE(event_open(ON_PMC5(), leader), 0);
	EXPECT_REFUSED(event_open(RAW(0x230e5), leader), EINVAL,
		       "r230e4:u (PM_BR_ISSUED), r230e5 (PM_BR_MPRED_CR)");
	EXPECT_TRUE(strstr(last_entry(), "the privilege filter cannot hold two values"));
}

TEST_HARNESS_MAIN
