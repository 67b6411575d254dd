// SPDX-License-Identifier: GPL-2.0
/*
 * Two CPUs, on any architecture. QEMU's own PMUs count the instructions of both
 * on each, so these compare cycles with running time.
 */
#include "lib/test.h"

#define PERIOD		(2 * MILLION)
#define HOTPLUGS	20

static double cycles_per_ns(int fd)
{
	struct reading reading = event_read(fd);

	return (double)reading.count / (double)reading.running;
}

/* The rate of a fresh event on CPU 0, with nothing else going on. */
static double reference_rate(void)
{
	double rate;
	int fd;

	pin_to_cpu(0);
	fd = event_open(CYCLES(), NO_GROUP);
	spin_ms(200);
	rate = cycles_per_ns(fd);
	close(fd);
	MUST(rate > 0);
	return rate;
}

#define EXPECT_RATE(fd, rate)	EXPECT_NEAR(100 * cycles_per_ns(fd) / (rate), 100, 10)

TEST(each_cpu_counts_its_own)
{
	for (int busy = 0; busy < 2; busy++) {
		int fds[2];

		pin_to_cpu(busy);
		for (int cpu = 0; cpu < 2; cpu++)
			fds[cpu] = event_open_cpu(CYCLES(USER), cpu);
		spin_ms(300);

		EXPECT_GT(event_count(fds[busy]), 20 * MILLION);
		EXPECT_GT(event_count(fds[busy]), 20 * event_count(fds[!busy]));
		close(fds[0]);
		close(fds[1]);
	}
}

TEST(count_follows_a_migrating_task)
{
	double rate = reference_rate();
	int fd = event_open(CYCLES(), NO_GROUP);

	for (int i = 0; i < 40; i++) {
		pin_to_cpu(i % 2);
		spin_ms(20);
	}
	EXPECT_TRUE(event_ran_throughout(fd));
	EXPECT_RATE(fd, rate);
}

TEST(task_event_can_be_bound_to_one_cpu)
{
	double rate = reference_rate();
	int fd = event_open_at(CYCLES(), 0, 1, NO_GROUP);

	spin_ms(50);
	EXPECT_EQ(event_count(fd), 0ULL);
	pin_to_cpu(1);
	spin_ms(200);
	EXPECT_RATE(fd, rate);
}

/* The event stays open throughout, and its task is on CPU 1 each time that goes down. */
TEST(sampling_survives_hotplug)
{
	double rate = reference_rate();
	int fd = event_open(CYCLES(SAMPLED, .sample_period = PERIOD), NO_GROUP), cpu_fd;
	struct perf_event_mmap_page *ring = ring_map(fd), *cpu_ring;
	uint64_t before;

	for (int i = 0; i < HOTPLUGS; i++) {
		pin_to_cpu(1);
		cpu_fd = event_open_cpu(INSTRUCTIONS(), 1);
		ASSERT_GE(cpu_fd, 0);
		spin_ms(5);
		set_cpu_online(1, 0);
		spin_ms(5);
		set_cpu_online(1, 1);
		close(cpu_fd);
	}

	for (int cpu = 0; cpu < 2; cpu++) {
		struct tally tally;

		pin_to_cpu(cpu);
		ring_tally(ring);
		before = event_count(fd);
		spin_ms(300);
		tally = ring_tally(ring);
		TH_LOG("CPU %d: %d samples in %llu periods", cpu, tally.on_cpu[cpu],
		       (unsigned long long)((event_count(fd) - before) / PERIOD));
		EXPECT_GT((uint64_t)tally.on_cpu[cpu], (event_count(fd) - before) / PERIOD / 3);
		EXPECT_GT(tally.in_spin, tally.samples / 2);
	}
	EXPECT_RATE(fd, rate);
	close(fd);

	munmap(ring, ring->data_offset + ring->data_size);
	cpu_fd = event_open_cpu(CYCLES(SAMPLED, .sample_period = PERIOD), 1);
	cpu_ring = ring_map(cpu_fd);
	spin_ms(300);
	EXPECT_GT((uint64_t)ring_tally(cpu_ring).on_cpu[1], event_count(cpu_fd) / PERIOD / 3);
}

TEST_HARNESS_MAIN
