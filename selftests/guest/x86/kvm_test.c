// SPDX-License-Identifier: GPL-2.0
/*
 * KVM's virtual PMU, on an AMD CPU with SVM and six counters. With kvm.enable_virt_at_load=0, SVM
 * is on only while there is a guest.
 */
#include "lib/test.h"

#define COUNTERS	6
#define COUNTING	0x430000
#define INTERRUPTING	0x530000
#define RETIRED		0xc0
#define BRANCHED	0xc2
/* The three that get ready to stop the counter, and the WRMSR that has started it */
#define AROUND_THE_LOOP	4

#define JOB(...)	((struct vm_job){ __VA_ARGS__ })

/* The longer loops outlast several ticks of the host's. */
TEST(guest_counts_its_loop_exactly)
{
	struct vm vm = vm_create();

	for (uint32_t counter = 0, rounds = 7; counter < COUNTERS; counter++, rounds *= 19) {
		EXPECT_EQ(vm_run(&vm, JOB(counter, COUNTING | RETIRED, .rounds = rounds)).end,
			  2ULL * rounds + AROUND_THE_LOOP);
		EXPECT_EQ(vm_run(&vm, JOB(counter, COUNTING | BRANCHED, 1000, rounds)).end,
			  1000ULL + rounds);
	}
}

TEST(guest_counts_only_the_privilege_that_it_asks_for)
{
	struct vm vm = vm_create();

	EXPECT_EQ(vm_run(&vm, JOB(0, 0x410000 | BRANCHED, .rounds = 1000)).end, 0ULL);
	EXPECT_EQ(vm_run(&vm, JOB(0, 0x420000 | BRANCHED, .rounds = 1000)).end, 1000ULL);
}

static void keep_busy(void)
{
	spin_ms(150);
}

TEST(guests_count_has_nothing_of_the_hosts_other_tasks)
{
	struct vm vm = vm_create();
	pid_t rival;

	pin_to_cpu(0);
	rival = fork();
	if (!rival) {
		keep_busy();
		_exit(0);
	}
	EXPECT_EQ(vm_run(&vm, JOB(0, COUNTING | BRANCHED, .rounds = 20 * MILLION)).end,
		  20 * MILLION);
	reap(rival);
}

/* The guest reloads its counter in the handler, and so loses the few branches of the skid. */
TEST(guest_takes_an_interrupt_for_each_overflow)
{
	const uint64_t period = 100000;
	struct vm vm = vm_create();
	struct vm_job job = vm_run(&vm, JOB(1, INTERRUPTING | BRANCHED, -period,
					    50 * period + period / 2));

	EXPECT_EQ(job.interrupts, 50U);
	EXPECT_NEAR((1ULL << VM_COUNTER_BITS) - job.end, period / 2, 50 * 10);
}

TEST(counter_wraps_without_an_interrupt_unless_that_is_asked_for)
{
	struct vm vm = vm_create();
	struct vm_job job = vm_run(&vm, JOB(0, COUNTING | BRANCHED, -1000, 50000));

	EXPECT_EQ(job.interrupts, 0U);
	EXPECT_EQ(job.end, 49000ULL);
}

TEST(shortest_period_interrupts)
{
	struct vm vm = vm_create();

	EXPECT_GE(vm_run(&vm, JOB(0, INTERRUPTING | BRANCHED, -1, 40)).interrupts, 1U);
}

TEST(host_and_guest_events_count_their_own_sides)
{
	int both = event_open(INSTRUCTIONS(OFF), NO_GROUP);
	int guest = event_open(INSTRUCTIONS(.exclude_host = 1), both);
	int host = event_open(INSTRUCTIONS(.exclude_guest = 1), both);
	struct vm vm = vm_create();

	vm_run(&vm, JOB(.rounds = 1));
	event_enable(both);
	vm_run(&vm, JOB(.rounds = 5 * MILLION));
	spin(4 * MILLION);
	event_disable(both);

	EXPECT_NEAR(event_count(guest), 10 * MILLION + 15, 15);
	EXPECT_NEAR(event_count(host), 4 * MILLION, 50000 * kernel_cost);
	EXPECT_NEAR(event_count(guest) + event_count(host), event_count(both), SLACK * kernel_cost);
}

/* The bit for counting only the host works only while SVM is on. */
TEST(hosts_event_counts_while_svm_comes_and_goes)
{
	int host = event_open_cpu(INSTRUCTIONS(USER, .exclude_guest = 1), 0);
	uint64_t before = 0;
	struct vm vm;

	pin_to_cpu(0);
	for (int step = 0; step < 3; step++) {
		if (step == 1)
			vm = vm_create();
		if (step == 2)
			vm_destroy(&vm);
		before = event_count(host);
		spin(MILLION);
		EXPECT_COUNT(event_count(host) - before, MILLION, SLACK);
	}
}

TEST(hosts_samples_say_that_they_are_from_the_guest)
{
	int fd = event_open(INSTRUCTIONS(OFF, SAMPLED, .sample_period = 100003, .exclude_host = 1),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	const struct perf_event_header *record;
	struct vm vm = vm_create();
	int in_guest = 0;

	event_enable(fd);
	vm_run(&vm, JOB(.rounds = 5 * MILLION));
	event_disable(fd);

	while ((record = ring_next(ring)))
		in_guest += record->type == PERF_RECORD_SAMPLE &&
			    record->misc == PERF_RECORD_MISC_GUEST_KERNEL;
	EXPECT_NEAR(in_guest, 99, 1);
}

TEST_HARNESS_MAIN
