// SPDX-License-Identifier: GPL-2.0
/* A Skylake whose microcode needs PMC3 for TSX, unless transactions are made to abort. */
#include "lib/test.h"

#define TSX_FORCE_ABORT	0x10f
#define PMCS		4

static bool transactions_abort(void)
{
	return peek_msr(TSX_FORCE_ABORT);
}

/* Fill the general counters, as far as the driver lets one group. Returns how many it took. */
static int open_group(int *fds)
{
	fds[0] = event_open(BRANCH_INSTRUCTIONS(USER, OFF), NO_GROUP);
	MUST(fds[0] >= 0);
	return 1 + event_fill_group(BRANCH_INSTRUCTIONS(USER), fds[0], fds + 1);
}

FIXTURE(tsx) {
	int fds[MAX_GROUP];
};

FIXTURE_SETUP(tsx)
{
	ASSERT_STREQ(pmu_text("allow_tsx_force_abort"), "1\n");
}

FIXTURE_TEARDOWN(tsx)
{
	file_write(pmu_path("allow_tsx_force_abort"), "1");
}

TEST_F(tsx, every_counter_counts_across_switches)
{
	ASSERT_EQ(open_group(self->fds), PMCS);
	event_enable(self->fds[0]);
	for (int i = 0; i < 10; i++) {
		spin(MILLION);
		usleep(1000);
	}
	event_disable(self->fds[0]);

	EXPECT_GT(event_count(self->fds[0]), 0ULL);
	for (int i = 1; i < PMCS; i++)
		EXPECT_EQ(event_count(self->fds[i]), event_count(self->fds[0]));
}

TEST_F(tsx, transactions_abort_only_while_pmc3_is_in_use)
{
	ASSERT_EQ(open_group(self->fds), PMCS);
	EXPECT_FALSE(transactions_abort());

	event_enable(self->fds[0]);
	EXPECT_TRUE(transactions_abort());
	event_disable(self->fds[0]);
	EXPECT_FALSE(transactions_abort());

	close(self->fds[PMCS - 1]);
	event_enable(self->fds[0]);
	EXPECT_FALSE(transactions_abort());
}

TEST_F(tsx, pmc3_can_be_left_to_tsx)
{
	file_write(pmu_path("allow_tsx_force_abort"), "0");
	EXPECT_STREQ(pmu_text("allow_tsx_force_abort"), "0\n");

	ASSERT_EQ(open_group(self->fds), PMCS - 1);
	ASSERT_GE(event_open(BRANCH_INSTRUCTIONS(USER), NO_GROUP), 0);
	event_enable(self->fds[0]);
	EXPECT_FALSE(transactions_abort());
}

TEST_HARNESS_MAIN
