// SPDX-License-Identifier: GPL-2.0
/*
 * Counting and sampling on any ARM core, with no privilege filter. The kernel's
 * events are in every count, so a loop is measured as the difference of two runs.
 */
#include "../lib/test.h"

#define ROUNDS		10000ULL
#define TRIES		51
#define PERIOD		1000003ULL

#define ARMV7_LOADS	0x06
#define ARMV7_STORES	0x07

#define BRANCHES(...)	GENERIC(PERF_COUNT_HW_BRANCH_INSTRUCTIONS, __VA_ARGS__)

static bool is_arm11(void)
{
	return strstr(pmu_path(""), "armv6_");
}

/* Six instructions a round: three loads, a store and a branch. */
static __attribute__((__noinline__)) void run_loop(unsigned long rounds)
{
	unsigned long word = 0, scratch;

	asm volatile("1:	ldr	%[scratch], [%[at]]\n"
		     "	ldr	%[scratch], [%[at]]\n"
		     "	ldr	%[scratch], [%[at]]\n"
		     "	str	%[scratch], [%[at]]\n"
		     "	subs	%[rounds], %[rounds], #1\n"
		     "	bne	1b"
		     : [rounds] "+r" (rounds), [scratch] "=&r" (scratch)
		     : [at] "r" (&word)
		     : "cc", "memory");
}

static int compare(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* In the median try no interrupt falls, and the kernel takes its usual path. */
static uint64_t usual_count(int leader, int fd, unsigned long rounds)
{
	uint64_t counts[TRIES];

	for (int i = 0; i < TRIES; i++) {
		uint64_t before = event_count(fd);

		event_enable(leader);
		run_loop(rounds);
		event_disable(leader);
		counts[i] = event_count(fd) - before;
	}
	qsort(counts, TRIES, sizeof(*counts), compare);
	return counts[TRIES / 2];
}

static uint64_t loop_count(int leader, int fd)
{
	return usual_count(leader, fd, 2 * ROUNDS) - usual_count(leader, fd, ROUNDS);
}

TEST(full_group_counts_a_known_loop_exactly)
{
	int cycles = event_open(CYCLES(OFF), NO_GROUP);
	int instructions = event_open(INSTRUCTIONS(), cycles);
	int branches = event_open(BRANCHES(), cycles);

	if (!is_arm11()) {
		int loads = event_open(RAW(ARMV7_LOADS), cycles);
		int stores = event_open(RAW(ARMV7_STORES), cycles);

		EXPECT_EQ(loop_count(cycles, loads), 3 * ROUNDS);
		EXPECT_EQ(loop_count(cycles, stores), ROUNDS);
	}
	EXPECT_EQ(loop_count(cycles, instructions), 6 * ROUNDS);
	EXPECT_EQ(loop_count(cycles, branches), ROUNDS);
	EXPECT_GE(loop_count(cycles, cycles), 3 * ROUNDS);
	EXPECT_TRUE(event_ran_throughout(cycles));
}

TEST(cache_accesses_include_stores)
{
	int fd = event_open(ATTR(.type = PERF_TYPE_HW_CACHE, .config = PERF_COUNT_HW_CACHE_L1D,
				 OFF), NO_GROUP);

	EXPECT_EQ(loop_count(fd, fd), 4 * ROUNDS);
}

/* An ARM11 cannot stop one counter, so this one's neighbour keeps the PMU enabled. */
TEST(counter_gains_nothing_while_its_event_is_off)
{
	const struct perf_event_attr *attrs[] = { CYCLES(OFF), INSTRUCTIONS(OFF) };

	ASSERT_GE(event_open(BRANCHES(), NO_GROUP), 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(attrs); i++) {
		int fd = event_open(attrs[i], NO_GROUP);
		uint64_t once;

		spin_counted(fd, MILLION * kernel_cost);
		once = event_count(fd);
		spin(50 * MILLION);
		spin_counted(fd, MILLION * kernel_cost);
		EXPECT_GT(once, MILLION * kernel_cost / 2);
		EXPECT_NEAR(event_count(fd), 2 * once, once / 10);
	}
}

/* At each tick, perf adds the leader and takes it off again. */
TEST(starved_group_gains_nothing)
{
	int leader = event_open(CYCLES(), NO_GROUP), counters = general_counters();
	uint64_t before;

	ASSERT_GE(event_open(INSTRUCTIONS(), leader), 0);
	for (int i = 0; i < counters; i++)
		ASSERT_GE(event_open(BRANCHES(.pinned = 1), NO_GROUP), 0);

	before = event_count(leader);
	spin(50 * MILLION);
	EXPECT_GT(before, 0U);
	EXPECT_EQ(event_count(leader), before);
}

TEST(multiplexed_events_scale)
{
	int fds[10];

	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = event_open(INSTRUCTIONS(), NO_GROUP);
	spin(400 * MILLION);

	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading got = event_read(fds[i]);

		EXPECT_LT(got.running, got.enabled);
		EXPECT_NEAR((double)got.count * (double)got.enabled / (double)got.running,
			    400 * MILLION, 8 * MILLION + 400 * MILLION * kernels_extra_share());
	}
}

TEST(periods_add_up_to_the_count)
{
	const struct perf_event_attr *attrs[] = {
		CYCLES(OFF, SAMPLED, .sample_period = PERIOD),
		INSTRUCTIONS(OFF, SAMPLED, .sample_period = PERIOD),
		CYCLES(OFF, SAMPLED, .sample_period = PERIOD / 10),
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(attrs); i++) {
		int fd = event_open(attrs[i], NO_GROUP);
		struct perf_event_mmap_page *ring = ring_map(fd);
		struct tally tally;

		spin_counted(fd, 100 * MILLION);
		tally = ring_tally(ring);
		EXPECT_GT(tally.in_spin, 90);
		EXPECT_NEAR(tally.period_sum, event_count(fd), 2 * PERIOD);
		munmap(ring, ring->data_offset + ring->data_size);
		close(fd);
	}
}

/* perf ends it by an irq_work, which a uniprocessor would leave until the next tick. */
TEST(refresh_gives_that_many_samples)
{
	int fd = event_open(CYCLES(OFF, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	MUST(!ioctl(fd, PERF_EVENT_IOC_REFRESH, 3));
	spin(50 * MILLION);
	EXPECT_EQ(ring_tally(ring).samples, 3);
}

TEST_HARNESS_MAIN
