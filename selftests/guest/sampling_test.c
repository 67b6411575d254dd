// SPDX-License-Identifier: GPL-2.0
/* Periods, frequencies and throttling, on any architecture. */
#include "lib/test.h"

#define PERIOD		1000003ULL
#define CLIENT		"/sys/kernel/debug/xpmu_client"

/* On POWER, WHERE_COUNTED includes the kernel. */
#ifdef __powerpc__
#define MOST_IN_TICKS	4
#else
#define MOST_IN_TICKS	0
#endif

static void set_period(int fd, uint64_t period)
{
	MUST(!ioctl(fd, PERF_EVENT_IOC_PERIOD, &period));
}

TEST(one_sample_for_each_period)
{
	int fd = event_open(CYCLES(WHERE_COUNTED, OFF, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally tally;

	spin_counted(fd, 200 * MILLION);
	tally = ring_tally(ring);

	EXPECT_GT(tally.samples, 50);
	EXPECT_EQ((uint64_t)tally.samples, event_count(fd) / PERIOD);
	EXPECT_EQ(tally.in_spin + tally.in_kernel, tally.samples);
	EXPECT_LE(tally.in_kernel, MOST_IN_TICKS);
	EXPECT_EQ(tally.period_sum, tally.samples * PERIOD);
}

TEST(sampled_total_is_exact)
{
	const uint64_t period = 30 * MILLION + 1;
	int fd = event_open(INSTRUCTIONS(USER, OFF, SAMPLED, .sample_period = period), NO_GROUP);
	int plain = event_open(INSTRUCTIONS(USER), fd);
	struct perf_event_mmap_page *ring = ring_map(fd);

	spin_counted(fd, 320 * MILLION);
	EXPECT_EQ(ring_tally(ring).in_spin, 10);
	EXPECT_COUNT(event_count(fd), event_count(plain), 0);
}

TEST(period_longer_than_the_counter)
{
	const uint64_t period = 4400 * MILLION;
	int fd = event_open(CYCLES(SAMPLED, .sample_period = period), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	while (event_count(fd) < period - 100 * MILLION)
		spin(20 * MILLION);
	EXPECT_EQ(ring_tally(ring).samples, 0);

	while (event_count(fd) < period + MILLION)
		spin(10 * MILLION);
	EXPECT_EQ(ring_tally(ring).period_sum, period);
}

TEST(frequency_is_reached)
{
	int fd = event_open(CYCLES(SAMPLED, OFF, .freq = 1, .sample_freq = 2000), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally settling, settled;

	event_enable(fd);
	spin_ms(200);
	settling = ring_tally(ring);
	spin_ms(200);
	event_disable(fd);
	settled = ring_tally(ring);

	EXPECT_NEAR(settled.samples, 400, 20);
	EXPECT_NEAR(settling.period_sum + settled.period_sum, event_count(fd),
		    event_count(fd) / 20);
}

TEST(period_can_be_changed)
{
	int fd = event_open(CYCLES(WHERE_COUNTED, SAMPLED, .sample_period = 1000 * PERIOD),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally tally;
	uint64_t before;

	spin(10 * MILLION);
	set_period(fd, PERIOD);
	before = event_count(fd);
	spin(50 * MILLION);
	event_disable(fd);
	tally = ring_tally(ring);

	EXPECT_NEAR(tally.samples, (event_count(fd) - before) / PERIOD, 1);
	EXPECT_EQ(tally.last_period, PERIOD);
}

TEST(period_one_throttles_and_recovers)
{
	int fd = event_open(CYCLES(SAMPLED, OFF, .sample_period = 1), NO_GROUP);
	int bystander = event_open(INSTRUCTIONS(USER, OFF), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally tally;
	uint64_t before;

	event_enable(fd);
	spin_counted(bystander, 40 * MILLION);
	set_period(fd, PERIOD);
	tally = ring_tally(ring);
	TH_LOG("%d samples, throttled %d times", tally.samples, tally.throttles);
	EXPECT_GE(tally.throttles, 2);
	EXPECT_EQ(tally.unthrottles, tally.throttles);
	EXPECT_GT(tally.after_unthrottle, 0);
	EXPECT_COUNT(event_count(bystander), 40 * MILLION, SLACK);

	/* The tick in which the storm ended may throttle once more. */
	spin_ms(20);
	ring_tally(ring);
	before = event_count(fd);
	spin(50 * MILLION);
	event_disable(fd);
	tally = ring_tally(ring);
	EXPECT_EQ(tally.throttles, 0);
	EXPECT_GT(tally.samples, 10);
	EXPECT_NEAR(tally.samples, (event_count(fd) - before) / PERIOD, 1);
}

TEST(refresh_gives_that_many_samples)
{
	int fd = event_open(CYCLES(USER, OFF, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	for (int round = 1; round <= 2; round++) {
		MUST(!ioctl(fd, PERF_EVENT_IOC_REFRESH, 3));
		spin(30 * MILLION);
		EXPECT_EQ(ring_tally(ring).samples, 3);
		EXPECT_NEAR(event_count(fd), 3 * PERIOD * round, PERIOD / 10);
	}
}

/* Run slices far shorter than the period, and return how many samples are missing. */
static int64_t missed_while_switching(const struct perf_event_attr *attr, uint64_t slice)
{
	struct partner partner = partner_start(NULL);
	int fd = event_open(attr, NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	int64_t due;

	MUST(event_open_at(CYCLES(), partner.pid, -1, NO_GROUP) >= 0);
	event_enable(fd);
	for (int i = 0; i < 5000; i++) {
		spin(slice + 2ULL * (i % 97));
		partner_ping(&partner);
	}
	event_disable(fd);
	partner_stop(&partner);

	due = (int64_t)(event_count(fd) / attr->sample_period);
	MUST(due > 50);
	return due - ring_tally(ring).samples;
}

TEST(period_survives_context_switches)
{
	const struct perf_event_attr *attr = CYCLES(WHERE_COUNTED, OFF, SAMPLED,
						    .sample_period = PERIOD);

	EXPECT_NEAR(missed_while_switching(attr, 40000), 0, 1);
}

/*
 * Many of these periods end in the scheduler, just before the event is taken off. The period must
 * be longer than the kernel keeps interrupts off, or one sample rightly stands for several.
 */
TEST(no_sample_is_lost_at_a_context_switch)
{
	const struct perf_event_attr *attr = CYCLES(OFF, SAMPLED,
						    .sample_period = 50021ULL * kernel_cost);

	EXPECT_NEAR(missed_while_switching(attr, 2), 0, 1);
}

TEST(two_events_sample_at_once)
{
	int fast = event_open(CYCLES(WHERE_COUNTED, SAMPLED, .sample_period = PERIOD), NO_GROUP);
	int slow = event_open(INSTRUCTIONS(USER, SAMPLED, .sample_period = 30 * PERIOD), NO_GROUP);
	struct perf_event_mmap_page *fast_ring = ring_map(fast), *slow_ring = ring_map(slow);

	spin(200 * MILLION);
	event_disable(fast);
	event_disable(slow);

	EXPECT_EQ((uint64_t)ring_tally(fast_ring).samples, event_count(fast) / PERIOD);
	EXPECT_EQ(ring_tally(slow_ring).samples, 6);
}

TEST(sample_reads_the_group_at_one_instant)
{
	const struct perf_event_attr *attr = CYCLES(OFF, .sample_period = PERIOD,
						    .sample_type = PERF_SAMPLE_READ,
						    .read_format = PERF_FORMAT_GROUP);
	int leader = event_open(attr, NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(leader);
	const struct perf_event_header *record;
	uint64_t samples = 0;

	ASSERT_GE(event_open(INSTRUCTIONS(), leader), 0);
	ASSERT_GE(event_open(INSTRUCTIONS(), leader), 0);
	spin_counted(leader, 20 * MILLION);

	while ((record = ring_next(ring))) {
		const uint64_t *values = (const uint64_t *)(record + 1);

		ASSERT_EQ(values[0], 3ULL);
		EXPECT_NEAR(values[1], ++samples * PERIOD, PERIOD / 10);
		EXPECT_GT(values[2], 0ULL);
		EXPECT_EQ(values[2], values[3]);
	}
	EXPECT_GT(samples, 5ULL);
}

TEST(field_without_a_source_is_not_available)
{
	const struct perf_event_attr *attr =
		CYCLES(OFF, .sample_period = PERIOD,
		       .sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC);
	int fd = event_open(attr, NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	const struct perf_event_header *record;
	const uint64_t *fields;

	spin_counted(fd, 10 * MILLION);
	record = ring_next(ring);
	MUST(record);
	fields = (const uint64_t *)(record + 1);
	EXPECT_EQ(fields[0], 0ULL);
	EXPECT_TRUE(fields[1] & PERF_MEM_S(OP, NA));
}

/* "period=... count=..." from the in-kernel client. */
static uint64_t client_value(const char *report, const char *key)
{
	const char *found = strstr(report, key);

	MUST(found);
	return strtoull(found + strlen(key), NULL, 10);
}

TEST(kernel_client_gets_its_callbacks)
{
	const char *report = file_text(CLIENT);
	uint64_t callbacks;

	if (access(CLIENT, F_OK))
		SKIP(return, "needs CONFIG_XPMU_SELFTESTS and debugfs");

	callbacks = client_value(report, "callbacks=");
	EXPECT_GT(callbacks, 10ULL);
	EXPECT_NEAR(callbacks, client_value(report, "count=") / client_value(report, "period="), 1);
	EXPECT_EQ(client_value(report, "in_kernel="), callbacks);
}

TEST_HARNESS_MAIN
