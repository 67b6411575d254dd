// SPDX-License-Identifier: GPL-2.0
/* Branch stacks, on Intel CPUs. */
#include <sched.h>

#include "lib/test.h"

#define SAMPLES		100
#define PERIOD_LAPS	200
/* More than the emulator's interrupt skids */
#define MAX_SKID	8

#define TYPED		(FILTER(ANY) | FILTER(TYPE_SAVE))

static const unsigned int type_of_kind[] = {
	[STEP_JCC] = PERF_BR_COND,
	[STEP_JMP] = PERF_BR_UNCOND,
	[STEP_IND_JMP] = PERF_BR_IND,
	[STEP_CALL] = PERF_BR_CALL,
	[STEP_IND_CALL] = PERF_BR_IND_CALL,
	[STEP_RET] = PERF_BR_RET,
};

/* How many steps before step @at the last one of @kinds is */
static int steps_back(const struct course *course, int at, unsigned int kinds)
{
	int back = 1;

	while (!step_is(course_step(course, at - back), kinds))
		back++;
	return back;
}

/* Every entry must be a branch of @kinds, and the one of those before the entry above it. */
static void check_stack(struct __test_metadata *_metadata, const struct course *course,
			const struct sample *sample, unsigned int kinds, bool typed)
{
	const struct step *expected = NULL;

	for (uint64_t i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *entry = &sample->branches[i];
		int at = course_find(course, entry->from);
		const struct step *step = course_step(course, at);

		ASSERT_GE(at, 0);
		ASSERT_TRUE(step_is(step, kinds));
		ASSERT_TRUE(!expected || step == expected);
		ASSERT_EQ(entry->to, course_step(course, at + 1)->address);
		ASSERT_EQ((int)entry->mispred, 0);
		if (typed)
			ASSERT_EQ((unsigned int)entry->type, type_of_kind[step->kind]);
		expected = course_step(course, at - steps_back(course, at, kinds));
	}
}

/* A stack from the first laps of a run also has the way there. */
static bool is_well_inside(const struct sample *sample, uint64_t laps)
{
	return course_has_sample(sample) && sample->regs[PERF_REG_X86_R10] < laps - 40;
}

/* Check all stacks, and return how many entries the deepest has. */
static int check_stacks(struct __test_metadata *_metadata, const struct course *course,
			const struct sampler *sampler, uint64_t laps, unsigned int kinds,
			bool typed)
{
	struct sample sample;
	uint64_t deepest = 0;

	while (sampler_next(sampler, &sample)) {
		if (!is_well_inside(&sample, laps))
			continue;
		check_stack(_metadata, course, &sample, kinds, typed);
		if (sample.nr_branches > deepest)
			deepest = sample.nr_branches;
	}
	return (int)deepest;
}

FIXTURE(filter) {
};

FIXTURE_VARIANT(filter) {
	uint64_t filter;
	unsigned int kinds;
};

FIXTURE_VARIANT_ADD(filter, any) { FILTER(ANY), TAKEN };
FIXTURE_VARIANT_ADD(filter, any_call) { FILTER(ANY_CALL), CALLS };
FIXTURE_VARIANT_ADD(filter, any_ret) { FILTER(ANY_RETURN), KIND(RET) };
FIXTURE_VARIANT_ADD(filter, ind_call) { FILTER(IND_CALL), KIND(IND_CALL) };
FIXTURE_VARIANT_ADD(filter, cond) { FILTER(COND), KIND(JCC) };
FIXTURE_VARIANT_ADD(filter, ind_jmp) { FILTER(IND_JUMP), KIND(IND_JMP) };
FIXTURE_VARIANT_ADD(filter, call) { FILTER(CALL), KIND(CALL) };
FIXTURE_VARIANT_ADD(filter, two) { FILTER(COND) | FILTER(ANY_CALL), KIND(JCC) | CALLS };
FIXTURE_VARIANT_ADD(filter, type_save) { TYPED, TAKEN };

FIXTURE_SETUP(filter)
{
}

FIXTURE_TEARDOWN(filter)
{
}

static void check_filter(struct __test_metadata *_metadata, enum where where, uint64_t filter,
			 unsigned int kinds)
{
	const struct course *course = course_get(where);
	/* No more than the kernel runs in one go */
	const uint64_t laps = 10000;
	uint64_t period = course_period(course, ALL_STEPS, 100);
	/* Counting the handler too could keep all samples at one place, out of a branch's reach. */
	struct sampler sampler = sampler_open(STACKS(filter, period,
						     .exclude_kernel = where == IN_USER));
	int deepest;

	course_run_counted(course, sampler.fd, laps);
	deepest = check_stacks(_metadata, course, &sampler, laps, kinds,
			       filter & FILTER(TYPE_SAVE));
	EXPECT_GT(deepest, 0);
	if (kinds == TAKEN)
		EXPECT_EQ(deepest, this_cpu()->lbr_depth);
}

TEST_F(filter, user)
{
	check_filter(_metadata, IN_USER, variant->filter | FILTER(USER), variant->kinds);
}

TEST_F(filter, kernel)
{
	check_filter(_metadata, IN_KERNEL, variant->filter | FILTER(KERNEL), variant->kinds);
}

TEST(stack_ends_at_the_sample)
{
	const struct course *course = course_get(IN_USER);
	const uint64_t laps = (uint64_t)SAMPLES * PERIOD_LAPS;
	uint64_t period = course_period(course, ALL_STEPS, PERIOD_LAPS);
	struct sampler sampler = sampler_open(STACKS(FILTER(ANY), period, USER));
	struct sample sample;
	int samples = 0;

	course_run_counted(course, sampler.fd, laps);
	while (sampler_next(&sampler, &sample) && is_well_inside(&sample, laps)) {
		int at = course_find(course, sample.ip);
		bool found = false;

		ASSERT_GE(at, 0);
		ASSERT_GT(sample.nr_branches, 0ULL);
		for (int end = at - MAX_SKID; end <= at; end++) {
			int branch = end - steps_back(course, end, TAKEN);

			found |= course_step(course, branch)->address == sample.branches[0].from;
		}
		EXPECT_TRUE(found);
		samples++;
	}
	EXPECT_GT(samples, SAMPLES * 9 / 10);
}

/* Entries, by the modes that they go from and to */
struct crossings {
	int user, kernel, in, out;
	int syscalls, sysrets;
};

static void count_crossing(const struct course *course, const struct perf_branch_entry *entry,
			   struct crossings *seen)
{
	bool from = is_kernel_address(entry->from), to = is_kernel_address(entry->to);
	int source = course_find(course, entry->from), target = course_find(course, entry->to);

	seen->user += !from && !to;
	seen->kernel += from && to;
	seen->in += !from && to;
	seen->out += from && !to;
	seen->syscalls += entry->type == PERF_BR_SYSCALL && to && source >= 0 &&
			  course_step(course, source)->kind == STEP_SYSCALL;
	seen->sysrets += entry->type == PERF_BR_SYSRET && from && target >= 0 &&
			 course_step(course, target - 1)->kind == STEP_SYSCALL;
}

static bool has_enough(const struct crossings *seen, uint64_t modes)
{
	if (!(modes & FILTER(USER)))
		return true;
	return seen->user > 100 && (!(modes & FILTER(KERNEL)) || (seen->syscalls && seen->sysrets));
}

/* Sample in both modes while the course makes system calls. */
static struct crossings cross(uint64_t modes)
{
	const struct course *course = course_get(IN_USER_WITH_SYSCALL);
	struct crossings seen = {};
	struct sample sample;

	/* Any one period may fall in step with the laps. */
	for (int i = 0; i < 8 * kernel_cost; i++) {
		struct sampler sampler = sampler_open(STACKS(TYPED | modes, 20000 + i));

		course_run_counted(course, sampler.fd, 2000);
		while (sampler_next(&sampler, &sample))
			for (uint64_t entry = 0; entry < sample.nr_branches; entry++)
				count_crossing(course, &sample.branches[entry], &seen);
		sampler_close(&sampler);

		/* A slow kernel takes nearly every sample, so it may need more runs. */
		if (i >= 7 && has_enough(&seen, modes))
			break;
	}
	return seen;
}

TEST(user_filter_shows_no_kernel_address)
{
	struct crossings seen = cross(FILTER(USER));

	EXPECT_GT(seen.user, 100);
	EXPECT_EQ(seen.kernel, 0);
	EXPECT_EQ(seen.in, 0);
	EXPECT_EQ(seen.out, 0);
}

TEST(kernel_filter_shows_no_user_branch)
{
	struct crossings seen = cross(FILTER(KERNEL));

	EXPECT_GT(seen.kernel, 100);
	EXPECT_EQ(seen.user, 0);
}

TEST(both_modes_show_the_system_call_and_its_return)
{
	struct crossings seen = cross(FILTER(USER) | FILTER(KERNEL));

	EXPECT_GT(seen.user, 100);
	EXPECT_GT(seen.kernel, 100);
	EXPECT_GT(seen.syscalls, 0);
	EXPECT_GT(seen.sysrets, 0);
}

/* A driver may run them together or in turns. */
TEST(two_events_keep_their_own_filters)
{
	const struct course *course = course_get(IN_USER);
	const uint64_t laps = 30 * MILLION / course->length;
	struct sampler calls = sampler_open(STACKS(FILTER(ANY_CALL), 100003, USER));
	struct sampler conds = sampler_open(STACKS(FILTER(COND), 100019, USER));

	event_enable(calls.fd);
	course_run_counted(course, conds.fd, laps);
	event_disable(calls.fd);
	EXPECT_GT(check_stacks(_metadata, course, &calls, laps, CALLS, false), 0);
	EXPECT_GT(check_stacks(_metadata, course, &conds, laps, KIND(JCC), false), 0);
}

/* Nor may a second event's wider filter show through. */
TEST(user_event_beside_a_kernel_event_shows_no_kernel_address)
{
	struct sampler user = sampler_open(STACKS(FILTER(ANY), 10007, USER));
	struct sampler all = sampler_open(STACKS(FILTER(ANY), 1000003));
	struct sample sample;
	int entries = 0, leaks = 0;

	event_enable(user.fd);
	event_enable(all.fd);
	for (int i = 0; i < 10000; i++) {
		spin(1000 + 2 * (i % 7));
		getppid();
	}
	event_disable(all.fd);
	event_disable(user.fd);

	while (sampler_next(&user, &sample))
		for (uint64_t i = 0; i < sample.nr_branches; i++, entries++)
			leaks += is_kernel_address(sample.branches[i].from | sample.branches[i].to);
	EXPECT_EQ(leaks, 0);
	EXPECT_GT(entries, 100);
}

static void run_some_laps(void)
{
	course_run(course_get(IN_USER), 300);
}

/*
 * Only the partner runs the course. We make no indirect call of our own, so
 * with this filter its entries would stay in the LBR.
 */
#define RARE_STACKS	STACKS(FILTER(IND_CALL), 10007, USER)

static void take_turns(const struct partner *partner)
{
	for (int i = 0; i < 100; i++) {
		partner_ping(partner);
		spin(20000);
	}
}

/* Count the entries from the course in our samples, and in the partner's. */
static void count_leaks(const struct sampler *sampler, int *our_samples, int *ours, int *theirs)
{
	const struct course *course = course_get(IN_USER);
	struct sample sample;

	while (sampler_next(sampler, &sample)) {
		bool is_ours = sample.tid == (uint32_t)getpid();
		int *entries = is_ours ? ours : theirs;

		*our_samples += is_ours;
		for (uint64_t i = 0; i < sample.nr_branches; i++)
			*entries += course_find(course, sample.branches[i].from) >= 0;
	}
}

TEST(task_event_shows_no_branch_of_another_task)
{
	struct partner partner = partner_start(run_some_laps);
	struct sampler mine = sampler_open(RARE_STACKS);
	struct sampler other = sampler_open_at(RARE_STACKS, partner.pid, -1, NO_GROUP);
	int our_samples = 0, ours = 0, theirs = 0;

	event_enable(other.fd);
	event_enable(mine.fd);
	take_turns(&partner);
	event_disable(mine.fd);
	partner_stop(&partner);

	count_leaks(&mine, &our_samples, &ours, &theirs);
	count_leaks(&other, &our_samples, &ours, &theirs);
	EXPECT_GT(our_samples, 100);
	EXPECT_GT(theirs, 0);
	EXPECT_EQ(ours, 0);
}

TEST(cpu_event_shows_no_branch_of_another_task)
{
	struct partner partner = partner_start(run_some_laps);
	struct sampler sampler = sampler_open_at(RARE_STACKS, -1, sched_getcpu(), NO_GROUP);
	int our_samples = 0, ours = 0, theirs = 0;

	event_enable(sampler.fd);
	take_turns(&partner);
	event_disable(sampler.fd);
	partner_stop(&partner);

	count_leaks(&sampler, &our_samples, &ours, &theirs);
	EXPECT_GT(our_samples, 100);
	EXPECT_GT(theirs, 0);
	EXPECT_EQ(ours, 0);
}

TEST_HARNESS_MAIN
