// SPDX-License-Identifier: GPL-2.0
/* An Intel CPU that interrupts 100,000 instructions late, in which the PEBS buffer can run over. */
#include "lib/test.h"

static struct sampler run(uint64_t period, uint64_t instructions)
{
	struct sampler sampler = sampler_open(INSTRUCTIONS(.precise_ip = 1, .exclude_guest = 1,
							   .sample_period = period));

	spin_counted(sampler.fd, instructions);
	return sampler;
}

TEST(late_interrupt_loses_nothing_while_there_is_room)
{
	struct sampler sampler = run(30011, 30 * MILLION);

	EXPECT_NEAR(sampler_drain(&sampler), event_count(sampler.fd) / 30011, 1);
	EXPECT_GE(event_count(sampler.fd), 30 * MILLION - 1000);
	EXPECT_EQ(sampler_records(&sampler, PERF_RECORD_LOST_SAMPLES), 0);
}

/* With a much shorter period, a debug kernel would fill the buffer on its way out of each NMI. */
TEST(buffer_that_has_run_over_is_reported)
{
	struct sampler sampler = run(1009, 2 * MILLION);

	EXPECT_GT(sampler_drain(&sampler), 300);
	EXPECT_LT(event_count(sampler.fd), 3 * MILLION);
	EXPECT_GT(sampler_records(&sampler, PERF_RECORD_LOST_SAMPLES), 0);
}

TEST_HARNESS_MAIN
