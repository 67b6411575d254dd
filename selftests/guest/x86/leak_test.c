// SPDX-License-Identifier: GPL-2.0
/*
 * Events 0xd0 to 0xd3 leak into the other thread's counters, from Sandy Bridge to Haswell. CPUs 0
 * and 1 must be the threads of one core.
 */
#include <fcntl.h>
#include <signal.h>

#include "lib/test.h"

#define PMCS		4
#define LOADS_OF_USER(...) RAW(0x81d0, USER, __VA_ARGS__)
/* The loaders never return, so whatever this counts of them has leaked. */
#define NEVER(...)	RAW(0x08c4, USER, __VA_ARGS__)
#define SMT		"/sys/devices/system/cpu/smt/control"

/* A third of its instructions are loads, and it calls nothing. It runs until it is killed. */
static pid_t start_loading(int cpu)
{
	int ready[2];
	pid_t child;
	char byte;

	MUST(!pipe(ready));
	child = fork();
	if (!child) {
		pin_to_cpu(cpu);
		close(ready[1]);
		asm volatile("1: mov (%rsp), %rax; nop; jmp 1b");
	}
	close(ready[1]);
	MUST(!read(ready[0], &byte, 1));
	close(ready[0]);
	usleep(1000);
	return child;
}

/* No event runs while the counters change hands, which takes a debug kernel much longer. */
static int rotation_ms(void)
{
	return 1 + kernel_cost / 10;
}

static void rotate_quickly(void)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", rotation_ms());
	file_write(pmu_path("perf_event_mux_interval_ms"), text);
}

static void wait_for_rotations(int nr)
{
	usleep(nr * rotation_ms() * 1000);
}

static void wait_for_turns(void)
{
	wait_for_rotations(40);
}

static int percent_running(int fd)
{
	struct reading reading = event_read(fd);

	return (int)(100 * reading.running / reading.enabled);
}

/* A group of a loads event and of the instructions that it must be a third of */
struct pair {
	int loads, instructions;
};

static struct pair open_pair(pid_t pid)
{
	struct pair pair = { event_open_at(LOADS_OF_USER(OFF), pid, -1, NO_GROUP) };

	pair.instructions = event_open_at(INSTRUCTIONS(USER), pid, -1, pair.loads);
	MUST(pair.loads >= 0 && pair.instructions >= 0);
	event_enable(pair.loads);
	return pair;
}

/* Each turn can begin and end anywhere in the loop. */
static bool is_right(struct pair pair)
{
	event_disable(pair.loads);
	return event_count(pair.loads) &&
	       counted_about(3 * event_count(pair.loads), event_count(pair.instructions), 300);
}

static void open_victims(int *fds, int nr, pid_t pid)
{
	for (int i = 0; i < nr; i++) {
		fds[i] = event_open_at(NEVER(), pid, -1, NO_GROUP);
		MUST(fds[i] >= 0);
	}
}

static uint64_t leaked_into(const int *fds, int nr)
{
	uint64_t sum = 0;

	while (nr--)
		sum += event_count(fds[nr]);
	return sum;
}

FIXTURE(smt) {
};

FIXTURE_VARIANT(smt) {
	const char *before;
};

/* The first needs nosmt on the kernel's command line. */
FIXTURE_VARIANT_ADD(smt, never_on) { "off\n" };
FIXTURE_VARIANT_ADD(smt, on_before) { "on\n" };

FIXTURE_SETUP(smt)
{
	ASSERT_STREQ(file_text(SMT), variant->before);
}

FIXTURE_TEARDOWN(smt)
{
}

TEST_F(smt, event_is_open_when_it_is_turned_on)
{
	int victims[PMCS];
	struct pair pair;
	pid_t loader[2];

	file_write(SMT, "off");
	rotate_quickly();
	loader[0] = start_loading(0);
	pair = open_pair(loader[0]);

	file_write(SMT, "on");
	loader[1] = start_loading(1);
	open_victims(victims, PMCS, loader[1]);
	wait_for_turns();
	EXPECT_EQ(leaked_into(victims, PMCS), 0ULL); /* once SMT is on */
	EXPECT_GE(percent_running(victims[0]), 35);
	EXPECT_TRUE(is_right(pair));

	for (int cpu = 0; cpu < 2; cpu++)
		kill(loader[cpu], SIGKILL);
}

FIXTURE(core) {
	pid_t loader[2];
};

/* The events are the loaders', so that each thread's counts can be held against its time. */
FIXTURE_SETUP(core)
{
	file_write(SMT, "on");
	rotate_quickly();
	for (int cpu = 0; cpu < 2; cpu++)
		self->loader[cpu] = start_loading(cpu);
}

FIXTURE_TEARDOWN(core)
{
	for (int cpu = 0; cpu < 2; cpu++)
		kill(self->loader[cpu], SIGKILL);
}

static void write_msr(int cpu, uint32_t msr, uint64_t value)
{
	int fd = open(cpu ? "/dev/cpu/1/msr" : "/dev/cpu/0/msr", O_WRONLY);

	MUST(pwrite(fd, &value, sizeof(value), msr) == sizeof(value));
	close(fd);
}

/* Otherwise the other tests would prove nothing. This programs a counter behind the driver. */
TEST_F(core, emulator_has_the_erratum)
{
	int victims[PMCS];

	open_victims(victims, PMCS, self->loader[1]);
	write_msr(0, 0x186, 0x4181d0);
	write_msr(0, 0x38f, 1);
	usleep(1000);
	write_msr(0, 0x186, 0);
	EXPECT_GT(leaked_into(victims, PMCS), 10000ULL);
}

TEST_F(core, other_threads_counts_stay_right)
{
	struct pair pair = open_pair(self->loader[0]);
	int victims[PMCS];

	open_victims(victims, PMCS, self->loader[1]);
	wait_for_turns();
	EXPECT_GE(percent_running(pair.loads), 90);
	EXPECT_TRUE(is_right(pair));
	EXPECT_EQ(leaked_into(victims, PMCS), 0ULL);
	for (int i = 0; i < PMCS; i++)
		EXPECT_GE(percent_running(victims[i]), 35);
}

TEST_F(core, one_event_on_each_thread_needs_no_turns)
{
	struct pair pairs[] = { open_pair(self->loader[0]), open_pair(self->loader[1]) };

	wait_for_turns();
	for (int cpu = 0; cpu < 2; cpu++) {
		EXPECT_EQ(percent_running(pairs[cpu].loads), 100);
		EXPECT_TRUE(is_right(pairs[cpu]));
	}
}

/* As `perf stat -a` does, this gives one thread all its events before the other gets any. */
TEST_F(core, threads_that_both_want_every_counter_share_them)
{
	int fds[2][PMCS];

	for (int cpu = 0; cpu < 2; cpu++)
		for (int i = 0; i < PMCS; i++)
			fds[cpu][i] = event_open_cpu(LOADS_OF_USER(), cpu);
	wait_for_turns();
	wait_for_turns();

	for (int cpu = 0; cpu < 2; cpu++) {
		for (int i = 0; i < PMCS; i++) {
			struct reading reading = event_read(fds[cpu][i]);

			/* The threads share the clock, so each has a load every 6 ns at most. */
			EXPECT_GE(percent_running(fds[cpu][i]), 25);
			EXPECT_GT(reading.count, 0ULL);
			EXPECT_LE(reading.count, reading.running * 11 / 60);
		}
	}
}

TEST_F(core, latecomer_gets_a_counter_from_a_thread_whose_events_all_fit)
{
	int victims[PMCS];
	struct pair pair;

	open_victims(victims, PMCS, self->loader[1]);
	pair = open_pair(self->loader[0]);
	wait_for_turns();
	EXPECT_GE(percent_running(pair.loads), 80);
	EXPECT_EQ(leaked_into(victims, PMCS), 0ULL);
}

TEST_F(core, group_of_every_counter_takes_turns)
{
	struct pair pair = open_pair(self->loader[0]);
	int victims[PMCS];

	victims[0] = event_open_at(NEVER(OFF), self->loader[1], -1, NO_GROUP);
	for (int i = 1; i < PMCS; i++)
		victims[i] = event_open_at(NEVER(), self->loader[1], -1, victims[0]);
	event_enable(victims[0]);
	wait_for_turns();

	EXPECT_GE(percent_running(victims[0]), 30);
	EXPECT_GE(percent_running(pair.loads), 30);
	EXPECT_TRUE(is_right(pair));
	EXPECT_EQ(leaked_into(victims, PMCS), 0ULL);
}

TEST_F(core, tasks_event_gets_a_turn_beside_its_cpus_events)
{
	int victims[PMCS];
	struct pair pair;

	open_victims(victims, PMCS, self->loader[1]);
	for (int i = 0; i < 2; i++)
		ASSERT_GE(event_open_cpu(NEVER(), 0), 0);
	pair = open_pair(self->loader[0]);
	wait_for_turns();
	EXPECT_GE(percent_running(pair.loads), 30);
	EXPECT_EQ(leaked_into(victims, PMCS), 0ULL);
}

/*
 * The tests with pinned events come last: room is kept for those until a second after. This one is
 * the first of them, so that its task's event has to make room by itself.
 */
TEST_F(core, group_leaves_room_for_a_pinned_event)
{
	int leader = event_open_at(LOADS_OF_USER(OFF), -1, 0, NO_GROUP), pinned;

	for (int i = 1; i < PMCS; i++)
		event_open_at(LOADS_OF_USER(), -1, 0, leader);
	event_enable(leader);
	wait_for_rotations(3);
	pinned = event_open_at(NEVER(.pinned = 1), self->loader[1], -1, NO_GROUP);
	wait_for_turns();
	EXPECT_EQ(percent_running(pinned), 100);
	EXPECT_EQ(event_count(pinned), 0ULL);
}

TEST_F(core, pinned_events_keep_their_counters)
{
	int pinned[2];

	pin_to_cpu(0);
	for (int i = 0; i < 2; i++)
		pinned[i] = event_open_cpu(NEVER(.pinned = 1), 1);
	for (int i = 0; i < 2 * PMCS; i++)
		ASSERT_GE(event_open_cpu(LOADS_OF_USER(), i % 2), 0);
	wait_for_turns();
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(percent_running(pinned[i]), 100);
		EXPECT_EQ(event_count(pinned[i]), 0ULL);
	}
}

TEST_F(core, pinned_events_find_half_of_the_counters_free)
{
	int pinned[2];

	for (int i = 0; i < PMCS; i++)
		ASSERT_GE(event_open_cpu(LOADS_OF_USER(), 0), 0);
	wait_for_rotations(3);
	for (int i = 0; i < 2; i++)
		pinned[i] = event_open_cpu(LOADS_OF_USER(.pinned = 1), 1);
	wait_for_turns();
	for (int i = 0; i < 2; i++)
		EXPECT_EQ(percent_running(pinned[i]), 100);
}

/* The first has the fixed counter, as the lockup detector would. */
TEST_F(core, second_pinned_cycles_event_finds_a_counter)
{
	int pinned[2];

	pinned[0] = event_open_cpu(CYCLES(.pinned = 1), 1);
	for (int i = 0; i < PMCS; i++)
		ASSERT_GE(event_open_cpu(LOADS_OF_USER(), 0), 0);
	wait_for_rotations(3);
	pinned[1] = event_open_cpu(CYCLES(.pinned = 1), 1);
	wait_for_turns();
	for (int i = 0; i < 2; i++)
		EXPECT_EQ(percent_running(pinned[i]), 100);
}

TEST_F(core, thread_that_is_alone_leaves_no_room_until_the_other_comes)
{
	int loads[PMCS - 1], pinned;

	ASSERT_GE(event_open_cpu(NEVER(.pinned = 1), 0), 0);
	set_cpu_online(1, false);
	for (int i = 0; i < PMCS - 1; i++)
		loads[i] = event_open_cpu(LOADS_OF_USER(), 0);
	wait_for_turns();
	for (int i = 0; i < PMCS - 1; i++)
		EXPECT_EQ(percent_running(loads[i]), 100);

	set_cpu_online(1, true);
	pinned = event_open_cpu(LOADS_OF_USER(.pinned = 1), 1);
	wait_for_turns();
	EXPECT_EQ(percent_running(pinned), 100);
}

TEST_HARNESS_MAIN
