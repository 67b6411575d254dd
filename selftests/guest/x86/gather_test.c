// SPDX-License-Identifier: GPL-2.0
/*
 * Precise samples that wait in the PEBS buffer, from Haswell on. It needs two CPUs.
 *
 * A period of N may put N + 1 events between two samples, since PEBS records the event after the
 * overflow. Only count_is_the_truth holds a driver to N.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "lib/test.h"

#define PERIOD		1009
#define GATHERED(...)	BRANCH_INSTRUCTIONS(USER, .precise_ip = 2, .sample_period = PERIOD, \
					    .sample_type = PERF_SAMPLE_PERIOD, __VA_ARGS__)
#define TAG		0x7a600000000ULL

/* The address of the branch in run_marked(), once that has run */
static uint64_t marked_branch;

/* Take @branches branches. Each sample of one has @owner in R9, and the rest in R10. */
static __attribute__((__noinline__)) void run_marked(uint32_t owner, uint64_t branches)
{
	asm volatile("mov %1, %%r9; mov %2, %%r10\n"
		     "1: dec %%r10\n"
		     "2: jnz 1b\n"
		     "xor %%r9, %%r9; lea 2b(%%rip), %0"
		     : "=r" (marked_branch) : "r" (TAG | owner), "r" (branches)
		     : "r9", "r10", "cc");
}

static bool is_marked(const struct sample *sample)
{
	return (sample->regs[PERF_REG_X86_R9] & ~0xffffffffULL) == TAG;
}

static uint32_t owner_of(const struct sample *sample)
{
	return (uint32_t)sample->regs[PERF_REG_X86_R9];
}

static long nmis(void)
{
	return interrupts_taken("Non-maskable");
}

/* That fills the buffer many times, at a rate at which interrupts would be throttled. */
TEST(many_samples_share_an_interrupt_and_none_is_lost)
{
	const int expected = 5000;
	struct sampler sampler = sampler_open(GATHERED());
	uint64_t last = 0;
	struct sample sample;
	long before;
	int samples = 0;

	pin_to_cpu(0);
	before = nmis();
	event_enable(sampler.fd);
	run_marked(0, (uint64_t)expected * (PERIOD + 1));
	event_disable(sampler.fd);
	EXPECT_LT(nmis() - before, expected / 200);
	EXPECT_EQ(sampler_records(&sampler, PERF_RECORD_THROTTLE), 0);

	while (sampler_next(&sampler, &sample) && is_marked(&sample)) {
		uint64_t left = sample.regs[PERF_REG_X86_R10];

		ASSERT_TRUE(sample.exact);
		ASSERT_EQ(sample.ip, marked_branch);
		ASSERT_TRUE(!samples || last - left == PERIOD || last - left == PERIOD + 1);
		last = left;
		samples++;
	}
	EXPECT_GE(samples, expected - 1);
}

TEST(samples_gather_again_after_the_event_was_disabled_in_a_sleep)
{
	struct sampler sampler = sampler_open(GATHERED());
	pid_t child;
	long before;

	pin_to_cpu(0);
	run_in_real_time();
	event_enable(sampler.fd);
	child = fork();
	if (!child) {
		event_disable(sampler.fd);
		_exit(0);
	}
	reap(child);

	before = nmis();
	event_enable(sampler.fd);
	run_marked(0, 1000ULL * PERIOD);
	EXPECT_LT(nmis() - before, 10);
}

/* So short that many disturbances find the counter armed, or about to be */
#define SHORT_PERIOD	101

/* What can befall an event while its records wait */
static struct sampler victim;
static struct partner partner;
static int lap;

static void do_nothing(void)
{
}

static void do_read(void)
{
	event_count(victim.fd);
}

static void do_stop(void)
{
	event_disable(victim.fd);
	event_enable(victim.fd);
}

static void do_switch(void)
{
	partner_ping(&partner);
}

static void do_migrate(void)
{
	pin_to_cpu(lap % 2);
}

/* On Haswell these take PMC0 to PMC3, and so push the victim from one counter to the next. */
static void do_move(void)
{
	static const uint64_t codes[] = { 0x00c5, 0x01c0, 0x0148, 0x01cd };
	int fds[2];

	for (int i = 0; i < 2; i++)
		fds[i] = event_open(RAW(codes[(lap + i) % 4], .pinned = 1), NO_GROUP);
	run_marked(0, 300);
	for (int i = 0; i < 2; i++)
		close(fds[i]);
}

/* While that one runs, each record interrupts. */
static void do_join(void)
{
	int fd = event_open(RAW(this_cpu()->loads, USER, PRECISE(2), .sample_period = MILLION),
			    NO_GROUP);

	MUST(fd >= 0);
	run_marked(0, 300);
	close(fd);
}

FIXTURE(across) {
	uint64_t count, truth, period_sum;
	int lost;
};

FIXTURE_VARIANT(across) {
	void (*disturb)(void);
};

FIXTURE_VARIANT_ADD(across, nothing) { do_nothing };
FIXTURE_VARIANT_ADD(across, reads) { do_read };
FIXTURE_VARIANT_ADD(across, stops) { do_stop };
FIXTURE_VARIANT_ADD(across, switches) { do_switch };
FIXTURE_VARIANT_ADD(across, migrations) { do_migrate };
FIXTURE_VARIANT_ADD(across, moves) { do_move };
FIXTURE_VARIANT_ADD(across, other_precise_events) { do_join };

/* The runs differ in length, so that the disturbances fall on every part of a period. */
FIXTURE_SETUP(across)
{
	struct perf_event_attr *attr = GATHERED();
	struct sample sample;
	int plain;

	partner = partner_start(NULL);
	attr->sample_period = SHORT_PERIOD;
	victim = sampler_open(attr);
	plain = event_open(BRANCH_INSTRUCTIONS(USER), victim.fd);

	event_enable(victim.fd);
	for (lap = 0; lap < 1000; lap++) {
		run_marked(0, 1 + lap * lap % 307);
		variant->disturb();
	}
	event_disable(victim.fd);
	partner_stop(&partner);

	self->count = event_count(victim.fd);
	self->truth = event_count(plain);
	self->lost = sampler_records(&victim, PERF_RECORD_LOST_SAMPLES);
	while (sampler_next(&victim, &sample))
		self->period_sum += sample.period;
}

FIXTURE_TEARDOWN(across)
{
}

TEST_F(across, periods_add_up)
{
	EXPECT_EQ(self->lost, 0);
	EXPECT_GT(self->count, 100000ULL);
	EXPECT_NEAR(self->count, self->truth, self->truth / 20);
	EXPECT_NEAR(self->period_sum, self->count, self->count / 20);
	/* Only the last period is missing, and its sample may be owed. */
	EXPECT_LT(self->count - self->period_sum, 2ULL * SHORT_PERIOD);
}

TEST(count_is_the_truth)
{
	struct sampler sampler = sampler_open(GATHERED());
	int plain = event_open(BRANCH_INSTRUCTIONS(USER), sampler.fd);

	event_enable(sampler.fd);
	for (int round = 0; round < 300; round++) {
		run_marked(0, 1 + round * 37);
		event_count(sampler.fd);
		pin_to_cpu(round % 2);
	}
	event_disable(sampler.fd);
	EXPECT_EQ(event_count(sampler.fd), event_count(plain));
}

TEST(read_delivers_what_has_gathered)
{
	struct sampler sampler = sampler_open(GATHERED());

	event_enable(sampler.fd);
	run_marked(0, 10 * PERIOD + PERIOD / 2);
	EXPECT_NEAR(event_count(sampler.fd), 10 * PERIOD + PERIOD / 2, SLACK);
	EXPECT_EQ(sampler_drain(&sampler), 10);
}

/*
 * Some interrupts land in the driver, which cannot serve them there. The period is so short that an
 * interrupt causes further records, and a driver that lets those interrupt too never gets on.
 */
TEST(interrupt_amid_a_read_does_not_raise_the_next)
{
	const uint64_t period = 37L * kernel_cost;
	const int samples = 50000;
	struct sampler sampler = sampler_open(INSTRUCTIONS(.precise_ip = 2,
							   .sample_period = period));
	int plain = event_open(INSTRUCTIONS(), sampler.fd);
	long interrupts;

	pin_to_cpu(0);
	interrupts = -nmis();
	event_enable(sampler.fd);
	while (event_count(plain) < samples * period)
		continue;
	event_disable(sampler.fd);
	interrupts += nmis();

	EXPECT_GT(interrupts, samples / 1000);
	EXPECT_LT(interrupts, samples / 50);
}

TEST(records_keep_the_period_that_they_were_taken_with)
{
	struct sampler sampler = sampler_open(GATHERED());
	uint64_t longer = 3ULL * PERIOD;
	int samples[2] = {};
	struct sample sample;

	event_enable(sampler.fd);
	run_marked(0, 20 * PERIOD + PERIOD / 2);
	MUST(!ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &longer));
	run_marked(1, 20 * longer + PERIOD);
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample) && is_marked(&sample)) {
		EXPECT_EQ(sample.period, owner_of(&sample) ? longer : PERIOD);
		samples[owner_of(&sample)]++;
	}
	EXPECT_EQ(samples[0], 20);
	EXPECT_EQ(samples[1], 20);
	EXPECT_NEAR(event_count(sampler.fd), 20 * (PERIOD + longer) + 3 * PERIOD / 2, SLACK);
}

/* Each branch has the TSC of a moment before in R10. */
static void run_timed(uint64_t branches)
{
	asm volatile("mov %1, %%r9\n"
		     "1: rdtsc; shl $32, %%rdx; lea (%%rax, %%rdx), %%r10\n"
		     "dec %0; jnz 1b\n"
		     "xor %%r9, %%r9"
		     : "+r" (branches) : "r" (TAG) : "rax", "rdx", "r9", "r10", "cc");
}

/* A driver that takes an interrupt for each sample instead is late by its way there. */
TEST(sample_has_the_time_of_its_event)
{
	struct perf_event_attr *attr = GATHERED();
	int64_t margin = this_cpu()->record_has_time ? 20 : 3000 * kernel_cost;
	const struct perf_event_mmap_page *clock;
	struct sampler sampler;
	struct sample sample;
	int samples = 0, late = 0;
	long before;

	/* Until then, the kernel is not sure that the TSC is stable. */
	sleep(2);
	pin_to_cpu(0);
	before = nmis();
	attr->sample_type |= PERF_SAMPLE_TIME;
	attr->sample_period = 10007;
	sampler = sampler_open(attr);
	event_enable(sampler.fd);
	run_timed(400ULL * 10008);
	event_disable(sampler.fd);
	if (this_cpu()->record_has_time)
		EXPECT_LT(nmis() - before, 4);

	clock = sampler.ring;
	MUST(clock->cap_user_time_zero);
	while (sampler_next(&sampler, &sample) && is_marked(&sample)) {
		unsigned __int128 tsc = sample.regs[PERF_REG_X86_R10];
		uint64_t time = clock->time_zero +
				(uint64_t)(tsc * clock->time_mult >> clock->time_shift);

		/* A tick, or the other CPU's turn, can come between RDTSC and the branch. */
		ASSERT_GE(sample.time + 2, time);
		late += (int64_t)(sample.time - time) > margin;
		samples++;
	}
	EXPECT_GE(samples, 399);
	EXPECT_LE(late, 2);
}

TEST(time_on_another_clock_is_that_of_the_event_too)
{
	struct perf_event_attr *attr = GATHERED(.use_clockid = 1, .clockid = CLOCK_MONOTONIC);
	struct sampler sampler;
	struct sample sample;
	int64_t last;

	attr->sample_type |= PERF_SAMPLE_TIME;
	attr->sample_period = 100003;
	sampler = sampler_open(attr);
	last = time_in_ns();
	event_enable(sampler.fd);
	run_marked(0, 2100000);
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample)) {
		EXPECT_GT((int64_t)sample.time - last, 190000);
		last = (int64_t)sample.time;
	}
	EXPECT_GE(sampler_records(&sampler, PERF_RECORD_SAMPLE), 20);
}

static void run_as_self(void)
{
	run_marked(gettid(), 3500);
}

/* How many marked samples there are. Each must have the thread that it is marked with. */
static int check_owners(struct __test_metadata *_metadata, const struct sampler *sampler)
{
	int samples = 0, strays = 0;
	struct sample sample;

	while (sampler_next(sampler, &sample)) {
		samples += is_marked(&sample);
		strays += is_marked(&sample) && sample.tid != owner_of(&sample);
	}
	EXPECT_EQ(strays, 0); /* of marked samples */
	return samples;
}

static void take_turns(int fd)
{
	event_enable(fd);
	partner = partner_start(run_as_self);
	for (int i = 0; i < 100; i++) {
		run_as_self();
		partner_ping(&partner);
	}
	partner_stop(&partner);
	event_disable(fd);
}

TEST(cpus_samples_go_to_the_task_that_ran)
{
	struct sampler sampler = sampler_open_at(GATHERED(), -1, 0, NO_GROUP);

	pin_to_cpu(0);
	take_turns(sampler.fd);
	EXPECT_GT(check_owners(_metadata, &sampler), 650);
}

/* Between a parent and its child, perf swaps the contexts and leaves the events running. */
TEST(inherited_samples_go_to_the_task_that_ran)
{
	struct sampler sampler = sampler_open_at(GATHERED(.inherit = 1), 0, 0, NO_GROUP);

	pin_to_cpu(0);
	take_turns(sampler.fd);
	EXPECT_GT(check_owners(_metadata, &sampler), 650);
}

static void *run_in_thread(void *result)
{
	run_as_self();
	return result;
}

/* A thread has lost its ID by the time of its last switch. */
TEST(last_samples_of_a_thread_are_its_own)
{
	struct sampler sampler = sampler_open_at(GATHERED(), -1, 0, NO_GROUP);
	pthread_t thread;

	pin_to_cpu(0);
	run_in_real_time();
	event_enable(sampler.fd);
	for (int i = 0; i < 20; i++)
		MUST(!pthread_create(&thread, NULL, run_in_thread, NULL) &&
		     !pthread_join(thread, NULL));
	event_disable(sampler.fd);
	EXPECT_GT(check_owners(_metadata, &sampler), 55);
}

/*
 * The outgoing task switches the address space, after perf has told the driver that it is leaving.
 * Each task's kernel stack is known from its samples in another function.
 */
static int sample_amid_switches(int *strays)
{
	struct extent known = kernel_function("vfs_read");
	struct extent amid = kernel_function("switch_mm_irqs_off");
	struct sampler sampler = sampler_open_at(INSTRUCTIONS(KERNEL, .precise_ip = 2,
							      .sample_period = 997L * kernel_cost),
						 -1, 0, NO_GROUP);
	uint64_t our_stack = 0;
	struct sample sample;
	int samples = 0;

	event_enable(sampler.fd);
	for (int i = 0; i < 700; i++)
		partner_ping(&partner);
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample)) {
		bool is_ours = sample.tid == (uint32_t)getpid();
		uint64_t sp = sample.regs[PERF_REG_X86_SP];

		if (is_ours && is_within(known, sample.ip))
			our_stack = sp;
		if (!our_stack || !is_within(amid, sample.ip))
			continue;
		samples++;
		*strays += is_ours != (our_stack - sp < 8192);
	}
	sampler_close(&sampler);
	return samples;
}

TEST(samples_amid_a_switch_go_to_the_task_that_ran)
{
	int samples = 0, strays = 0;

	pin_to_cpu(0);
	run_in_real_time();
	partner = partner_start(NULL);
	/* A debug kernel spends a smaller share of its time there, and so needs more rounds. */
	for (int round = 0; round < kernel_cost && samples <= 5; round++)
		samples += sample_amid_switches(&strays);
	partner_stop(&partner);

	EXPECT_GT(samples, 5);
	EXPECT_EQ(strays, 0); /* of the kernel's */
}

TEST(samples_go_to_the_event_that_had_them)
{
	const struct course *course = course_get(IN_USER);
	const unsigned int kinds[] = { BRANCHES, LOADS, STORES };
	const uint64_t codes[] = { 0xc4, this_cpu()->loads, this_cpu()->stores };
	const int laps[] = { 101, 103, 107 };
	struct sampler samplers[3];
	long before;

	pin_to_cpu(0);
	before = nmis();
	for (int i = 0; i < 3; i++) {
		uint64_t period = (uint64_t)course_count(course, kinds[i]) * laps[i] + 1;

		samplers[i] = sampler_open_at(RAW(codes[i], USER, .precise_ip = 2,
						  .sample_period = period),
					      0, -1, i ? samplers[0].fd : NO_GROUP);
	}
	course_run_counted(course, samplers[0].fd, 300ULL * laps[2]);
	if (this_cpu()->record_has_time)
		EXPECT_LT(nmis() - before, 10);

	for (int i = 0; i < 3; i++) {
		struct score score = course_score(course, &samplers[i], kinds[i]);

		EXPECT_GT(score.samples, 280);
		EXPECT_EQ(score.right, score.samples);
	}
}

/* At level 1, the address of a system call's record is the kernel's entry point. */
TEST(users_samples_show_no_kernel_address)
{
	const struct course *course = course_get(IN_USER_WITH_SYSCALL);

	for (int level = 1; level <= 2; level++) {
		struct sampler sampler = sampler_open(INSTRUCTIONS(USER, .precise_ip = level,
								   .sample_period = 211));
		int samples = 0, leaks = 0;
		struct sample sample;

		course_run_counted(course, sampler.fd, 5000);
		while (sampler_next(&sampler, &sample)) {
			leaks += is_kernel_address(sample.ip | sample.regs[PERF_REG_X86_IP]);
			samples++;
		}
		EXPECT_EQ(leaks, 0);
		EXPECT_NEAR(samples, event_count(sampler.fd) / 211, 1);
		sampler_close(&sampler);
	}
}

TEST(program_attached_later_sees_every_sample)
{
	struct program program = overflow_counter_load();
	struct sampler sampler = sampler_open(GATHERED());
	int samples;

	event_enable(sampler.fd);
	MUST(!ioctl(sampler.fd, PERF_EVENT_IOC_SET_BPF, program.fd));
	run_marked(0, 500ULL * PERIOD);
	event_disable(sampler.fd);

	samples = sampler_drain(&sampler);
	EXPECT_GE(samples, 499);
	EXPECT_EQ(overflow_counter_read(&program), (uint64_t)samples);
}

static int signals;

static void count_signal(int number)
{
	signals += number == SIGIO;
}

/* This is how PAPI and its like sample. */
TEST(each_overflow_is_signalled_up_to_the_limit)
{
	struct sampler sampler = sampler_open(GATHERED());

	signal(SIGIO, count_signal);
	MUST(!fcntl(sampler.fd, F_SETOWN, getpid()) && !fcntl(sampler.fd, F_SETFL, O_ASYNC));
	MUST(!ioctl(sampler.fd, PERF_EVENT_IOC_REFRESH, 5));
	run_marked(0, 100ULL * PERIOD);
	event_disable(sampler.fd);
	EXPECT_EQ(__atomic_load_n(&signals, __ATOMIC_RELAXED), 5);
	EXPECT_EQ(sampler_drain(&sampler), 5);
}

TEST(counter_that_reloads_itself_is_not_for_rdpmc)
{
	struct sampler sampler = sampler_open(GATHERED());

	event_enable(sampler.fd);
	EXPECT_EQ(sampler.ring->index, 0U);
}

TEST_HARNESS_MAIN
