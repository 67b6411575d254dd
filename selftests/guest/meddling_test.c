// SPDX-License-Identifier: GPL-2.0
/*
 * Somebody else writes the PMU's registers. An event that starts afterwards must not notice.
 * One that is running may lose counts, but never gain any. It needs one CPU, and a clock
 * that counts instructions.
 */
#include "lib/test.h"

#define WORK		(20 * MILLION)
/* Not every CPU has privilege filters, and this allows for the kernel's part. */
#define KERNELS_PART	(WORK / 5)

#define SUBJECT(...)	GENERIC(variant->id, __VA_ARGS__)

static void (*const meddlers[])(void) = { zero_counters, turn_counters_off, turn_counters_on };

FIXTURE(event) {};

/* On most CPUs these are on different kinds of counter. */
FIXTURE_VARIANT(event)
{
	int id;
};

FIXTURE_VARIANT_ADD(event, instructions) {
	PERF_COUNT_HW_INSTRUCTIONS,
};

FIXTURE_VARIANT_ADD(event, cycles) {
	PERF_COUNT_HW_CPU_CYCLES,
};

/*
 * The kernel frees the last test's rings after an RCU grace period. That takes a debug kernel
 * nearly as long as WORK, so it must be over before anything is counted.
 */
FIXTURE_SETUP(event)
{
	usleep(200000);
}

FIXTURE_TEARDOWN(event)
{
}

/* Two events of a kind, so that one is on a general counter. The first may sample. */
static void check_a_run(struct __test_metadata *_metadata, const struct perf_event_attr *attr)
{
	int leader = event_open(attr, NO_GROUP), second = event_open(INSTRUCTIONS(), leader);
	struct perf_event_mmap_page *ring = ring_map(leader);

	spin_counted(leader, WORK + MILLION / 2);
	EXPECT_NEAR(event_count(leader), WORK + KERNELS_PART / 2, KERNELS_PART / 2);
	EXPECT_NEAR(event_count(second), WORK + KERNELS_PART / 2, KERNELS_PART / 2);
	if (attr->sample_period)
		EXPECT_NEAR(ring_tally(ring).samples, event_count(leader) / attr->sample_period, 1);
	close(second);
	close(leader);
}

TEST_F(event, new_event_counts)
{
	for (size_t i = 0; i < ARRAY_SIZE(meddlers); i++) {
		check_a_run(_metadata, SUBJECT(OFF));
		meddlers[i]();
		check_a_run(_metadata, SUBJECT(OFF));
	}
}

TEST_F(event, new_event_samples)
{
	const struct perf_event_attr *attr = SUBJECT(OFF, SAMPLED, .sample_period = MILLION);

	for (size_t i = 0; i < ARRAY_SIZE(meddlers); i++) {
		check_a_run(_metadata, attr);
		meddlers[i]();
		check_a_run(_metadata, attr);
	}
}

static void (*meddler)(void);

static void meddle_and_work(void)
{
	meddler();
	spin(WORK);
}

TEST_F(event, sleeping_task_keeps_its_count)
{
	for (size_t i = 0; i < ARRAY_SIZE(meddlers); i++) {
		struct partner partner;
		int fd;

		meddler = meddlers[i];
		partner = partner_start(meddle_and_work);
		fd = event_open(SUBJECT(OFF), NO_GROUP);

		event_enable(fd);
		spin(WORK / 2);
		partner_ping(&partner);
		spin(WORK / 2);
		event_disable(fd);

		EXPECT_NEAR(event_count(fd), WORK + KERNELS_PART / 2, KERNELS_PART / 2);
		close(fd);
		partner_stop(&partner);
	}
}

static void check_zeroing(struct __test_metadata *_metadata, const struct perf_event_attr *attr)
{
	int fd = event_open_cpu(attr, 0);
	uint64_t before, after;

	spin(WORK);
	before = event_count(fd);
	zero_counters();
	after = event_count(fd);
	EXPECT_LT(after - before, KERNELS_PART);

	spin(WORK);
	EXPECT_NEAR(event_count(fd) - after, WORK + KERNELS_PART / 2, KERNELS_PART / 2);

	/* The next look is the last. */
	before = event_count(fd);
	zero_counters();
	event_disable(fd);
	EXPECT_LT(event_count(fd) - before, KERNELS_PART);
	close(fd);
}

/* Hypervisors and rr count with a period that never ends. */
TEST_F(event, zeroed_counter_invents_nothing)
{
	check_zeroing(_metadata, SUBJECT());
	check_zeroing(_metadata, SUBJECT(.sample_period = 1ULL << 60));
}

/* This takes overflow flags that can be relied on, or a timer in place of the interrupt. */
TEST_F(event, zeroed_counter_invents_no_period)
{
	int fd = event_open_cpu(SUBJECT(OFF, SAMPLED, .sample_period = WORK), 0);
	struct perf_event_mmap_page *ring = ring_map(fd);
	int64_t began = time_in_ns();
	struct tally tally;
	uint64_t count;

	event_enable(fd);
	zero_counters();
	event_count(fd);
	spin(2 * WORK + WORK / 10);
	event_disable(fd);

	/* A nanosecond has room for one event at most, however much of it is the kernel's. */
	count = event_count(fd);
	EXPECT_LE((int64_t)count, time_in_ns() - began);

	tally = ring_tally(ring);
	EXPECT_GE(tally.samples, 2);
	EXPECT_EQ(tally.period_sum, tally.samples * WORK);
	EXPECT_LE(tally.period_sum, count);
}

TEST_HARNESS_MAIN
