// SPDX-License-Identifier: GPL-2.0
/* POWER8 to Power11: their constraints, branch stacks and EBB, and the NMI. */
#include <sys/auxv.h>

#include "lib/test.h"

#define PMC5_EVENT	0x500fa
#define PMC6_EVENT	0x600f4
#define EBB		0x8000000000000000
#define HAS_EBB		0x10000000
#define END		UINT64_MAX

#define GROUP(...)	open_group((const uint64_t[]){ __VA_ARGS__, END })
#define BRANCHES(filter) CYCLES(OFF, .sample_period = 100003,				\
				.sample_type = PERF_SAMPLE_BRANCH_STACK,		\
				.branch_sample_type = (filter))

/* Whose PMU it is, in whatever mode the CPU runs. Power11 has POWER10's. */
static int is(const char *cpu)
{
	const char *real = (const char *)getauxval(AT_BASE_PLATFORM);

	return !strcmp(strcmp(real, "power11") ? real : "power10", cpu);
}

/* The leader, or the first error. */
static int open_group(const uint64_t *codes)
{
	int leader = event_open(RAW(*codes++), NO_GROUP), fd = leader;

	while (fd >= 0 && *codes != END)
		fd = event_open(RAW(*codes++), leader);
	return fd < 0 ? fd : leader;
}

/* It must come back after a context switch too. Then it is closed. */
static int runs(int leader)
{
	struct reading reading;

	if (leader < 0)
		return 0;

	for (int i = 0; i < 3; i++) {
		spin(MILLION);
		usleep(1000);
	}
	reading = event_read(leader);
	closefrom(leader);
	return reading.enabled && reading.running == reading.enabled;
}

/* Only POWER9 has the rule; elsewhere these are ordinary groups, or too tight. */
TEST(l2_events_beside_one_that_needs_its_alternative)
{
	EXPECT_EQ(runs(GROUP(0x46080, 0x26080, 0x200f2)), !is("power10"));
}

TEST(l2_events_beside_cycles_by_the_run_latch)
{
	EXPECT_TRUE(runs(GROUP(0x46080, 0x26080, 0x300f2, 0x100fc, 0x1e)));
}

TEST(l2_event_without_one_on_pmc4)
{
	if (is("power9"))
		EXPECT_REFUSED(GROUP(0x200f2, 0x26080), EINVAL,
			       "r26080: an L2/L3 event on PMC4 is needed and missing: r26080");
	else
		EXPECT_EQ(runs(GROUP(0x200f2, 0x26080)), is("power8"));
}

TEST(alternative_code_in_either_order)
{
	EXPECT_EQ(runs(GROUP(0x3e054, 0x300fc)), !is("power10"));
	closefrom(STDERR_FILENO + 1);
	EXPECT_EQ(runs(GROUP(0x300fc, 0x3e054)), !is("power10"));
}

TEST(run_latch_alternatives_are_for_tasks)
{
	int leader = event_open_cpu(RAW(0x1e), 0), fds[MAX_GROUP];
	int nr = 1;

	while (event_open_at(RAW(0x1e), -1, 0, leader) >= 0)
		nr++;
	EXPECT_EQ(nr, is("power10") ? 5 : 4);
	closefrom(leader);

	leader = event_open(RAW(0x1e), NO_GROUP);
	EXPECT_EQ(1 + event_fill_group(RAW(0x1e), leader, fds), 5);
	spin(MILLION);
	for (int i = 0; i < 4; i++)
		EXPECT_GT(event_count(fds[i]), MILLION / 2);
}

/* QEMU's POWER9 is a DD2.2. */
TEST(erratum_is_refused)
{
	EXPECT_EQ(event_open(RAW(0x2c056), NO_GROUP) < 0, is("power9"));
}

TEST(pmc5_stops_and_goes_on_while_pmc6_runs)
{
	int cycles = event_open(RAW(PMC6_EVENT), NO_GROUP);
	int fd = event_open(RAW(PMC5_EVENT, OFF), NO_GROUP);

	spin_counted(fd, MILLION);
	spin(50 * MILLION);
	spin_counted(fd, MILLION);
	EXPECT_COUNT(event_count(fd), 2 * MILLION, 2 * SLACK);
	EXPECT_GT(event_count(cycles), 25 * MILLION);
}

TEST(stopped_counter_gets_the_event_that_never_counts)
{
	int first = event_open(RAW(0x1001e), NO_GROUP);

	ASSERT_GE(event_open(RAW(0x20002), NO_GROUP), 0);
	EXPECT_TRUE(strstr(file_text(REGISTER_DUMP), "MMCR1 0x1e020000\n"));
	event_disable(first);
	EXPECT_TRUE(strstr(file_text(REGISTER_DUMP), "MMCR1 0x20000\n"));
}

/* Most of these interrupts come in the kernel, many while it reads or schedules the events. */
TEST(interrupts_inside_the_driver_lose_and_double_nothing)
{
	/* perf would throttle samples that took most of the time. */
	const uint64_t period = 20011ULL * kernel_cost;
	int sampler = event_open(CYCLES(OFF, SAMPLED, .sample_period = period), NO_GROUP);
	int plain = event_open(CYCLES(), sampler);
	int other = event_open(INSTRUCTIONS(), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(sampler);
	uint64_t last = 0;

	event_enable(sampler);
	for (int i = 0; i < 20000; i++) {
		uint64_t now = event_count(sampler);

		ASSERT_GE(now, last);
		last = now;
		if (i % 2)
			event_enable(other);
		else
			event_disable(other);
	}
	event_disable(sampler);

	EXPECT_NEAR(event_count(sampler), event_count(plain), event_count(plain) / 1000);
	EXPECT_NEAR(ring_tally(ring).samples, event_count(sampler) / period, 2);
}

TEST(branch_filters_must_agree)
{
	int leader = event_open(BRANCHES(PERF_SAMPLE_BRANCH_ANY), NO_GROUP);

	EXPECT_GE(event_open(BRANCHES(PERF_SAMPLE_BRANCH_ANY), leader), 0);
	EXPECT_REFUSED(event_open(BRANCHES(PERF_SAMPLE_BRANCH_ANY_CALL), leader), EINVAL,
		       "the branch filter cannot hold two values: 2 x cycles");
}

/* QEMU fills the history only on POWER10. */
TEST(branch_stack_is_the_loop)
{
	int fd = event_open(BRANCHES(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	const struct perf_event_header *record;
	int samples = 0, in_spin = 0, in_kernel = 0;

	spin_counted(fd, 10 * MILLION);
	while ((record = ring_next(ring))) {
		const uint64_t *nr = (const uint64_t *)(record + 1);
		const struct perf_branch_entry *branch = (const void *)(nr + 1);

		if (record->type != PERF_RECORD_SAMPLE)
			continue;

		samples++;
		for (uint64_t i = 0; i < *nr; i++, branch++) {
			in_spin += is_in_spin(branch->from) && branch->to == branch->from - 4;
			in_kernel += (int64_t)(branch->from | branch->to) < 0;
		}
	}
	EXPECT_GT(samples, 50);
	EXPECT_EQ(in_kernel, 0);
	EXPECT_GE(in_spin, is("power10") ? 30 * samples : 0);
}

static uint64_t pmc1(void)
{
	unsigned long value = 0;

#ifdef __powerpc__
	asm volatile("mfspr %0, 771" : "=r" (value));
#endif
	return value;
}

static void count_elsewhere(void)
{
	spin(10 * MILLION);
}

TEST(ebb_counter_is_the_tasks_own)
{
	struct partner partner = partner_start(count_elsewhere);
	int fd = event_open(RAW(EBB | 0x10002, .pinned = 1, .exclusive = 1), NO_GROUP);

	ASSERT_GE(event_open_at(RAW(0x10002), partner.pid, -1, NO_GROUP), 0);
	ASSERT_TRUE(getauxval(AT_HWCAP2) & HAS_EBB);
	ASSERT_GE(fd, 0);
	for (int i = 0; i < 5; i++) {
		spin(MILLION);
		partner_ping(&partner);
	}
	EXPECT_COUNT(pmc1(), 5 * MILLION, 10 * SLACK);
	EXPECT_EQ(event_count(fd), 0ULL);
	partner_stop(&partner);
}

TEST_HARNESS_MAIN
