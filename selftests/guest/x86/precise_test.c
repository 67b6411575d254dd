// SPDX-License-Identifier: GPL-2.0
/* Where samples land, at each precise_ip, on Intel CPUs whose interrupt skids. */
#include <sys/param.h>

#include "lib/test.h"

#define SAMPLES		200
#define PERIOD_LAPS	150
#define KERNEL_PERIODS	4

#define EXPECT_ALL_RIGHT(score, at_least) expect_all_right(_metadata, score, at_least)

static void expect_all_right(struct __test_metadata *_metadata, struct score score, int at_least)
{
	EXPECT_GE(score.samples, at_least);
	EXPECT_TRUE(!score.wrong && score.right + score.doubted + score.at_syscall == score.samples)
		TH_LOG("of %d samples, %d are right and %d wrong", score.samples, score.right,
		       score.wrong);
}

struct subject {
	uint64_t event;
	unsigned int kinds;
};

/* The events to try, ending with one that has no kinds. Core 2 and Atom lack precise branches. */
static const struct subject *subjects(void)
{
	static const struct subject all[] = {
		{ PERF_COUNT_HW_BRANCH_INSTRUCTIONS, BRANCHES },
		{ PERF_COUNT_HW_INSTRUCTIONS, ALL_STEPS },
		{ PERF_COUNT_HW_CPU_CYCLES, ALL_STEPS },
		{}
	};

	return this_cpu()->pebs_counters > 1 ? all : all + 1;
}

FIXTURE(course) {
	const struct course *course;
	uint64_t period_laps;
};

FIXTURE_VARIANT(course) {
	enum where where;
};

FIXTURE_VARIANT_ADD(course, user) { IN_USER };
FIXTURE_VARIANT_ADD(course, syscall) { IN_USER_WITH_SYSCALL };
FIXTURE_VARIANT_ADD(course, kernel) { IN_KERNEL };

FIXTURE_SETUP(course)
{
	self->course = course_get(variant->where);
	/* The system call makes a lap much longer. */
	self->period_laps = variant->where == IN_USER_WITH_SYSCALL ? PERIOD_LAPS / 3 : PERIOD_LAPS;
	self->period_laps += course_wakeup_laps(self->course);
}

FIXTURE_TEARDOWN(course)
{
}

/* Open @attr for @subject in the course's mode, with a period that visits every step. */
static struct sampler open_for(const FIXTURE_DATA(course) * self, const struct subject *subject,
			       struct perf_event_attr *attr)
{
	attr->config = subject->event;
	attr->exclude_user = self->course->where == IN_KERNEL;
	attr->exclude_kernel = !attr->exclude_user;
	if (!attr->freq)
		attr->sample_period = course_period(self->course, subject->kinds,
						    self->period_laps);
	return sampler_open(attr);
}

/* In the kernel, the handler's own events count too, so any one period may skip many steps. */
static struct score try(const FIXTURE_DATA(course) * self, const struct subject *subject,
			struct perf_event_attr *attr)
{
	int periods = self->course->where == IN_KERNEL ? KERNEL_PERIODS : 1;
	struct sampler sampler = open_for(self, subject, attr);
	struct score score;

	for (int i = 0; i < periods; i++) {
		uint64_t period = attr->sample_period + i;

		MUST(!i || !ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
		course_run_counted(self->course, sampler.fd, SAMPLES / periods * self->period_laps);
	}
	score = course_score(self->course, &sampler, subject->kinds);
	sampler_close(&sampler);
	return score;
}

/* Otherwise the other tests would prove little. */
TEST_F(course, plain_samples_skid)
{
	const struct subject branches = { PERF_COUNT_HW_BRANCH_INSTRUCTIONS, BRANCHES };
	struct sampler sampler = open_for(self, &branches, ATTR());
	int samples = 0, far_from_a_branch = 0;
	struct sample sample;

	course_run_counted(self->course, sampler.fd, SAMPLES * self->period_laps);
	while (sampler_next(&sampler, &sample)) {
		int at = course_find(self->course, sample.ip);

		EXPECT_FALSE(sample.exact);
		samples += at >= 0;
		far_from_a_branch += at >= 0 && !step_is(course_step(self->course, at), BRANCHES) &&
				     !step_is(course_step(self->course, at - 1), BRANCHES);
	}
	EXPECT_GT(samples, SAMPLES / 2);
	EXPECT_GT(far_from_a_branch, samples / 10);
}

TEST_F(course, p_is_one_instruction_late)
{
	for (const struct subject *subject = subjects(); subject->kinds; subject++) {
		struct score score = try(self, subject, ATTR(PRECISE(1)));

		/* Where the record has the instruction itself, a driver may as well say so. */
		if (this_cpu()->eventing_ip && score.right) {
			EXPECT_ALL_RIGHT(score, SAMPLES * 9 / 10);
			continue;
		}
		EXPECT_GE(score.samples, SAMPLES * 9 / 10);
		EXPECT_EQ(score.one_late + score.at_syscall, score.samples);
		EXPECT_GE(score.steps_late, course_count(self->course, subject->kinds) * 8 / 10);
	}
}

TEST_F(course, pp_is_exact)
{
	for (const struct subject *subject = subjects(); subject->kinds; subject++) {
		struct score score = try(self, subject, ATTR(PRECISE(2)));

		EXPECT_ALL_RIGHT(score, SAMPLES * 9 / 10);
		EXPECT_GE(score.steps_right, course_count(self->course, subject->kinds) * 8 / 10);
	}
}

TEST_F(course, pp_is_exact_without_wakeup_events)
{
	EXPECT_ALL_RIGHT(try(self, subjects(), ATTR(.precise_ip = 2)), SAMPLES * 9 / 10);
}

TEST_F(course, pp_is_exact_with_a_branch_stack)
{
	struct perf_event_attr *attr = ATTR(PRECISE(2), .branch_sample_type = FILTER(ANY));

	EXPECT_ALL_RIGHT(try(self, subjects(), attr), SAMPLES * 9 / 10);
}

TEST_F(course, pp_is_exact_in_frequency_mode)
{
	/* A slow kernel's system calls last so long that the ring would fill. */
	int rate = variant->where == IN_USER_WITH_SYSCALL && kernel_cost > 1 ? 5000 : 20000;
	struct sampler sampler = open_for(self, subjects(),
					  ATTR(.precise_ip = 2, .freq = 1, .sample_freq = rate));

	/* The first periods are so short that they end in the handler of the last. */
	event_enable(sampler.fd);
	course_run(self->course, SAMPLES * self->period_laps);
	sampler_drain(&sampler);
	course_run(self->course, 2ULL * SAMPLES * self->period_laps);
	event_disable(sampler.fd);
	EXPECT_ALL_RIGHT(course_score(self->course, &sampler, subjects()->kinds), SAMPLES / 4);
}

TEST_F(course, pp_follows_a_change_of_period)
{
	struct sampler sampler = open_for(self, subjects(), ATTR(PRECISE(2)));
	uint64_t period = course_period(self->course, subjects()->kinds, 2 * self->period_laps);
	struct score score;

	event_enable(sampler.fd);
	course_run(self->course, SAMPLES / 2 * self->period_laps);
	MUST(!ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
	EXPECT_ALL_RIGHT(course_score(self->course, &sampler, subjects()->kinds), SAMPLES / 3);

	course_run(self->course, SAMPLES * self->period_laps);
	event_disable(sampler.fd);
	score = course_score(self->course, &sampler, subjects()->kinds);
	EXPECT_ALL_RIGHT(score, SAMPLES / 3);
	/* In the kernel, the handler's own events count too. */
	EXPECT_LT(score.samples, SAMPLES * 2 / 3);
}

/* perf alone would begin with a period of 1, and so with a burst of NMIs. */
TEST(frequency_mode_begins_with_a_likely_period)
{
	struct sampler sampler = sampler_open(INSTRUCTIONS(USER, .freq = 1, .sample_freq = 4000,
							   .sample_type = PERF_SAMPLE_PERIOD));
	struct sample first;

	spin_counted(sampler.fd, MILLION);
	ASSERT_TRUE(sampler_next(&sampler, &first));
	EXPECT_NEAR(first.period, 500 * MILLION / 4000, 1);
}

/* This needs no registers: each sample is so many instructions on from the last. */
TEST(pp_samples_are_a_period_apart)
{
	const struct course *course = course_get(IN_USER);
	uint64_t period = course_period(course, ALL_STEPS, PERIOD_LAPS);
	struct sampler sampler = sampler_open(PRECISE_INSTRUCTIONS(2, period));
	int last = -1, stride = -1, samples = 0;
	struct sample sample;

	course_run_counted(course, sampler.fd, (uint64_t)SAMPLES * PERIOD_LAPS);
	while (sampler_next(&sampler, &sample) && course_has_sample(&sample)) {
		int at = course_find(course, sample.ip);

		ASSERT_GE(at, 0);
		if (samples == 1)
			stride = (at - last + course->length) % course->length;
		if (samples++)
			ASSERT_EQ(at, (last + stride) % course->length);
		last = at;
	}
	EXPECT_GT(samples, 2 * course->length);
	/* A record is of the event after the period, unless the driver allows for that. */
	EXPECT_TRUE(stride == 1 || stride == 2);
}

TEST(several_events_at_once)
{
	const struct course *course = course_get(IN_USER);
	const unsigned int kinds[] = { ALL_STEPS, BRANCHES, LOADS, ALL_STEPS };
	/* From Sandy Bridge on, the load latency event may not run beside the others. */
	bool has_latency = this_cpu()->slow_loads == 0x100b;
	struct perf_event_attr *attrs[] = {
		INSTRUCTIONS(USER, PRECISE(2)),
		BRANCH_INSTRUCTIONS(USER, PRECISE(2)),
		has_latency ? RAW(this_cpu()->slow_loads, USER, PRECISE(2), .config1 = 3) :
			      RAW(this_cpu()->loads, USER, PRECISE(2)),
		CYCLES(USER, PRECISE(2)),
	};
	const int laps[] = { 601, 607, 613, 617 };
	int nr = MIN(this_cpu()->pebs_counters, 4);
	struct sampler samplers[4];

	for (int i = 0; i < nr; i++) {
		attrs[i]->sample_period = course_period(course, kinds[i], laps[i]);
		samplers[i] = sampler_open_at(attrs[i], 0, -1, i ? samplers[0].fd : NO_GROUP);
	}
	ASSERT_GT(nr, 0);
	/* adaptive_pebs_test fills the CPUs that have more, or PEBS on fixed counters. */
	if (!this_cpu()->pebs_on_fixed)
		EXPECT_EQ(event_open(attrs[0], samplers[0].fd), -EINVAL);

	course_run_counted(course, samplers[0].fd, 100ULL * laps[3]);
	for (int i = 0; i < nr; i++)
		EXPECT_ALL_RIGHT(course_score(course, &samplers[i], kinds[i]), 90);
}

/* The other event would have the LBR leave out most branches. */
TEST(pp_is_exact_beside_a_branch_filter)
{
	const struct course *course = course_get(IN_USER);
	uint64_t period = course_period(course, ALL_STEPS, PERIOD_LAPS * 4ULL);
	struct sampler precise = sampler_open(PRECISE_INSTRUCTIONS(2, period));
	struct sampler calls = sampler_open(STACKS(FILTER(IND_CALL), 1000003, USER));

	event_enable(precise.fd);
	course_run_counted(course, calls.fd, 30 * MILLION / course->length);
	event_disable(precise.fd);
	EXPECT_ALL_RIGHT(course_score(course, &precise, ALL_STEPS), SAMPLES / 2);
	EXPECT_GT(sampler_drain(&calls), 5);
}

TEST(record_has_every_register)
{
	struct sampler sampler = sampler_open(PRECISE_INSTRUCTIONS(1, 20011));
	struct sample sample;
	int samples = 0;

	/* Each gets its number in enum perf_event_x86_regs. AX counts the rounds. */
	event_enable(sampler.fd);
	asm volatile("movq %%rbp, %%xmm0\n"
		     ".set .Lnumber, 1\n"
		     ".irp reg, rbx, rcx, rdx, rsi, rdi, rbp\n"
		     "	mov $.Lnumber, %%\\reg\n"
		     "	.set .Lnumber, .Lnumber + 1\n"
		     ".endr\n"
		     ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n"
		     "	mov $\\n + 8, %%r\\n\n"
		     ".endr\n"
		     "mov $500000, %%eax\n"
		     "1: dec %%eax\n"
		     "jnz 1b\n"
		     "movq %%xmm0, %%rbp"
		     : : : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11",
		       "r12", "r13", "r14", "r15", "xmm0", "cc");
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample)) {
		samples++;
		EXPECT_NEAR(sample.regs[PERF_REG_X86_AX], 500000 - samples * 20011 / 2, SLACK);
		EXPECT_NEAR(sample.regs[PERF_REG_X86_SP], (uintptr_t)&sample, 4096);
		for (uint64_t reg = PERF_REG_X86_BX; reg <= PERF_REG_X86_R15; reg++)
			if (reg <= PERF_REG_X86_BP || reg >= PERF_REG_X86_R8)
				ASSERT_EQ(sample.regs[reg], reg);
	}
	EXPECT_EQ(samples, 49);
}

/* No handler can afford to decode its way through so much code. */
TEST(far_from_any_branch_the_raw_address_is_kept)
{
	struct sampler sampler = sampler_open(PRECISE_INSTRUCTIONS(2, 10103));
	struct sled sled = sled_map(10000);
	long ticks = interrupts_taken("Local timer"), far = 0, exact = 0;
	struct sample sample;

	MUST(ticks >= 0);
	event_enable(sampler.fd);
	for (int i = 0; i < 1500; i++)
		sled.run();
	event_disable(sampler.fd);
	ticks = interrupts_taken("Local timer") - ticks;

	while (sampler_next(&sampler, &sample)) {
		uint64_t address = sample.regs[PERF_REG_X86_R8];

		if (!sled_has_sample(&sled, &sample))
			continue;
		ASSERT_EQ(sample.ip, address + (sample.exact ? 0 : SLED_INSN_BYTES));
		if (address - (uintptr_t)sled.run > 32768) {
			exact += sample.exact;
			far++;
		}
	}
	EXPECT_GT(far, 100);
	if (this_cpu()->eventing_ip) {
		EXPECT_EQ(exact, far);
	} else {
		/* The return from a tick is a branch too, and can be near the next sample. */
		EXPECT_LE(exact, ticks);
	}
}

TEST_HARNESS_MAIN
