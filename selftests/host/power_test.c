// SPDX-License-Identifier: GPL-2.0
/* The POWER backend on a register model: what QEMU lacks. The test plays the core's part. */
#include "lib/harness.h"

#include "arch-ppc/book3s/perf/counters.h"
#include "lib/power-model.h"

#define RAW(code, ...)	((struct perf_event_attr){ .type = PERF_TYPE_RAW, .config = (code), \
						   __VA_ARGS__ })
#define USER		.exclude_kernel = 1, .exclude_hv = 1
#define KERNEL		.exclude_user = 1, .exclude_hv = 1
#define PMC5_RATE	((u64)rate_of_direct(5, 0))

struct event {
	struct xpmu_mapping mapping;
	struct perf_event_attr attr;
	u32 last;
	u64 total;
};

static struct xpmu_caps caps;
static struct xpmu_schedule sched;
static u32 started;

static void boot(const char *name, enum model_cpu kind)
{
	model_power_on(kind);
	xpmu_caps_init(&caps, xpmu_table_by_name(name));
	xpmu_schedule_init(&sched, &caps);
	ppc_reset(&caps);
	started = 0;
}

static int open_event(struct event *event, struct perf_event_attr attr)
{
	*event = (struct event){ .attr = attr };
	return xpmu_map(&event->mapping, &caps, &event->attr, NULL, false, NULL);
}

static void collect(struct event *event)
{
	u32 now = ppc_read_counter(event->mapping.constraint.counter);

	event->total += (u32)(now - event->last);
	event->last = now;
}

static void resume(u32 loaded)
{
	if (!sched.running) {
		ppc_rest();
	} else {
		loaded |= sched.running & ~started;
		ppc_program(&sched, sched.new_config & sched.running, loaded,
			    started ^ sched.running);
		ppc_resume();
	}
	started = sched.running;
}

/* Onto an idle PMU, each counter beginning at @value. */
static bool schedule(struct event *events, unsigned int nr, u32 value)
{
	static struct xpmu_problem problem;
	static struct xpmu_solver solver;

	xpmu_schedule_init(&sched, &caps);
	xpmu_schedule_begin_group(&sched);
	for (unsigned int i = 0; i < nr; i++)
		if (xpmu_schedule_add(&sched, &events[i].mapping.constraint) == XPMU_NO_ROOM)
			return false;
	xpmu_schedule_problem(&sched, &problem);
	if (!xpmu_schedule_solve(&sched, &problem, &solver))
		return false;
	xpmu_schedule_apply(&sched, &problem, &solver);

	for (unsigned int i = 0; i < nr; i++) {
		sched.value[events[i].mapping.constraint.counter] = value;
		events[i].last = value;
	}
	sched.running = xpmu_schedule_used(&sched);
	resume(sched.running);
	return true;
}

/* The kernel runs on between the pause and the reads, which must not show. */
static void unschedule(struct event *events, unsigned int nr)
{
	ppc_pause();
	model_run(IN_KERNEL, 3);
	for (unsigned int i = 0; i < nr; i++)
		collect(&events[i]);
	sched.running = 0;
	resume(0);
}

/* What a POWER5 code means on this PMC, by IBM's description of the code. */
static u32 rate_of_code(u64 code, unsigned int pmc)
{
	static const enum model_unit units[] = {
		FPU, ISU0, IFU, ISU1, IDU, [6] = ISU0, STORAGE, LSU0, [12] = LSU1,
	};
	unsigned int byte = code >> 12 & 7, selector = code & 0x7f, bit;
	enum model_unit from = units[code >> 16 & 15];

	if (pmc > 4 || !(code & 0x80))
		return rate_of_direct(pmc, pmc > 4 ? 0 : selector);
	if (selector & 0x40)
		return rate_of_bit(from, byte, selector & 7, code >> 8 & 7);

	if (selector == 0x08 || selector == 0x10 || selector == 0x28) {
		bit = selector == 0x10 ? 4 - pmc : pmc - 1;
		return rate_of_bit(from, byte, bit, 0) + rate_of_bit(from, byte, bit + 4, 0);
	}
	model.decoded_lane[pmc - 1] = (int)byte & 3;
	return rate_of_decode(from, byte, pmc, selector);
}

/* Grow random groups of named events; returns how many events counted a wrong signal. */
static int miscounts(const char *name, enum model_cpu kind, int *nr_checked)
{
	unsigned int seed = 1, nr_named = 1;
	struct event events[6];
	int wrong = 0;

	boot(name, kind);
	while (xpmu_table_event_at(caps.table, nr_named))
		nr_named++;

	for (unsigned int round = 0, nr = 0; round < 100000; round++) {
		u64 code = xpmu_table_event_at(caps.table, rand_r(&seed) % nr_named)->code;
		u32 rates[6];

		if (open_event(&events[nr], RAW(code)) || !schedule(events, nr + 1, 0)) {
			nr *= round % 8 != 0;
			continue;
		}

		memset(model.decoded_lane, -1, sizeof(model.decoded_lane));
		for (unsigned int i = 0; i <= nr; i++) {
			events[i].total = 0;
			rates[i] = rate_of_code(events[i].mapping.constraint.chosen->code,
						events[i].mapping.constraint.counter + 1);
		}
		model_run(IN_USER, 1);
		unschedule(events, nr + 1);

		for (unsigned int i = 0; i <= nr; i++, ++*nr_checked)
			if (events[i].total != rates[i] && wrong++ < 10)
				printf("# %s: r%llx on PMC%u\n", name,
				       events[i].mapping.constraint.chosen->code,
				       events[i].mapping.constraint.counter + 1);
		nr = (nr + 1) % 6;
	}
	return wrong;
}

TEST(power5_events_count_their_own_signals)
{
	int nr_checked = 0;

	EXPECT_EQ(miscounts("power5", MODEL_POWER5, &nr_checked), 0);
	EXPECT_EQ(miscounts("power5+", MODEL_POWER5_PLUS, &nr_checked), 0);
	EXPECT_GT(nr_checked, 100000);
}

/* One tick in user state, 10 in the kernel, 100 in the hypervisor, 1000 waiting. */
static void run_in_every_state(struct event *events, unsigned int nr)
{
	static const unsigned int ticks[] = { 1, 10, 100, 1000 };

	for (enum model_state state = IN_USER; state <= IN_WAIT; state++)
		model_run(state, ticks[state]);
	unschedule(events, nr);
}

static u64 ticks_counted(const struct event *event)
{
	unsigned int pmc = event->mapping.constraint.counter + 1;

	return event->total /
	       rate_of_direct(pmc, pmc > 4 ? 0 : event->mapping.constraint.chosen->code & 0x7f);
}

TEST(power9_filters_each_counter)
{
	struct event events[6];

	boot("power9", MODEL_POWER9);
	open_event(&events[0], RAW(0x1e, USER));
	open_event(&events[1], RAW(0x1e, KERNEL));
	open_event(&events[2], RAW(0x1e, .exclude_user = 1, .exclude_kernel = 1));
	open_event(&events[3], RAW(0x1e, .exclude_idle = 1));
	open_event(&events[4], RAW(0x500fa, .exclude_hv = 1));
	open_event(&events[5], RAW(0x600f4, .exclude_user = 1));
	ASSERT_TRUE(schedule(events, 6, 0));
	run_in_every_state(events, 6);

	EXPECT_EQ(ticks_counted(&events[0]), 1ULL);
	EXPECT_EQ(ticks_counted(&events[1]), 1010ULL);
	EXPECT_EQ(ticks_counted(&events[2]), 100ULL);
	EXPECT_EQ(ticks_counted(&events[3]), 111ULL);
	EXPECT_EQ(ticks_counted(&events[4]), 1011ULL);
	EXPECT_EQ(ticks_counted(&events[5]), 1110ULL);
}

TEST(with_no_hypervisor_the_kernel_is_filtered_as_one)
{
	static const char *const names[] = { [MODEL_POWER5] = "power5", [MODEL_POWER9] = "power9" };
	const struct perf_event_attr levels[] = {
		RAW(0x0f, USER), RAW(0x0f, KERNEL), RAW(0x0f, .exclude_hv = 1),
		RAW(0x0f, .exclude_user = 1, .exclude_kernel = 1),
	};
	static const u64 ticks[] = { 1, 100, 101, 0 };
	struct event events[1];

	for (enum model_cpu kind = MODEL_POWER5; kind <= MODEL_POWER9; kind += 2) {
		boot(names[kind], kind);
		caps.features = PPC_IS_HYPERVISOR;
		for (unsigned int i = 0; i < ARRAY_SIZE(levels); i++) {
			ASSERT_EQ(open_event(events, levels[i]), 0);
			ASSERT_TRUE(schedule(events, 1, 0));
			model_run(IN_USER, 1);
			model_run(IN_HYPERVISOR, 100);
			unschedule(events, 1);
			EXPECT_EQ(ticks_counted(events), ticks[i]);
		}
	}
}

TEST(power5_has_one_filter_for_all)
{
	struct event events[3];

	boot("power5", MODEL_POWER5);
	open_event(&events[0], RAW(0x0f, USER));
	open_event(&events[1], RAW(0x500009, USER));
	open_event(&events[2], RAW(0x0f, KERNEL));
	EXPECT_FALSE(schedule(events, 3, 0));
	ASSERT_TRUE(schedule(events, 2, 0));
	run_in_every_state(events, 2);
	ASSERT_TRUE(schedule(&events[2], 1, 0));
	run_in_every_state(&events[2], 1);

	EXPECT_EQ(ticks_counted(&events[0]), 1ULL);
	EXPECT_EQ(ticks_counted(&events[1]), 1ULL);
	EXPECT_EQ(ticks_counted(&events[2]), 1010ULL);
}

TEST(power5plus_pmc5_is_right_for_each_task)
{
	struct event tasks[2][2];

	boot("power5+", MODEL_POWER5_PLUS);
	for (int i = 0; i < 2; i++) {
		open_event(&tasks[i][0], RAW(0x500009));
		open_event(&tasks[i][1], RAW(0x0f, USER));
	}

	for (unsigned int turn = 0; turn < 2000; turn++) {
		struct event *events = tasks[turn % 2];

		ASSERT_TRUE(schedule(events, 2, turn));
		model_run(IN_USER, 10 + turn % 2);
		collect(events);

		/* A pause in mid-turn, as when another event is enabled */
		ppc_pause();
		model_run(IN_KERNEL, 5);
		resume(0);
		model_run(IN_KERNEL, 10);
		unschedule(events, 2);
		model_run(IN_KERNEL, 7);
	}

	ASSERT_GT(20000 * PMC5_RATE, 1ULL << 32);
	EXPECT_EQ(tasks[0][0].total, 20000 * PMC5_RATE);
	EXPECT_EQ(tasks[1][0].total, 21000 * PMC5_RATE);
	EXPECT_EQ(ticks_counted(&tasks[1][1]), 11000ULL);
}

TEST(alert_comes_at_bit_31_and_keeps_the_sampling_registers)
{
	struct event events[1];

	boot("power9", MODEL_POWER9);
	open_event(events, RAW(0x500fa));
	ASSERT_TRUE(schedule(events, 1, BIT(31) - 10 * PMC5_RATE));
	model.pmc[5] = BIT(31);
	EXPECT_EQ(model_run(IN_USER, 100), 10U);

	model.siar = 0x1234;
	ASSERT_TRUE(ppc_begin_interrupt(ppc_this_cpu()));
	EXPECT_EQ(ppc_ack(), BIT(4));
	EXPECT_EQ(model.pmc[5], 0U);
	EXPECT_TRUE(model_alerts() && model.siar == 0x1234);

	/* It is throttled, so nothing resumes. */
	sched.running = 0;
	resume(0);
	ppc_end_interrupt(ppc_this_cpu());
	EXPECT_FALSE(model_alerts() || model.in_use || model.siar);
}

TEST(each_counter_alerts_on_its_own)
{
	static const u64 codes[] = { 0x1001e, 0x2001e, 0x3001e, 0x4001e, 0x500fa, 0x600f4 };
	struct event events[1];

	for (unsigned int i = 0; i < ARRAY_SIZE(codes); i++) {
		boot("power9", MODEL_POWER9);
		open_event(events, RAW(codes[i]));
		ASSERT_TRUE(schedule(events, 1, BIT(31) - 1));
		EXPECT_EQ(model_run(IN_USER, 100), 1U);
		EXPECT_EQ(ppc_ack(), BIT(i));
	}
}

TEST(alert_that_a_pause_withdrew_is_replayed)
{
	struct event events[1];

	boot("power9", MODEL_POWER9);
	open_event(events, RAW(0x500fa));
	ASSERT_TRUE(schedule(events, 1, BIT(31) - 10 * PMC5_RATE));
	model_run(IN_USER, 5);
	ppc_pause();
	resume(0);
	EXPECT_FALSE(model.replay_asked);

	model_run(IN_USER, 100);
	ppc_pause();
	EXPECT_FALSE(model_alerts());
	resume(0);
	EXPECT_TRUE(model.replay_asked);
}

/* A task's EBB event overflows, and the PMU is paused before the branch can be taken. */
static void pause_amid_an_ebb_alert(struct event *event, bool defect_is_known)
{
	boot("power8", MODEL_POWER9);
	model.has_alert_defect = defect_is_known;
	*event = (struct event){
		.attr = RAW(BIT_ULL(63) | 0x1001e, USER, .pinned = 1, .exclusive = 1),
	};
	if (xpmu_map(&event->mapping, &caps, &event->attr, NULL, true, NULL) ||
	    !schedule(event, 1, BIT(31) - 1) || model_run(IN_USER, 100) != 1)
		abort();
	ppc_pause();
}

TEST(power8e_raises_an_ebb_alert_again)
{
	struct model before;
	struct event event;

	pause_amid_an_ebb_alert(&event, false);
	resume(0);
	EXPECT_TRUE(model_alerts() && !model.exception_pending);

	pause_amid_an_ebb_alert(&event, true);
	before = model;
	ASSERT_FALSE(model.exception_pending);
	resume(0);
	EXPECT_TRUE(model_alerts() && model.exception_pending);
	EXPECT_EQ(memcmp(model.pmc, before.pmc, sizeof(model.pmc)), 0);
	EXPECT_EQ(model.mmcr2, before.mmcr2);
}

TEST(older_mode_hides_nothing_from_its_programs)
{
	struct perf_event_attr ebb = RAW(BIT_ULL(63) | 0x1001e, .pinned = 1, .exclusive = 1);
	const u64 hidden = BIT_ULL(63 - 54), no_history = BIT_ULL(63 - 26);
	struct event event;
	struct ppc_image image;

	for (int older = 0; older < 2; older++) {
		xpmu_caps_init(&caps, xpmu_table_by_name("power10"));
		caps.features = older ? PPC_IN_OLDER_MODE : 0;
		xpmu_schedule_init(&sched, &caps);
		ASSERT_EQ(xpmu_map(&event.mapping, &caps, &ebb, NULL, true, NULL), 0);
		ASSERT_EQ(xpmu_schedule_add(&sched, &event.mapping.constraint), XPMU_PLACED);

		ppc_build_image(&image, &caps, &sched, PPC_PMC(1));
		EXPECT_EQ(image.mmcr[PPC_MMCR0] & hidden, older ? 0 : hidden);
		EXPECT_EQ(image.mmcr[PPC_MMCRA] & no_history, older ? 0 : no_history);
	}
}

TEST(changed_mmcr1_voids_only_the_counters_that_it_feeds)
{
	struct event events[2];

	boot("power9", MODEL_POWER9);
	open_event(&events[0], RAW(0x1001e));
	open_event(&events[1], RAW(0x500fa));
	ASSERT_TRUE(schedule(events, 2, 1));
	model.mmcr1 ^= BIT_ULL(62);
	model_run(IN_USER, 5);
	EXPECT_EQ(ppc_read_counter(0), 0ULL);
	EXPECT_EQ(ppc_read_counter(4), 1 + 5 * PMC5_RATE);

	/* The core is told even if it does not read the counter. */
	ppc_pause();
	resume(0);
	EXPECT_TRUE(model.replay_asked);
	EXPECT_EQ(ppc_ack(), BIT(0));
}

TEST(state_that_deep_stop_loses_is_put_back)
{
	struct event events[2];
	u64 mmcr1;

	boot("power9", MODEL_POWER9);
	open_event(&events[0], RAW(0x1c042, USER));
	open_event(&events[1], RAW(0x500fa));
	ASSERT_TRUE(schedule(events, 2, 1));
	mmcr1 = model.mmcr1;
	model_run(IN_USER, 5);

	ppc_save();
	memset(model.pmc, 0xa5, sizeof(model.pmc));
	model.mmcr1 = (u32)mmcr1;
	model.mmcr2 = 0;
	ppc_restore();
	EXPECT_EQ(model.mmcr1, mmcr1);
	EXPECT_EQ(model.pmc[1], 0U);
	EXPECT_FALSE(model.replay_asked);

	run_in_every_state(events, 2);
	EXPECT_EQ(ticks_counted(&events[0]), 6ULL);
	EXPECT_EQ(ticks_counted(&events[1]), 1116ULL);
}

TEST(reset_leaves_no_address_behind)
{
	boot("power9", MODEL_POWER9);
	EXPECT_EQ(model.siar, 0U);
}

TEST(counter_that_stops_gives_nothing_away)
{
	struct event events[2];

	boot("power9", MODEL_POWER9);
	open_event(&events[0], RAW(0x1001e));
	open_event(&events[1], RAW(0x2001e));
	ASSERT_TRUE(schedule(events, 2, 0));
	model_run(IN_USER, 5);

	ppc_pause();
	sched.value[1] = ppc_read_counter(1);
	sched.running = PPC_PMC(1);
	resume(0);
	EXPECT_EQ(model.pmc[1], 0U);

	ppc_pause();
	sched.running = PPC_PMCS(1, 2);
	resume(0);
	model_run(IN_USER, 2);
	unschedule(events, 2);
	EXPECT_EQ(ticks_counted(&events[1]), 7ULL);
	EXPECT_EQ(model.pmc[0] | model.pmc[1], 0U);
}

TEST(throttled_pmc4_still_picks_the_l2_bank)
{
	struct event events[2];
	u64 both;

	boot("power9", MODEL_POWER9);
	open_event(&events[0], RAW(0x46082));
	open_event(&events[1], RAW(0x26082));
	ASSERT_TRUE(schedule(events, 2, 0));
	both = model.mmcr1;

	ppc_pause();
	sched.running = PPC_PMC(2);
	resume(0);
	run_in_every_state(events, 2);
	EXPECT_EQ(model.mmcr1, both);
	EXPECT_EQ(events[0].total, 0ULL);
	EXPECT_EQ(ticks_counted(&events[1]), 1111ULL);
}

TEST(throttled_event_stops_marking_instructions)
{
	struct event events[2];

	boot("power9", MODEL_POWER9);
	open_event(&events[0], RAW(0x1001e));
	open_event(&events[1], RAW(0x401e0));
	ASSERT_TRUE(schedule(events, 2, 0));
	EXPECT_TRUE(model.mmcra & 1);

	ppc_pause();
	sched.running = PPC_PMC(1);
	resume(0);
	EXPECT_FALSE(model.mmcra & 1);
}

TEST_HARNESS_MAIN
