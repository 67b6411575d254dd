// SPDX-License-Identifier: GPL-2.0
/* LBR call stacks, from Haswell on. It needs two CPUs. */
#include <sched.h>

#include <linux/hw_breakpoint.h>

#include "lib/test.h"

#define PERIOD		20011
#define ROUNDS		30
#define OUR_DEPTH	6
#define THEIR_DEPTH	8

#define EXPECT_ALL_WHOLE(score, at_least) expect_all_whole(_metadata, score, at_least)

static void expect_all_whole(struct __test_metadata *_metadata, struct chain_score score,
			     int at_least)
{
	EXPECT_GE(score.samples, at_least);
	EXPECT_EQ(score.wrong, 0);
	EXPECT_EQ(score.partial, 0);
}

/* What the leaves work with */
static struct partner partner;
static struct sampler sampler;

static void spin_two_periods(void)
{
	spin(2ULL * PERIOD);
}

static void spin_a_while(void)
{
	spin(2ULL * ROUNDS * PERIOD);
}

static struct chain_score sample_under(int depth, void (*leaf)(void))
{
	event_enable(sampler.fd);
	chain_call(OUR_CHAIN, depth, leaf);
	event_disable(sampler.fd);
	return chain_score(&sampler, OUR_CHAIN, depth);
}

/* In this order, what a deep stack has left in the LBR would show under a shallow one. */
TEST(stack_has_the_callers_and_no_others)
{
	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	for (int depth = CHAIN_LINKS; depth >= 2; depth /= 2)
		EXPECT_ALL_WHOLE(sample_under(depth, spin_a_while), ROUNDS);
}

TEST(precise_samples_have_stacks)
{
	sampler = sampler_open(CALL_STACKS(PERIOD, USER, .precise_ip = 2));
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, spin_a_while), ROUNDS);
}

static void spin_for_ticks(void)
{
	spin(50 * MILLION);
}

/* perf restarts such an event at each tick. */
TEST(stack_lasts_in_frequency_mode)
{
	sampler = sampler_open(CALL_STACKS(4000, .freq = 1));
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, spin_for_ticks), 100);
}

static void call_briefly(void)
{
	spin(12);
}

static void call_and_return_often(void)
{
	for (int i = 0; i < 20000; i++)
		chain_call(OUR_CHAIN, OUR_DEPTH, call_briefly);
}

/* Nearly every overflow has calls or returns in its skid, which a frozen LBR would miss. */
TEST(overflow_amid_calls_misses_none)
{
	sampler = sampler_open(CALL_STACKS(1009, USER));
	event_enable(sampler.fd);
	call_and_return_often();
	event_disable(sampler.fd);
	EXPECT_ALL_WHOLE(chain_score(&sampler, OUR_CHAIN, OUR_DEPTH), 50);
}

/* The partner is switched out with its own chain on the stack. */
static void spin_and_yield(void)
{
	spin(2ULL * PERIOD);
	sched_yield();
	spin(2ULL * PERIOD);
}

static void yield_often(void)
{
	for (int i = 0; i < ROUNDS; i++)
		spin_and_yield();
}

/* A child that takes turns with us on our CPU. It inherits our events if they allow that. */
static pid_t start_rival(void)
{
	pid_t child;

	pin_to_cpu(0);
	run_in_real_time();
	child = fork();
	if (!child) {
		chain_call(THEIR_CHAIN, THEIR_DEPTH, yield_often);
		_exit(0);
	}
	return child;
}

/* Judge the samples of two tasks, each by its own chain. */
static void score_both(struct chain_score scores[2])
{
	struct sample sample;

	while (sampler_next(&sampler, &sample)) {
		if (sample.tid == (uint32_t)getpid())
			chain_judge(&scores[OUR_CHAIN], &sample, OUR_CHAIN, OUR_DEPTH);
		else
			chain_judge(&scores[THEIR_CHAIN], &sample, THEIR_CHAIN, THEIR_DEPTH);
	}
}

TEST(stack_survives_a_switch_to_a_task_without_events)
{
	pid_t rival = start_rival();

	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, yield_often), 3 * ROUNDS);
	reap(rival);
}

TEST(stack_survives_a_switch_to_a_task_with_its_own)
{
	pid_t rival = start_rival();
	struct sampler theirs = sampler_open_at(CALL_STACKS(PERIOD, USER), rival, -1, NO_GROUP);

	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	event_enable(theirs.fd);
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, yield_often), 3 * ROUNDS);
	reap(rival);
	EXPECT_ALL_WHOLE(chain_score(&theirs, THEIR_CHAIN, THEIR_DEPTH), 3 * ROUNDS);
}

TEST(stack_survives_a_switch_to_a_task_that_records_every_branch)
{
	pid_t rival = start_rival();
	struct sampler theirs = sampler_open_at(STACKS(FILTER(ANY), PERIOD), rival, -1, NO_GROUP);

	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	event_enable(theirs.fd);
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, yield_often), 3 * ROUNDS);
	reap(rival);
	EXPECT_GE(sampler_drain(&theirs), 3 * ROUNDS);
}

/* Between a parent and its child, perf swaps the contexts and leaves the events running. */
TEST(tasks_that_share_inherited_events_keep_their_own_stacks)
{
	struct chain_score scores[2] = {};
	pid_t rival;

	sampler = sampler_open_at(CALL_STACKS(PERIOD, USER, .inherit = 1), 0, 0, NO_GROUP);
	event_enable(sampler.fd);
	rival = start_rival();
	chain_call(OUR_CHAIN, OUR_DEPTH, yield_often);
	reap(rival);
	event_disable(sampler.fd);

	score_both(scores);
	EXPECT_ALL_WHOLE(scores[OUR_CHAIN], 3 * ROUNDS);
	EXPECT_ALL_WHOLE(scores[THEIR_CHAIN], 3 * ROUNDS);
}

static void yield_and_exit(void)
{
	sched_yield();
	_exit(0);
}

static void outlive_child(void)
{
	sched_yield();
	spin_a_while();
}

/* The child's stack is restored and never saved again, so the last one to be saved is ours. */
TEST(task_that_exits_leaves_no_callers_to_the_next)
{
	pid_t child;

	pin_to_cpu(0);
	run_in_real_time();
	child = fork();
	if (!child)
		chain_call(THEIR_CHAIN, THEIR_DEPTH, yield_and_exit);
	event_enable(sampler_open_at(CALL_STACKS(PERIOD, USER), child, -1, NO_GROUP).fd);
	sampler = sampler_open(CALL_STACKS(PERIOD, USER));

	/* The child goes down its chain first, so that it has filled the slots that ours takes. */
	event_enable(sampler.fd);
	sched_yield();
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, outlive_child), ROUNDS);
	reap(child);
}

/* perf has no place to keep a task's stack then, so it begins anew after each switch. */
TEST(cpus_event_shows_no_caller_of_another_task)
{
	struct chain_score scores[2] = {};
	pid_t rival = start_rival();

	sampler = sampler_open_at(CALL_STACKS(PERIOD, USER), -1, 0, NO_GROUP);
	event_enable(sampler.fd);
	/* Each return goes below where the stack began. */
	for (int i = 0; i < ROUNDS; i++)
		chain_call(OUR_CHAIN, OUR_DEPTH, spin_and_yield);
	reap(rival);
	event_disable(sampler.fd);

	score_both(scores);
	EXPECT_GE(scores[OUR_CHAIN].whole, ROUNDS);
	EXPECT_GE(scores[THEIR_CHAIN].samples, ROUNDS);
	EXPECT_EQ(scores[OUR_CHAIN].wrong + scores[THEIR_CHAIN].wrong, 0);
}

static void hop(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		pin_to_cpu(i % 2);
		spin(2ULL * PERIOD);
	}
}

/* The second time, a CPU still holds what the task left there, which is out of date. */
TEST(stack_moves_with_its_task)
{
	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	EXPECT_ALL_WHOLE(sample_under(THEIR_DEPTH, hop), ROUNDS);
	EXPECT_ALL_WHOLE(sample_under(2, hop), ROUNDS);
}

static void fork_and_spin(void)
{
	pid_t child = fork();

	if (!child) {
		spin_a_while();
		_exit(0);
	}
	reap(child);
	spin_a_while();
}

TEST(parent_keeps_its_stack_at_a_fork_and_child_begins_without)
{
	struct chain_score of_parent = {}, of_child = {};
	struct sample sample;

	pin_to_cpu(0);
	sampler = sampler_open_at(CALL_STACKS(PERIOD, USER, .inherit = 1), 0, 0, NO_GROUP);
	event_enable(sampler.fd);
	chain_call(OUR_CHAIN, OUR_DEPTH, fork_and_spin);
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample))
		chain_judge(sample.tid == (uint32_t)getpid() ? &of_parent : &of_child, &sample,
			    OUR_CHAIN, OUR_DEPTH);
	EXPECT_ALL_WHOLE(of_parent, ROUNDS);
	EXPECT_GE(of_child.partial, ROUNDS);
	EXPECT_EQ(of_child.partial, of_child.samples);
}

/* This tells a chain's link in another program too: it calls what is just 8 bytes on. */
static bool is_link(const struct perf_branch_entry *entry)
{
	return entry->to == entry->from + 8;
}

static void become_workload(void)
{
	execlp("workload", "workload", NULL);
}

TEST(new_program_has_no_callers_from_the_old)
{
	int samples = 0, stale = 0;
	struct sample sample;
	pid_t child;

	pin_to_cpu(0);
	sampler = sampler_open_at(CALL_STACKS(100ULL * PERIOD, USER, .inherit = 1), 0, 0, NO_GROUP);
	event_enable(sampler.fd);
	child = fork();
	if (!child) {
		chain_call(THEIR_CHAIN, THEIR_DEPTH, become_workload);
		_exit(1);
	}
	reap(child);

	for (; sampler_next(&sampler, &sample); samples++)
		for (uint64_t i = 0; i < sample.nr_branches; i++)
			stale += is_link(&sample.branches[i]);
	EXPECT_GE(samples, ROUNDS);
	EXPECT_EQ(stale, 0);
}

static void go_down_their_chain(void)
{
	chain_call(THEIR_CHAIN, THEIR_DEPTH, spin_two_periods);
}

static void ping_and_spin(void)
{
	partner_ping(&partner);
	spin(2ULL * PERIOD);
}

/* Our returns take the top of the stack through the slots that the partner has filled. */
TEST(returns_uncover_no_call_of_another_task)
{
	struct chain_score score;

	partner = partner_start(go_down_their_chain);
	event_enable(sampler_open_at(CALL_STACKS(PERIOD, USER), partner.pid, -1, NO_GROUP).fd);
	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	event_enable(sampler.fd);
	for (int depth = 2; depth <= CHAIN_LINKS; depth += 2) {
		chain_call(OUR_CHAIN, depth, ping_and_spin);
		EXPECT_EQ(chain_score(&sampler, OUR_CHAIN, depth).wrong, 0);
		spin(2ULL * PERIOD);
		score = chain_score(&sampler, OUR_CHAIN, 0);
		EXPECT_ALL_WHOLE(score, 1);
	}
	partner_stop(&partner);
}

static void disable(void)
{
	event_disable(sampler.fd);
}

static void enable_and_spin(void)
{
	event_enable(sampler.fd);
	spin_a_while();
}

TEST(calls_that_ended_while_disabled_are_gone)
{
	struct chain_score score;

	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	event_enable(sampler.fd);
	chain_call(THEIR_CHAIN, THEIR_DEPTH, disable);
	chain_call(OUR_CHAIN, OUR_DEPTH, enable_and_spin);
	event_disable(sampler.fd);

	score = chain_score(&sampler, OUR_CHAIN, OUR_DEPTH);
	EXPECT_GE(score.samples, ROUNDS);
	EXPECT_EQ(score.wrong, 0); /* after the pause */
}

static void spin_for_a_tick(void)
{
	spin(12 * MILLION);
}

/* The event is throttled under one depth, and comes back under another. */
TEST(stack_is_followed_while_throttled)
{
	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	file_write("/proc/sys/kernel/perf_cpu_time_max_percent", "25");
	file_write("/proc/sys/kernel/perf_event_max_sample_rate", "1000");

	event_enable(sampler.fd);
	for (int depth = 10; depth >= 2; depth -= 2) {
		chain_call(OUR_CHAIN, depth, spin_for_a_tick);
		EXPECT_ALL_WHOLE(chain_score(&sampler, OUR_CHAIN, depth), 1);
	}
	EXPECT_GE(sampler_records(&sampler, PERF_RECORD_THROTTLE), 4);
}

/* The stack's event is on a counter throughout, though perf takes it off at each rotation. */
TEST(stack_lasts_while_other_events_rotate)
{
	sampler = sampler_open(CALL_STACKS(10ULL * PERIOD, USER, .pinned = 1));
	for (int i = 0; i < 8; i++)
		ASSERT_GE(event_open_cpu(BRANCH_INSTRUCTIONS(), 0), 0);
	pin_to_cpu(0);
	EXPECT_ALL_WHOLE(sample_under(OUR_DEPTH, spin_for_ticks), 100);
}

static int watched;

static void write_watched(void)
{
	__atomic_store_n(&watched, 1, __ATOMIC_RELAXED);
}

TEST(debug_exception_leaves_no_stale_callers)
{
	int watchpoint = event_open(ATTR(.type = PERF_TYPE_BREAKPOINT, USER,
					 .bp_type = HW_BREAKPOINT_W, .bp_len = sizeof(watched),
					 .bp_addr = (uintptr_t)&watched), NO_GROUP);

	run_in_real_time();
	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	event_enable(sampler.fd);
	chain_call(THEIR_CHAIN, THEIR_DEPTH, write_watched);
	chain_call(OUR_CHAIN, OUR_DEPTH, spin_a_while);
	EXPECT_EQ(chain_score(&sampler, OUR_CHAIN, OUR_DEPTH).wrong, 0); /* after the exception */

	chain_call(OUR_CHAIN, OUR_DEPTH, spin_a_while);
	EXPECT_GE(chain_score(&sampler, OUR_CHAIN, OUR_DEPTH).whole, ROUNDS); /* later */
	EXPECT_EQ(event_count(watchpoint), 1ULL);
}

static void fetch_address_and_spin(void)
{
	asm volatile("sub $128, %%rsp; call 1f; 1: add $136, %%rsp" : : : "cc");
	spin_a_while();
	event_disable(sampler.fd);
}

TEST(call_of_the_next_instruction_is_no_frame)
{
	struct sample sample;
	int frames = 0, next = 0;

	sampler = sampler_open(CALL_STACKS(PERIOD, USER));
	event_enable(sampler.fd);
	chain_call(OUR_CHAIN, OUR_DEPTH, fetch_address_and_spin);
	while (sampler_next(&sampler, &sample)) {
		for (uint64_t i = 0; i < sample.nr_branches; i++, frames++)
			next += sample.branches[i].to == sample.branches[i].from + 5;
	}
	EXPECT_GE(frames, ROUNDS * OUR_DEPTH);
	EXPECT_EQ(next, 0);
}

/* In user space, the only calls of the kernel's that are under way are those of the NMI. */
TEST(switches_leave_no_stale_calls_of_the_kernels)
{
	pid_t rival = start_rival();
	int fewest = CHAIN_LINKS, most = 0;
	struct chain_score score = {};
	struct sample sample;

	sampler = sampler_open(STACKS(FILTER(USER) | FILTER(KERNEL) | FILTER(CALL_STACK), PERIOD));
	event_enable(sampler.fd);
	chain_call(OUR_CHAIN, OUR_DEPTH, yield_often);
	event_disable(sampler.fd);
	reap(rival);

	while (sampler_next(&sampler, &sample)) {
		int kernels = 0;

		for (; sample.nr_branches && is_kernel_address(sample.branches->from); kernels++) {
			sample.branches++;
			sample.nr_branches--;
		}
		if (is_in_spin(sample.ip)) {
			fewest = kernels < fewest ? kernels : fewest;
			most = kernels > most ? kernels : most;
		}
		chain_judge(&score, &sample, OUR_CHAIN, OUR_DEPTH);
	}
	TH_LOG("%d to %d kernel calls; %d whole, %d partial, %d wrong", fewest, most, score.whole,
	       score.partial, score.wrong);
	EXPECT_GE(score.samples, 3 * ROUNDS);
	EXPECT_TRUE(fewest == most && !score.wrong);
}

TEST(stack_takes_no_other_filter)
{
	EXPECT_EQ(event_open(STACKS(FILTER(CALL_STACK) | FILTER(COND), PERIOD, USER), NO_GROUP),
		  -EINVAL);
}

TEST_HARNESS_MAIN
