// SPDX-License-Identifier: GPL-2.0
/* A CPU with two kinds of core. It needs two CPUs: 0 is a P-core, and 1 an E-core. */
#include <sched.h>
#include <sys/prctl.h>

#include "lib/test.h"

#define ALDER_LAKE	151
#define LUNAR_LAKE	189
#define TURNS		20
#define PERIOD		100003

/* Each is also the number of its CPU. */
enum kind { P_CORE, E_CORE, KINDS };

static const char *text_of(enum kind kind, const char *file)
{
	pmu_choose(kind == P_CORE ? "cpu_core" : "cpu_atom");
	return pmu_text(file);
}

/* Aim @attr at one kind of core. A generic event names its PMU in the upper half of its code. */
static struct perf_event_attr *on(enum kind kind, struct perf_event_attr *attr)
{
	uint64_t type = strtoul(text_of(kind, "type"), NULL, 10);

	MUST(type);
	if (attr->type == PERF_TYPE_RAW)
		attr->type = type;
	else
		attr->config |= type << PERF_PMU_TYPE_SHIFT;
	return attr;
}

static int open_on(enum kind kind, struct perf_event_attr *attr, int group)
{
	int fd = event_open(on(kind, attr), group);

	MUST(fd >= 0);
	return fd;
}

/* The E-core gets twice as much, so that mixing the two up shows. */
static uint64_t turn_of(enum kind kind)
{
	return (1 + kind) * MILLION;
}

static void migrate_often(void)
{
	for (int i = 0; i < KINDS * TURNS; i++) {
		pin_to_cpu(i % KINDS);
		spin(turn_of(i % KINDS));
	}
}

/* What the calls that move the task add to a count */
#define MOVES	(2 * SLACK * TURNS)

TEST(sysfs_has_a_pmu_for_each_kind)
{
	EXPECT_STREQ(text_of(P_CORE, "cpus"), "0\n");
	EXPECT_STREQ(text_of(E_CORE, "cpus"), "1\n");
	EXPECT_EQ(strtol(text_of(P_CORE, "type"), NULL, 10), PERF_TYPE_RAW);
	EXPECT_NE(access("/sys/bus/event_source/devices/cpu", F_OK), 0);
	EXPECT_STRNE(text_of(P_CORE, "events/slots"), "");
	EXPECT_STREQ(text_of(E_CORE, "events/slots"), "");
}

TEST(counts_of_a_migrating_task_add_up)
{
	int instructions[KINDS], branches[KINDS];
	struct reading readings[KINDS];

	for (enum kind kind = P_CORE; kind < KINDS; kind++) {
		instructions[kind] = open_on(kind, INSTRUCTIONS(USER, OFF), NO_GROUP);
		branches[kind] = open_on(kind, RAW(0xc4, USER), instructions[kind]);
	}
	MUST(!prctl(PR_TASK_PERF_EVENTS_ENABLE));
	migrate_often();
	MUST(!prctl(PR_TASK_PERF_EVENTS_DISABLE));

	for (enum kind kind = P_CORE; kind < KINDS; kind++) {
		readings[kind] = event_read(instructions[kind]);
		EXPECT_COUNT(readings[kind].count, TURNS * turn_of(kind), MOVES);
		EXPECT_COUNT(event_count(branches[kind]), TURNS * turn_of(kind) / 2, MOVES);
	}
	/* Each was enabled throughout, and one of them was running. */
	EXPECT_NEAR(readings[P_CORE].running + readings[E_CORE].running, readings[P_CORE].enabled,
		    readings[P_CORE].enabled / 100);
	EXPECT_NEAR(readings[E_CORE].running, 2 * readings[P_CORE].running,
		    (double)readings[E_CORE].running * (0.1 + kernels_extra_share()));
}

/* The way in and out cancels, so not one instruction may be lost or counted twice. */
static __attribute__((__noinline__)) uint64_t sum_with(uint64_t length)
{
	int fds[KINDS];
	uint64_t sum = 0;

	pin_to_cpu(P_CORE);
	for (enum kind kind = P_CORE; kind < KINDS; kind++)
		fds[kind] = open_on(kind, INSTRUCTIONS(USER, OFF), NO_GROUP);
	MUST(!prctl(PR_TASK_PERF_EVENTS_ENABLE));
	for (int i = 0; i < TURNS; i++) {
		pin_to_cpu(i % KINDS);
		spin_inline(length);
	}
	MUST(!prctl(PR_TASK_PERF_EVENTS_DISABLE));
	for (enum kind kind = P_CORE; kind < KINDS; kind++) {
		sum += event_count(fds[kind]);
		close(fds[kind]);
	}
	return sum;
}

TEST(sum_is_exact)
{
	EXPECT_EQ(sum_with(2 + MILLION) - sum_with(2), TURNS * MILLION);
}

/* Another task moves this one, in the middle of its loop. */
TEST(counts_add_up_when_the_task_is_moved_at_any_time)
{
	const uint64_t length = 200 * MILLION;
	int fds[KINDS], go[2];
	pid_t child;
	char byte;

	MUST(!pipe(go));
	child = fork();
	if (!child) {
		MUST(read(go[0], &byte, 1) == 1);
		spin(length);
		_exit(0);
	}
	for (enum kind kind = P_CORE; kind < KINDS; kind++)
		fds[kind] = event_open_at(on(kind, INSTRUCTIONS(USER)), child, -1, NO_GROUP);
	MUST(write(go[1], "", 1) == 1);
	for (int i = 0; !waitpid(child, NULL, WNOHANG); i++) {
		cpu_set_t cpus = {};

		CPU_SET(i % KINDS, &cpus);
		sched_setaffinity(child, sizeof(cpus), &cpus);
		usleep(3000);
	}
	EXPECT_GT(event_count(fds[P_CORE]), length / 5);
	EXPECT_GT(event_count(fds[E_CORE]), length / 5);
	EXPECT_COUNT(event_count(fds[P_CORE]) + event_count(fds[E_CORE]), length, 10 * SLACK);
}

TEST(children_count_on_whichever_core_they_run)
{
	int fds[KINDS];
	pid_t child;

	for (enum kind kind = P_CORE; kind < KINDS; kind++)
		fds[kind] = open_on(kind, INSTRUCTIONS(USER, .inherit = 1), NO_GROUP);
	child = fork();
	if (!child) {
		migrate_often();
		_exit(0);
	}
	migrate_often();
	reap(child);
	for (enum kind kind = P_CORE; kind < KINDS; kind++)
		EXPECT_COUNT(event_count(fds[kind]), 2ULL * TURNS * turn_of(kind), 3 * MOVES);
}

TEST(event_that_names_no_pmu_is_the_p_cores)
{
	int generic = event_open(INSTRUCTIONS(USER), NO_GROUP);
	int raw = event_open(RAW(0xc0, USER), NO_GROUP);

	migrate_often();
	EXPECT_COUNT(event_count(generic), TURNS * turn_of(P_CORE), MOVES);
	EXPECT_COUNT(event_count(raw), TURNS * turn_of(P_CORE), MOVES);
}

TEST(cpus_event_opens_only_on_its_own_kind)
{
	int fds[KINDS];

	for (enum kind kind = P_CORE; kind < KINDS; kind++) {
		EXPECT_LT(event_open_cpu(on(kind, RAW(0xc0, USER)), !kind), 0);
		fds[kind] = event_open_cpu(on(kind, RAW(0xc0, USER)), kind);
		ASSERT_GE(fds[kind], 0);
	}
	migrate_often();
	for (enum kind kind = P_CORE; kind < KINDS; kind++)
		EXPECT_COUNT(event_count(fds[kind]), TURNS * turn_of(kind), 3 * MOVES);
}

TEST(group_is_of_one_kind)
{
	for (enum kind kind = P_CORE; kind < KINDS; kind++)
		EXPECT_EQ(event_open(on(!kind, CYCLES()), open_on(kind, CYCLES(), NO_GROUP)),
			  -EINVAL);
}

static int general_counters_of(enum kind kind)
{
	if (kind == P_CORE)
		return this_cpu()->pebs_counters;
	return this_cpu()->model == ALDER_LAKE ? 6 : 8;
}

FIXTURE(core) {
};

FIXTURE_VARIANT(core) {
	enum kind kind;
};

FIXTURE_VARIANT_ADD(core, p) { P_CORE };
FIXTURE_VARIANT_ADD(core, e) { E_CORE };

FIXTURE_SETUP(core)
{
	pin_to_cpu(variant->kind);
}

FIXTURE_TEARDOWN(core)
{
}

/* The group is opened from the other kind of core, whose counters must not matter. */
TEST_F(core, has_its_own_number_of_counters)
{
	int leader, fds[MAX_GROUP], nr;

	pin_to_cpu(!variant->kind);
	leader = open_on(variant->kind, BRANCH_INSTRUCTIONS(USER, OFF), NO_GROUP);
	nr = event_fill_group(on(variant->kind, BRANCH_INSTRUCTIONS(USER)), leader, fds);
	EXPECT_EQ(1 + nr, general_counters_of(variant->kind));

	pin_to_cpu(variant->kind);
	spin_counted(leader, 2 * MILLION);
	for (int i = 0; i < nr; i++)
		EXPECT_COUNT(event_count(fds[i]), MILLION, SLACK);
}

/* The two kinds have different codes for it. */
TEST_F(core, counts_its_own_tlb_misses)
{
	const long page = 4096, pages = 1000;
	int fd = open_on(variant->kind, DATA_MISSES(USER, OFF), NO_GROUP);
	char *memory = mmap(NULL, pages * page, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	MUST(memory != MAP_FAILED);
	event_enable(fd);
	for (int i = 0; i < pages; i++)
		asm volatile("mov %0, %%al" : : "m" (memory[i * page]) : "al");
	event_disable(fd);
	EXPECT_NEAR(event_count(fd), pages + 10, 10);
}

TEST_F(core, samples_only_what_runs_there)
{
	int fd = open_on(variant->kind, INSTRUCTIONS(USER, OFF, SAMPLED, .sample_period = PERIOD),
			 NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct tally tally;

	event_enable(fd);
	migrate_often();
	event_disable(fd);
	tally = ring_tally(ring);
	EXPECT_NEAR(tally.on_cpu[variant->kind], TURNS * turn_of(variant->kind) / PERIOD, 1);
	EXPECT_EQ(tally.on_cpu[!variant->kind], 0);
}

TEST_F(core, precise_samples_are_exact_across_migrations)
{
	const struct course *course = course_get(IN_USER);
	uint64_t period = course_period(course, BRANCHES, 100);
	struct perf_event_attr *attr = BRANCH_INSTRUCTIONS(USER, .precise_ip = 2,
							   .branch_sample_type = FILTER(ANY),
							   .sample_period = period);
	struct sampler sampler = sampler_open(on(variant->kind, attr));
	struct score score;

	event_enable(sampler.fd);
	for (int i = 0; i < KINDS * TURNS; i++) {
		pin_to_cpu(i % KINDS);
		course_run(course, 1000);
	}
	event_disable(sampler.fd);
	score = course_score(course, &sampler, BRANCHES);
	EXPECT_NEAR(score.samples, TURNS * 10, 5);
	EXPECT_EQ(score.right, score.samples);
}

/* Each kind of core, in each generation, has its own bits for the TLB and for locks. */
TEST_F(core, slow_load_is_a_miss_in_the_tlb)
{
	const long page = 4096, pages = 2000;
	bool is_p = variant->kind == P_CORE;
	struct perf_event_attr *attr = RAW(is_p ? 0x01cd : 0x05d0, USER, PRECISE(2), .config1 = 30,
					   .sample_period = 50,
					   .sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC);
	struct sampler sampler = is_p ? sampler_open_loads(attr) : sampler_open(on(E_CORE, attr));
	char *memory = mmap(NULL, pages * page, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	struct sample sample;
	int samples = 0;

	MUST(memory != MAP_FAILED);
	event_enable(sampler.fd);
	for (int i = 0; i < pages; i++)
		asm volatile("mov %0, %%al; .rept 1000; nop; .endr"
			     : : "m" (memory[i * page]) : "al");
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample)) {
		samples += sample.address - (uintptr_t)memory < (uint64_t)(pages * page);
		ASSERT_EQ((int)sample.source.mem_op, PERF_MEM_OP_LOAD);
		ASSERT_EQ((int)sample.source.mem_lvl, PERF_MEM_LVL_L3 | PERF_MEM_LVL_HIT);
		ASSERT_TRUE(sample.source.mem_dtlb & PERF_MEM_TLB_MISS);
		ASSERT_FALSE(sample.source.mem_lock & PERF_MEM_LOCK_LOCKED);
	}
	EXPECT_GT(samples, 30);
}

TEST_F(core, rdpmc_works_there_and_is_withdrawn_elsewhere)
{
	int fd = open_on(variant->kind, INSTRUCTIONS(USER), NO_GROUP);
	const struct perf_event_mmap_page *page = ring_map(fd);
	uint64_t before = mapped_count(page);

	spin(MILLION);
	pin_to_cpu(!variant->kind);
	EXPECT_EQ(page->index, 0U);
	spin(MILLION);
	pin_to_cpu(variant->kind);
	EXPECT_COUNT(mapped_count(page) - before, MILLION, 2 * SLACK);
}

/* The code of one of the E-core's events in sysfs */
static uint64_t e_core_code(const char *file)
{
	const char *text = text_of(E_CORE, file), *umask = strstr(text, "umask=");

	MUST(!strncmp(text, "event=", strlen("event=")));
	return strtoul(text + strlen("event="), NULL, 0) |
	       (umask ? strtoul(umask + strlen("umask="), NULL, 0) << 8 : 0);
}

/* The P-core has PERF_METRICS, and the E-core an event for each share. */
TEST(top_down_counts_on_both_kinds)
{
	static const char *const names[LEVEL_1_METRICS] = {
		"events/topdown-retiring", "events/topdown-bad-spec", "events/topdown-fe-bound",
		"events/topdown-be-bound",
	};
	const int model = this_cpu()->model, rounds = 50000;
	const int e_width = model == ALDER_LAKE ? 5 : model == LUNAR_LAKE ? 8 : 6;
	const uint64_t p_slots = (uint64_t)TURNS * rounds * MIX_ROUND * this_cpu()->slots;
	int slots = open_on(P_CORE, RAW(0x0400, USER, OFF), NO_GROUP), fds[KINDS][LEVEL_1_METRICS];

	for (int i = 0; i < LEVEL_1_METRICS; i++) {
		fds[P_CORE][i] = open_on(P_CORE, RAW(0x8000 + 0x100 * i, USER), slots);
		fds[E_CORE][i] = open_on(E_CORE, RAW(e_core_code(names[i]), USER, OFF), NO_GROUP);
	}
	MUST(!prctl(PR_TASK_PERF_EVENTS_ENABLE));
	for (int i = 0; i < TURNS; i++) {
		pin_to_cpu(P_CORE);
		mostly_loads.run(rounds);
		pin_to_cpu(E_CORE);
		mostly_stores.run(rounds);
	}
	event_disable(slots);

	for (int i = 0; i < LEVEL_1_METRICS; i++) {
		EXPECT_NEAR(event_count(fds[P_CORE][i]),
			    TURNS * mix_slots(&mostly_loads, rounds, i, this_cpu()->slots),
			    p_slots / 128);
		EXPECT_NEAR(event_count(fds[E_CORE][i]),
			    TURNS * mix_slots(&mostly_stores, rounds, i, e_width), 4 * MOVES);
	}
}

TEST(e_cores_events_count_again_after_it_was_offline)
{
	int fd;

	pin_to_cpu(P_CORE);
	fd = open_on(E_CORE, INSTRUCTIONS(USER), NO_GROUP);
	set_cpu_online(E_CORE, 0);
	EXPECT_STREQ(text_of(E_CORE, "cpus"), "\n");
	spin(MILLION);
	set_cpu_online(E_CORE, 1);
	EXPECT_STREQ(text_of(E_CORE, "cpus"), "1\n");
	migrate_often();
	EXPECT_COUNT(event_count(fd), TURNS * turn_of(E_CORE), MOVES);
}

TEST_HARNESS_MAIN
