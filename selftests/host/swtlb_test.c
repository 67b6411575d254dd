// SPDX-License-Identifier: GPL-2.0
/* The virtual counters, over a model of the hook, against plain tallies of the misses. */
#include "lib/harness.h"

#include "arch-ppc/swtlb/perf/counters.h"

#define MISSES		300000U

static struct swtlb_slot slots[SWTLB_SLOTS];
static struct swtlb_counters counters;
static struct xpmu_schedule sched;

/* The miss's number stands for its instruction. Returns whether it interrupts. */
static bool miss(unsigned int slot, u32 number)
{
	if (!--slots[slot].left)
		slots[slot].ip = number;
	return slots[slot].left <= 0;
}

static void load(unsigned int counter, unsigned int watched, u32 distance)
{
	sched.config[counter] = watched;
	sched.value[counter] = -distance;
	sched.running |= BIT(counter);
	swtlb_program(&counters, &sched, BIT(counter), BIT(counter));
}

static void start_one(unsigned int watched, u32 distance)
{
	swtlb_reset(&counters, slots);
	load(0, watched, distance);
	swtlb_resume(&counters);
}

static unsigned int draw(unsigned int below)
{
	static unsigned int seed = 7;

	return (unsigned int)rand_r(&seed) / 16 % below;
}

/* A side, and one privilege or both */
static unsigned int draw_watched(void)
{
	return (1 + draw(3)) << SWTLB_SLOT(draw(2), false);
}

TEST(each_counter_overflows_on_its_very_miss)
{
	u32 left[SWTLB_NR_COUNTERS], overflows = 0;

	swtlb_reset(&counters, slots);
	for (unsigned int i = 0; i < SWTLB_NR_COUNTERS; i++) {
		left[i] = 1 + draw(1000);
		load(i, draw_watched(), left[i]);
	}
	swtlb_resume(&counters);

	for (u32 number = 0; number < MISSES; number++) {
		/* In spells, so that a slot also gets long runs. */
		unsigned int slot = number & 0x1000 ? draw(SWTLB_SLOTS) :
						      number / 256 % SWTLB_SLOTS;
		u32 due = 0;

		for (unsigned int i = 0; i < SWTLB_NR_COUNTERS; i++)
			if (sched.config[i] & BIT(slot) && !--left[i])
				due |= BIT(i);

		if (!miss(slot, number)) {
			unsigned int i = draw(SWTLB_NR_COUNTERS);

			ASSERT_EQ(due, 0U);
			ASSERT_EQ(swtlb_read(&counters, i), -left[i]);
			continue;
		}

		swtlb_pause(&counters);
		ASSERT_EQ(swtlb_ack(&counters), due);
		/* What misses during a pause is nobody's. */
		ASSERT_FALSE(miss(draw(SWTLB_SLOTS), 0));
		for (; due; overflows++) {
			unsigned int i = xpmu_pop_bit(&due);

			ASSERT_EQ(swtlb_miss_of(&counters, i)->ip, number);
			ASSERT_EQ(swtlb_miss_of(&counters, i)->slot, slot);
			left[i] = 1 + draw(draw(2) ? 4 : 3000);
			load(i, draw_watched(), left[i]);
		}
		swtlb_resume(&counters);
	}
	EXPECT_GT(overflows, 1000U);
}

TEST(overflow_outlasts_a_pause_before_its_interrupt)
{
	start_one(BIT(0), 2);
	for (u32 number = 1; number <= 5; number++)
		miss(0, number);
	swtlb_pause(&counters);
	swtlb_resume(&counters);
	ASSERT_TRUE(swtlb_wants_interrupt(&counters));

	swtlb_pause(&counters);
	EXPECT_EQ(swtlb_ack(&counters), 1U);
	EXPECT_EQ(swtlb_ack(&counters), 0U);
	EXPECT_EQ(swtlb_read(&counters, 0), 3U);
	EXPECT_EQ(swtlb_miss_of(&counters, 0)->ip, 2U);
}

TEST(next_event_sees_nothing_of_the_last)
{
	start_one(BIT(0), 1);
	miss(0, 1);
	swtlb_pause(&counters);
	load(0, BIT(1), 1);

	EXPECT_EQ(swtlb_ack(&counters), 0U);
	EXPECT_FALSE(swtlb_miss_of(&counters, 0));
}

TEST(patience_lets_an_instruction_through_and_makes_up_no_miss)
{
	start_one(BIT(1), 1);
	swtlb_pause(&counters);
	counters.misses_to_skip = 3;
	swtlb_resume(&counters);

	for (u32 number = 0; number < 3; number++)
		ASSERT_FALSE(miss(1, number));
	swtlb_pause(&counters);
	EXPECT_EQ(swtlb_ack(&counters), 1U);
	EXPECT_FALSE(swtlb_miss_of(&counters, 0));
}

TEST(slot_that_runs_out_unwatched_is_wound_up_again)
{
	swtlb_reset(&counters, slots);
	slots[2].left = 1;
	ASSERT_TRUE(miss(2, 0) && swtlb_wants_interrupt(&counters));

	EXPECT_EQ(swtlb_ack(&counters), 0U);
	EXPECT_FALSE(miss(2, 0) || swtlb_wants_interrupt(&counters));
}

TEST(long_distance_is_covered_in_stages)
{
	start_one(BIT(0), INT32_MAX);
	for (int stage = 0; stage < 2; stage++) {
		ASSERT_GT(slots[0].left, 0);
		slots[0].left = 1;
		ASSERT_TRUE(miss(0, 0));
		swtlb_pause(&counters);
		EXPECT_EQ(swtlb_ack(&counters), (u32)stage);
		swtlb_resume(&counters);
	}
	EXPECT_EQ(swtlb_read(&counters, 0), 0U);
}

TEST_HARNESS_MAIN
