// SPDX-License-Identifier: GPL-2.0
/*
 * The ARM backends on a register model, with an overflow and its interrupt between
 * each two register accesses in turn. The test plays the core's part.
 */
#include "lib/harness.h"

#include "arch-armv7/armv6.h"
#include "arch-armv7/perf/counters.h"
#include "lib/arm-model.h"

struct backend {
	const char *table;
	void (*reset)(const struct xpmu_caps *caps);
	void (*pause)(void);
	void (*resume)(void);
	void (*program)(const struct xpmu_schedule *sched, unsigned long config,
			unsigned long value, unsigned long toggled);
	u64 (*read)(unsigned int counter);
	unsigned long (*ack)(void);
};

#define BACKEND(name, version, programmer)					\
	{ name, version##_reset, version##_pause, version##_resume, programmer,	\
	  version##_read, version##_ack }

/**
 * struct run - one pass through the operations
 * @backend: under test
 * @caps: its PMU
 * @sched: gives each counter an event and a value of its own
 * @accesses: so far, outside the handler
 * @when: the access before which the overflow comes
 * @victim: the counter that overflows
 * @pending: its interrupt has yet to be taken
 * @serving: it is being taken
 * @heard: how often an acknowledgment has reported each counter
 * @misplaced: reads and writes that were another counter's
 */
static struct run {
	const struct backend *backend;
	struct xpmu_caps caps;
	struct xpmu_schedule sched;
	unsigned int accesses;
	unsigned int when;
	unsigned int victim;
	bool pending;
	bool serving;
	unsigned int heard[ARM_MODEL_COUNTERS];
	unsigned int misplaced;
} run;

static void acknowledge(void)
{
	for (u32 todo = run.backend->ack(); todo;)
		run.heard[xpmu_pop_bit(&todo)]++;
}

/* As the overflow loop does: it reads and reloads the victim, and so selects it. */
static void take_interrupt(void)
{
	bool was_masked = arm_model.masked;

	run.pending = false;
	run.serving = true;
	arm_model.masked = true;
	run.backend->pause();
	acknowledge();
	run.backend->read(run.victim);
	run.backend->program(&run.sched, 0, BIT(run.victim), 0);
	run.backend->resume();
	arm_model.masked = was_masked;
	run.serving = false;
}

static void between_accesses(void)
{
	if (run.serving)
		return;

	if (run.accesses++ == run.when) {
		arm_model.flags |= BIT(run.victim);
		run.pending = true;
	}
	if (run.pending && !arm_model.masked)
		take_interrupt();
}

static void set_masked(bool masked)
{
	arm_model.masked = masked;
	if (run.pending && !masked)
		take_interrupt();
}

static void schedule(u32 counters, u32 salt, bool masked)
{
	u32 toggled = run.sched.running ^ counters;

	set_masked(masked);
	run.backend->pause();
	run.sched.running = counters;
	for (u32 todo = counters; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		run.sched.config[counter] = counter ? salt + counter : 0;
		run.sched.value[counter] = salt << 16 | counter;
	}
	run.backend->program(&run.sched, counters, counters, toggled);
	run.backend->resume();
	set_masked(false);
}

static void check_counters(bool masked)
{
	for (u32 todo = run.sched.running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		run.misplaced += arm_model.count[counter] != run.sched.value[counter] ||
				 (counter && arm_model.type[counter] != run.sched.config[counter]);
		set_masked(masked);
		run.misplaced += run.backend->read(counter) != run.sched.value[counter];
		set_masked(false);
	}
}

/* Another counter's interrupt, during which the victim can overflow too. */
static void serve_a_neighbour(unsigned int neighbour, bool masked)
{
	set_masked(masked);
	arm_model.flags |= BIT(neighbour);
	run.backend->pause();
	acknowledge();
	run.backend->resume();
	set_masked(false);
}

static void boot(const struct backend *backend)
{
	run = (struct run){ .backend = backend };
	arm_model_power_on();
	xpmu_caps_init(&run.caps, xpmu_table_by_name(backend->table));
	run.sched.counters = run.caps.counters;
	backend->reset(&run.caps);
}

/* Returns false if the operations ended before access @when. */
static bool go_through(const struct backend *backend, unsigned int when, unsigned int victim,
		       bool masked)
{
	unsigned int neighbour = victim ? 0 : 1;

	boot(backend);
	run.when = when;
	run.victim = victim;
	arm_model.between = between_accesses;

	schedule(run.caps.counters, 0x10, masked);
	check_counters(masked);
	serve_a_neighbour(neighbour, masked);
	schedule(run.caps.counters & ~BIT(neighbour), 0x40, masked);
	check_counters(masked);
	schedule(run.caps.counters, 0x60, masked);
	check_counters(masked);
	return run.accesses > when;
}

FIXTURE(arm) {
};

FIXTURE_VARIANT(arm) {
	struct backend backend;
};

FIXTURE_VARIANT_ADD(arm, arm11) {
	BACKEND("arm1176", armv6, armv6_program)
};

FIXTURE_VARIANT_ADD(arm, pmuv1) {
	BACKEND("cortex-a8", armv7, armv7_program_pmuv1)
};

FIXTURE_VARIANT_ADD(arm, pmuv2) {
	BACKEND("cortex-a7", armv7, armv7_program)
};

FIXTURE_SETUP(arm)
{
}

FIXTURE_TEARDOWN(arm)
{
}

TEST_F(arm, reset_leaves_it_quiet)
{
	boot(&variant->backend);
	EXPECT_FALSE(arm_model.enabled);
	EXPECT_EQ(arm_model.flags, 0U);
	EXPECT_FALSE(arm_model.line_stuck);
}

TEST_F(arm, overflow_between_any_two_accesses_is_heard_once_and_misplaces_nothing)
{
	unsigned int when, runs = 0;

	boot(&variant->backend);
	for (u32 todo = run.caps.counters; todo;) {
		unsigned int victim = xpmu_pop_bit(&todo);

		for (when = 0; go_through(&variant->backend, when, victim, true); when++, runs++) {
			ASSERT_EQ(run.misplaced, 0U);
			ASSERT_EQ(run.heard[victim], 1U);
			ASSERT_EQ(run.heard[victim ? 0 : 1], 1U);
			ASSERT_EQ(arm_model.flags, 0U);
			ASSERT_EQ(arm_model.complaints, 0U);
			ASSERT_TRUE(arm_model.enabled && !arm_model.line_stuck);
		}
		EXPECT_GT(when, 30U);
	}
	TH_LOG("%u places", runs);
}

/* The control: masking is what keeps a selection, and lockdep would miss no lapse. */
TEST_F(arm, unmasked_it_is_caught)
{
	unsigned int misplaced = 0;

	for (unsigned int when = 0; go_through(&variant->backend, when, 1, false); when++) {
		misplaced += run.misplaced;
		ASSERT_GT(arm_model.complaints, 0U);
	}
	if (variant->backend.read == armv7_read)
		EXPECT_GT(misplaced, 0U);
}

TEST(armv7_starts_and_stops_single_counters)
{
	static const struct backend pmuv2 = BACKEND("cortex-a7", armv7, armv7_program);

	boot(&pmuv2);
	for (u32 counters = run.caps.counters; counters; counters--) {
		schedule(counters, 0x10, true);
		ASSERT_EQ(arm_model.started, counters);
		ASSERT_EQ(arm_model.interrupting & counters, counters);
	}
}

TEST(arm11_idle_counters_cannot_interrupt_and_are_reloaded)
{
	static const struct backend arm11 = BACKEND("arm1176", armv6, armv6_program);

	boot(&arm11);
	schedule(ARMV6_COUNTERS, 0x10, true);
	run.sched.running = BIT(ARMV6_PMN1);
	armv6_program(&run.sched, 0, 0, BIT(ARMV6_CCNT) | BIT(ARMV6_PMN0));
	EXPECT_EQ(arm_model.interrupting, 1U << 2);
	EXPECT_EQ(arm_model.type[1], 0x20U);
	EXPECT_EQ(arm_model.type[2], 0x12U);

	arm_model.count[0] += 12345;
	run.sched.running = ARMV6_COUNTERS;
	armv6_program(&run.sched, 0, BIT(ARMV6_CCNT), BIT(ARMV6_CCNT) | BIT(ARMV6_PMN0));
	EXPECT_EQ(arm_model.count[0], run.sched.value[ARMV6_CCNT]);
	EXPECT_EQ(arm_model.type[1], 0x11U);
}

TEST_HARNESS_MAIN
