// SPDX-License-Identifier: GPL-2.0
/* An Intel CPU whose LBR registers fault or read 0, as under many hypervisors. */
#include "lib/test.h"

static struct score sample_course(unsigned int level)
{
	const struct course *course = course_get(IN_USER);
	uint64_t period = course_period(course, ALL_STEPS, 200);
	struct sampler sampler = sampler_open(PRECISE_INSTRUCTIONS(level, period));

	course_run_counted(course, sampler.fd, 100 * 200 + 100);
	return course_score(course, &sampler, ALL_STEPS);
}

TEST(branch_stack_is_refused)
{
	EXPECT_EQ(event_open(STACKS(FILTER(ANY), MILLION), NO_GROUP), -EOPNOTSUPP);
}

TEST(plain_sampling_works)
{
	EXPECT_EQ(sample_course(0).samples, 100);
}

TEST(p_works)
{
	struct score score = sample_course(1);

	EXPECT_EQ(score.samples, 100);
	EXPECT_EQ(score.one_late + (this_cpu()->eventing_ip ? score.right : 0), score.samples);
}

TEST(pp_needs_the_records_own_address)
{
	long max = strtol(pmu_text("caps/max_precise"), NULL, 10);

	if (this_cpu()->eventing_ip) {
		EXPECT_GE(max, 2);
		EXPECT_EQ(sample_course(2).right, 100);
	} else {
		EXPECT_EQ(max, 1);
		EXPECT_EQ(event_open(PRECISE_INSTRUCTIONS(2, MILLION), NO_GROUP), -EOPNOTSUPP);
	}
}

TEST_HARNESS_MAIN
