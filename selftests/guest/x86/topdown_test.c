// SPDX-License-Identifier: GPL-2.0
/* Slots and the shares of them in PERF_METRICS, from Ice Lake on. */
#include <sched.h>

#include "lib/test.h"

#define SLOTS(...)		RAW(0x0400, __VA_ARGS__)
#define METRIC(metric, ...)	RAW(0x8000 + 0x100 * (metric), __VA_ARGS__)

#define ROUNDS		100000ULL
/* A share is a byte. */
#define WHOLE		255
#define RDPMC_METRICS	0x20000000U
#define RDPMC_SLOTS	0x40000003U

struct group {
	int slots, metric[METRICS];
};

struct counts {
	uint64_t slots, metric[METRICS];
};

/* It counts user space, and begins disabled. */
static struct group open_group(pid_t pid, int cpu, bool inherit)
{
	struct group group;

	group.slots = event_open_at(SLOTS(USER, OFF, .inherit = inherit), pid, cpu, NO_GROUP);
	MUST(group.slots >= 0);
	for (int i = 0; i < this_cpu()->metrics; i++) {
		group.metric[i] = event_open_at(METRIC(i, USER, .inherit = inherit), pid, cpu,
						group.slots);
		MUST(group.metric[i] >= 0);
	}
	return group;
}

static struct group start_group(void)
{
	struct group group = open_group(0, -1, false);

	event_enable(group.slots);
	return group;
}

static struct counts read_group(const struct group *group)
{
	struct counts counts = { event_count(group->slots) };

	for (int i = 0; i < this_cpu()->metrics; i++)
		counts.metric[i] = event_count(group->metric[i]);
	return counts;
}

static struct counts stop_group(const struct group *group)
{
	event_disable(group->slots);
	return read_group(group);
}

static void add_truth(struct counts *truth, const struct mix *mix, uint64_t rounds)
{
	truth->slots += rounds * MIX_ROUND * this_cpu()->slots;
	for (int i = 0; i < METRICS; i++)
		truth->metric[i] += mix_slots(mix, rounds, i, this_cpu()->slots);
}

static void run(struct counts *truth, const struct mix *mix, uint64_t rounds)
{
	mix->run(rounds);
	add_truth(truth, mix, rounds);
}

/* A share is rounded to a 255th, and the test's own code may add as much again. */
static void expect_truth(struct __test_metadata *_metadata, struct counts counts,
			 struct counts truth)
{
	EXPECT_NEAR(counts.slots, truth.slots, truth.slots / WHOLE);
	for (int i = 0; i < this_cpu()->metrics; i++) {
		EXPECT_NEAR(counts.metric[i], truth.metric[i], 2 * truth.slots / WHOLE)
			TH_LOG("metric %d is %lu for %lu", i, counts.metric[i], truth.metric[i]);
	}
}

#define EXPECT_TRUTH(counts, truth)	expect_truth(_metadata, counts, truth)

FIXTURE(loop) {
};

FIXTURE_VARIANT(loop) {
	const struct mix *mix;
};

FIXTURE_VARIANT_ADD(loop, loads) { &mostly_loads };
FIXTURE_VARIANT_ADD(loop, stores) { &mostly_stores };
FIXTURE_VARIANT_ADD(loop, branches) { &mostly_branches };

FIXTURE_SETUP(loop)
{
}

FIXTURE_TEARDOWN(loop)
{
}

TEST_F(loop, shares_are_the_truth_and_add_up)
{
	struct group group = start_group();
	struct counts truth = {}, counts;
	uint64_t sum = 0;

	run(&truth, variant->mix, ROUNDS);
	counts = stop_group(&group);
	EXPECT_TRUTH(counts, truth);
	for (int i = 0; i < LEVEL_1_METRICS; i++)
		sum += counts.metric[i];
	EXPECT_NEAR(sum, counts.slots, SLACK);
}

/* These events are exact, since they do not go through PERF_METRICS. */
TEST_F(loop, general_counters_agree)
{
	static const uint64_t codes[LEVEL_1_METRICS] = {
		[RETIRING] = 0x02c2, [FRONTEND] = 0x019c, [BACKEND] = 0x02a4,
	};
	struct group group = open_group(0, -1, false);
	int all = event_open(RAW(0x01a4, USER), group.slots);
	int fds[LEVEL_1_METRICS] = {};
	struct counts truth = {};

	for (int i = 0; i < LEVEL_1_METRICS; i++)
		fds[i] = codes[i] ? event_open(RAW(codes[i], USER), group.slots) : 0;
	event_enable(group.slots);
	run(&truth, variant->mix, ROUNDS);
	EXPECT_TRUTH(stop_group(&group), truth);

	EXPECT_EQ(event_count(all), event_count(group.slots));
	for (int i = 0; i < LEVEL_1_METRICS; i++)
		if (codes[i])
			EXPECT_NEAR(event_count(fds[i]), truth.metric[i], 10 * SLACK);
}

TEST(slots_count_alone)
{
	int slots = event_open(SLOTS(USER, OFF), NO_GROUP);
	int instructions = event_open(INSTRUCTIONS(USER), slots);

	spin_counted(slots, 10 * MILLION);
	EXPECT_COUNT(event_count(instructions), 10 * MILLION, SLACK);
	EXPECT_EQ(event_count(slots), event_count(instructions) * this_cpu()->slots);
}

TEST(slots_sample_alone)
{
	const uint64_t period = MILLION * this_cpu()->slots;
	int fd = event_open(SLOTS(USER, OFF, SAMPLED, .sample_period = period), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	spin_counted(fd, 20 * MILLION + MILLION / 2);
	EXPECT_EQ(ring_tally(ring).in_spin, 20);
}

TEST(one_metric_counts_without_the_others)
{
	int slots = event_open(SLOTS(USER, OFF), NO_GROUP);
	int backend = event_open(METRIC(BACKEND, USER), slots);
	struct counts truth = {};

	event_enable(slots);
	run(&truth, &mostly_loads, ROUNDS);
	event_disable(slots);
	EXPECT_NEAR(event_count(backend), truth.metric[BACKEND], truth.slots / WHOLE);
}

/* A short phase after a long one would drown in the rounding, unless a read starts afresh. */
TEST(each_interval_between_reads_has_its_own_shares)
{
	const struct mix *const mixes[] = { &mostly_loads, &mostly_stores, &mostly_branches };
	struct group group = start_group();
	struct counts before;

	mostly_branches.run(50 * ROUNDS);
	before = read_group(&group);
	for (int phase = 0; phase < 9; phase++) {
		struct counts truth = {}, now, gain;

		run(&truth, mixes[phase % 3], ROUNDS);
		now = read_group(&group);
		gain.slots = now.slots - before.slots;
		for (int i = 0; i < METRICS; i++)
			gain.metric[i] = now.metric[i] - before.metric[i];
		EXPECT_TRUTH(gain, truth);
		before = now;
	}
}

TEST(one_read_has_the_whole_group)
{
	int slots = event_open(SLOTS(USER, OFF, .read_format = PERF_FORMAT_GROUP), NO_GROUP);
	struct {
		uint64_t nr;
		struct counts counts;
	} all = {};
	struct counts truth = {};

	for (int i = 0; i < this_cpu()->metrics; i++)
		ASSERT_GE(event_open(METRIC(i, USER), slots), 0);
	event_enable(slots);
	for (int i = 0; i < 10; i++) {
		run(&truth, i % 2 ? &mostly_loads : &mostly_stores, ROUNDS);
		ASSERT_GT(read(slots, &all, sizeof(all)), 0);
		ASSERT_EQ(all.nr, 1ULL + this_cpu()->metrics);
		EXPECT_TRUTH(all.counts, truth);
	}
}

TEST(nothing_counts_while_disabled)
{
	struct group group = open_group(0, -1, false);
	struct counts truth = {};

	for (int i = 0; i < 5; i++) {
		event_enable(group.slots);
		run(&truth, &mostly_loads, ROUNDS);
		event_disable(group.slots);
		mostly_stores.run(ROUNDS);
	}
	EXPECT_TRUTH(read_group(&group), truth);
}

TEST(new_group_has_nothing_of_the_last)
{
	struct group group = start_group();
	struct counts truth = {};

	mostly_stores.run(10 * ROUNDS);
	event_disable(group.slots);
	group = start_group();
	run(&truth, &mostly_loads, ROUNDS);
	EXPECT_TRUTH(stop_group(&group), truth);
}

TEST(kernel_is_left_out)
{
	const struct course *course = course_get(IN_KERNEL);
	struct group group = start_group();
	struct counts truth = {};

	run(&truth, &mostly_stores, 5 * ROUNDS);
	course_run(course, 10000);
	EXPECT_TRUTH(stop_group(&group), truth);
}

static void partners_turn(void)
{
	mostly_stores.run(ROUNDS / 4);
}

static void take_turns(const struct partner *partner, struct counts *ours, struct counts *theirs)
{
	for (int i = 0; i < 20; i++) {
		run(ours, &mostly_loads, ROUNDS / 2);
		partner_ping(partner);
		add_truth(theirs, &mostly_stores, ROUNDS / 4);
	}
}

TEST(switches_keep_another_task_out)
{
	struct partner partner = partner_start(partners_turn);
	struct group group = start_group();
	struct counts ours = {}, theirs = {};

	take_turns(&partner, &ours, &theirs);
	EXPECT_TRUTH(stop_group(&group), ours);
	partner_stop(&partner);
}

TEST(two_tasks_keep_their_own_shares)
{
	struct partner partner = partner_start(partners_turn);
	struct group other = open_group(partner.pid, -1, false), group = start_group();
	struct counts ours = {}, theirs = {};

	event_enable(other.slots);
	take_turns(&partner, &ours, &theirs);
	EXPECT_TRUTH(stop_group(&group), ours);
	EXPECT_TRUTH(stop_group(&other), theirs);
	partner_stop(&partner);
}

TEST(cpus_group_has_every_task)
{
	struct partner partner = partner_start(partners_turn);
	struct group group = open_group(-1, sched_getcpu(), false);
	struct counts truth = {};

	event_enable(group.slots);
	take_turns(&partner, &truth, &truth);
	EXPECT_TRUTH(stop_group(&group), truth);
	partner_stop(&partner);
}

TEST(children_add_to_an_inherited_group)
{
	struct group group = open_group(0, -1, true);
	struct counts truth = {};

	event_enable(group.slots);
	for (int i = 0; i < 3; i++) {
		pid_t child = fork();

		if (!child) {
			mostly_branches.run(2 * ROUNDS);
			_exit(0);
		}
		reap(child);
		add_truth(&truth, &mostly_branches, 2 * ROUNDS);
		run(&truth, &mostly_loads, ROUNDS);
	}
	EXPECT_TRUTH(stop_group(&group), truth);
}

/* There is one counter for slots. */
TEST(two_groups_take_turns)
{
	struct group groups[] = { start_group(), start_group() };
	/* The first has run while the second was opened, which takes a debug kernel long. */
	struct reading before[] = { event_read(groups[0].slots), event_read(groups[1].slots) };
	const uint64_t rounds = 100 * ROUNDS;

	mostly_loads.run(rounds);
	for (int i = 0; i < 2; i++)
		event_disable(groups[i].slots);

	for (int i = 0; i < 2; i++) {
		struct reading reading = event_read(groups[i].slots);
		struct counts counts = read_group(&groups[i]), truth = {};
		double share = (double)(reading.running - before[i].running) /
			       (double)(reading.enabled - before[i].enabled);

		EXPECT_GT(share, 0.3);
		add_truth(&truth, &mostly_loads, counts.slots / MIX_ROUND / this_cpu()->slots);
		EXPECT_TRUTH(counts, truth);
		EXPECT_NEAR((double)counts.slots / share, rounds * MIX_ROUND * this_cpu()->slots,
			    counts.slots / 20);
	}
}

/* Each rotation of the others stops and starts the group. */
TEST(pinned_group_lasts_while_other_events_rotate)
{
	int slots = event_open(SLOTS(USER, OFF, .pinned = 1), NO_GROUP);
	int frontend = event_open(METRIC(FRONTEND, USER), slots);
	struct counts truth = {};

	for (int i = 0; i < 12; i++)
		ASSERT_GE(event_open(BRANCH_INSTRUCTIONS(), NO_GROUP), 0);
	event_enable(slots);
	run(&truth, &mostly_loads, 50 * ROUNDS);
	run(&truth, &mostly_stores, 50 * ROUNDS);
	event_disable(slots);
	EXPECT_TRUE(event_ran_throughout(slots));
	EXPECT_NEAR(event_count(frontend), truth.metric[FRONTEND], 2 * truth.slots / WHOLE);
}

TEST(group_counts_beside_a_sampling_event)
{
	struct sampler sampler = sampler_open(CYCLES(USER, .sample_period = 100003));
	struct group group = start_group();
	struct counts truth = {};

	event_enable(sampler.fd);
	run(&truth, &mostly_loads, 5 * ROUNDS);
	run(&truth, &mostly_stores, 5 * ROUNDS);
	EXPECT_TRUTH(stop_group(&group), truth);
	EXPECT_GT(sampler_drain(&sampler), 150);
}

/* Linux's tools/perf/Documentation/topdown.txt has programs read both registers as they are. */
static struct counts read_registers(void)
{
	struct counts counts = { rdpmc(RDPMC_SLOTS) };
	uint64_t shares = rdpmc(RDPMC_METRICS);

	for (int i = 0; i < METRICS; i++)
		counts.metric[i] = counts.slots * (shares >> 8 * i & WHOLE) / WHOLE;
	return counts;
}

TEST(rdpmc_reads_slots_and_shares)
{
	struct group group = open_group(0, -1, false);
	const struct perf_event_mmap_page *slots = ring_map(group.slots);
	const struct perf_event_mmap_page *metric = ring_map(group.metric[RETIRING]);
	struct counts truth = {};

	event_enable(group.slots);
	ASSERT_TRUE(slots->cap_user_rdpmc && metric->cap_user_rdpmc);
	EXPECT_EQ(slots->index, RDPMC_SLOTS + 1);
	EXPECT_EQ(metric->index, RDPMC_METRICS + 1);

	run(&truth, &mostly_loads, ROUNDS);
	EXPECT_TRUTH(read_registers(), truth);
	run(&truth, &mostly_stores, ROUNDS);
	EXPECT_TRUTH(read_registers(), truth);
}

/* Such a program takes differences, so the registers must go on from where they were. */
TEST(rdpmc_goes_on_across_switches)
{
	struct partner partner = partner_start(partners_turn);
	struct group other = open_group(partner.pid, -1, false), group = open_group(0, -1, false);
	struct counts ours = {}, theirs = {};

	ring_map(group.slots);
	ring_map(group.metric[RETIRING]);
	event_enable(other.slots);
	event_enable(group.slots);
	take_turns(&partner, &ours, &theirs);
	EXPECT_TRUTH(read_registers(), ours);
	partner_stop(&partner);
}

TEST(metric_needs_slots_to_lead_and_nothing_to_sample)
{
	int cycles = event_open(CYCLES(OFF), NO_GROUP), slots = event_open(SLOTS(OFF), NO_GROUP);
	int sampled = event_open(SLOTS(OFF, .sample_period = MILLION), NO_GROUP);

	ASSERT_TRUE(cycles >= 0 && slots >= 0 && sampled >= 0);
	EXPECT_EQ(event_open(METRIC(RETIRING), NO_GROUP), -EINVAL);
	EXPECT_EQ(event_open(METRIC(RETIRING), cycles), -EINVAL);
	EXPECT_EQ(event_open(METRIC(RETIRING), sampled), -EINVAL);
	EXPECT_EQ(event_open(METRIC(RETIRING, .sample_period = MILLION), slots), -EINVAL);
	EXPECT_GE(event_open(METRIC(RETIRING), slots), 0);
}

/* A metric is a share of its leader's slots, so it can have no filter of its own. */
TEST(metric_needs_the_filters_of_its_slots)
{
	int slots = event_open(SLOTS(OFF), NO_GROUP);

	ASSERT_GE(slots, 0);
	EXPECT_EQ(event_open(METRIC(RETIRING, .exclude_user = 1), slots), -EINVAL);
	EXPECT_EQ(event_open(METRIC(BAD_SPECULATION, .exclude_host = 1), slots), -EINVAL);
	EXPECT_EQ(event_open(METRIC(FRONTEND, .exclude_guest = 1), slots), -EINVAL);
}

/* The unit mask of a named event, or -1 if sysfs lacks it */
static long umask_of(const char *file)
{
	const char *term = strstr(pmu_text(file), "umask=");

	return term ? strtol(term + strlen("umask="), NULL, 0) : -1;
}

TEST(sysfs_names_the_metrics_that_there_are)
{
	EXPECT_EQ(umask_of("events/slots"), 0x04);
	EXPECT_EQ(umask_of("events/topdown-be-bound"), 0x83);
	EXPECT_EQ(umask_of("events/topdown-mem-bound"), this_cpu()->metrics > MEMORY ? 0x87 : -1);
}

TEST_HARNESS_MAIN
