// SPDX-License-Identifier: GPL-2.0
/*
 * The attributes that real programs pass to perf_event_open(), with the bits and fields
 * that their sources set. Each must open and count right, under either driver.
 */
#include <sched.h>
#include <time.h>

#include "lib/test.h"

#if defined(__x86_64__)
#define RAW_INSTRUCTIONS	UINT64_C(0xc0)
#elif defined(__arm__)
#define RAW_INSTRUCTIONS	UINT64_C(0x08)
#else
#define RAW_INSTRUCTIONS	UINT64_C(0x02)
#endif

#define WORK		(2 * MILLION)

/* On POWER, QEMU counts the kernel too. WORK is short enough to fit between two ticks. */
static void wait_for_tick(void)
{
	struct timespec start, now;

	MUST(!clock_gettime(CLOCK_MONOTONIC_COARSE, &start));
	do
		MUST(!clock_gettime(CLOCK_MONOTONIC_COARSE, &now));
	while (now.tv_nsec == start.tv_nsec);
}

/* The descriptor is that of a disabled event for user instructions. */
#define ASSERT_COUNTS(opening)						\
	do {								\
		int fd_ = (opening);					\
									\
		ASSERT_GE(fd_, 0);					\
		wait_for_tick();					\
		spin_counted(fd_, WORK);				\
		EXPECT_COUNT(event_count(fd_), WORK, SLACK);		\
		close(fd_);						\
	} while (0)

static int for_task(const struct perf_event_attr *attr)
{
	return event_open(attr, NO_GROUP);
}

/* PAPI takes its attributes from libpfm4, and pins the leader. */
TEST(libpfm4_and_papi)
{
	ASSERT_COUNTS(for_task(RAW(RAW_INSTRUCTIONS, USER, OFF, .exclude_guest = 1)));
	ASSERT_COUNTS(for_task(RAW(RAW_INSTRUCTIONS, USER, OFF, .pinned = 1)));
}

TEST(likwid)
{
	ASSERT_COUNTS(for_task(RAW(RAW_INSTRUCTIONS, USER, OFF, .inherit = 1)));
}

/* It asks for sample fields even to count, and has 2^62 for a period that never ends. */
TEST(simpleperf)
{
	uint64_t fields = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
			  PERF_SAMPLE_CPU | PERF_SAMPLE_ID;

	ASSERT_COUNTS(for_task(INSTRUCTIONS(USER, OFF, .sample_type = fields, .mmap = 1,
					    .comm = 1)));
	ASSERT_COUNTS(for_task(INSTRUCTIONS(USER, OFF, .sample_type = fields,
					    .sample_period = 1ULL << 62)));
}

TEST(benchmark_harness_excludes_idle)
{
	ASSERT_COUNTS(for_task(INSTRUCTIONS(USER, OFF, .pinned = 1, .exclude_idle = 1)));
}

/* As async-profiler has done for each thread of a JVM. The kernel is counted too. */
TEST(jvm_profiler_excludes_idle)
{
	int fd = for_task(CYCLES(OFF, .exclude_idle = 1, .sample_period = MILLION,
				 .sample_type = PERF_SAMPLE_CALLCHAIN, .wakeup_events = 1));
	struct perf_event_mmap_page *ring;
	int samples = 0;

	ASSERT_GE(fd, 0);
	ring = ring_map(fd);
	spin_counted(fd, 20 * WORK);
	for (const struct perf_event_header *record; (record = ring_next(ring));)
		samples += record->type == PERF_RECORD_SAMPLE;
	EXPECT_NEAR(samples, event_count(fd) / MILLION, 1);
	EXPECT_GT(samples, 30);
}

TEST(user_time_of_a_cpu_excludes_idle)
{
	/* Where QEMU counts the kernel too, its cleaning up after the last test must be over. */
	usleep(100000);
	run_in_real_time();
	ASSERT_COUNTS(event_open_cpu(INSTRUCTIONS(USER, OFF, .exclude_idle = 1), sched_getcpu()));
}

/* A program that fills in one attribute again and again leaves the last event's words in it. */
TEST(words_left_from_another_event)
{
	ASSERT_COUNTS(for_task(RAW(RAW_INSTRUCTIONS, USER, OFF, .config1 = 2)));
	ASSERT_COUNTS(for_task(INSTRUCTIONS(USER, OFF, .bp_type = 3, .config1 = 0x1000,
					    .config2 = 8)));
}

#ifndef __x86_64__
TEST(precise_ip_gives_samples_that_are_not_marked_exact)
{
	for (int level = 1; level <= 3; level++) {
		int fd = for_task(CYCLES(OFF, SAMPLED, .sample_period = MILLION,
					 .precise_ip = level));
		const struct perf_event_header *record;
		struct perf_event_mmap_page *ring;
		int samples = 0, exact = 0;

		ASSERT_GE(fd, 0);
		ring = ring_map(fd);
		spin_counted(fd, 20 * MILLION);
		while ((record = ring_next(ring))) {
			samples += record->type == PERF_RECORD_SAMPLE;
			exact += !!(record->misc & PERF_RECORD_MISC_EXACT_IP);
		}
		EXPECT_NEAR(samples, event_count(fd) / MILLION, 1);
		EXPECT_GT(samples, 15);
		EXPECT_EQ(exact, 0);
		close(fd);
	}
}
#endif

#if defined(__arm__)
/* It has the filters for Hyp mode and the kernel at bits 27 and 30, and for user mode at 31. */
TEST(libpfm4_with_its_filter_bits)
{
	ASSERT_COUNTS(for_task(RAW(0x48000000 | RAW_INSTRUCTIONS, USER, OFF)));
	EXPECT_GE(for_task(RAW(0x88000000 | RAW_INSTRUCTIONS, KERNEL)), 0);
}
#elif defined(__x86_64__)
/* The enable, interrupt and user bits of an event select register */
#define DRIVERS_BITS	UINT64_C(0x510000)
#define AMD_HOST_ONLY	(UINT64_C(1) << 41)
#define IN_TX_CP	(UINT64_C(1) << 33)
#define PCM(code)	(UINT64_C(1) << 63 | 0x530000 | (code))

TEST(libpfm4_with_its_filter_bits)
{
	uint64_t host = __builtin_cpu_is("amd") ? AMD_HOST_ONLY : 0;

	ASSERT_COUNTS(for_task(RAW(DRIVERS_BITS | host | RAW_INSTRUCTIONS, USER, OFF)));
}

/* On Intel, it tries a counter that leaves out aborted transactions, with or without TSX. */
TEST(rr)
{
	uint64_t code = DRIVERS_BITS | RAW_INSTRUCTIONS;

	ASSERT_COUNTS(for_task(RAW(code, OFF, .exclude_kernel = 1, .exclude_guest = 1, .pinned = 1,
				   .sample_period = WORK / 4)));
	if (__builtin_cpu_is("intel"))
		ASSERT_COUNTS(for_task(RAW(code | IN_TX_CP, OFF, .exclude_kernel = 1,
					   .exclude_guest = 1, .pinned = 1)));
}

/* Its group is pinned to a CPU. An offcore event's config1 stays for the events after it. */
TEST(pcm)
{
	int cpu = sched_getcpu(), leader = event_open_cpu(INSTRUCTIONS(OFF, .pinned = 1), cpu);
	int member = event_open_at(RAW(PCM(RAW_INSTRUCTIONS), .config1 = 0x10001), -1, cpu, leader);

	ASSERT_GE(leader, 0);
	ASSERT_GE(member, 0);
	spin_counted(leader, WORK);
	EXPECT_GT(event_count(leader), WORK);
	EXPECT_NEAR(event_count(member), event_count(leader), SLACK);
}

/* A counter for a virtual CPU counts nothing while its thread is in the host. */
TEST(kvm)
{
	int fd = for_task(RAW(RAW_INSTRUCTIONS, .pinned = 1, .exclude_idle = 1, .exclude_host = 1,
			      .sample_period = 1ULL << 47));

	ASSERT_GE(fd, 0);
	spin(WORK);
	EXPECT_GT(event_read(fd).running, 0ULL);
	EXPECT_EQ(event_count(fd), 0ULL);
}
#endif

TEST_HARNESS_MAIN
