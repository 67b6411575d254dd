// SPDX-License-Identifier: GPL-2.0
/*
 * The counter state machine, driven at random by a stand-in for perf. A ledger
 * of the events injected says what each total and each sample's period must be.
 */
#include "../lib/harness.h"

#include "../lib/puzzle.h"
#include "machine.h"

#define SUBJECTS	7
#define KINDS		3
#define SEEDS		1000
#define OPERATIONS	1000

/**
 * struct subject - an event, and its page of the ledger
 * @event: as perf has it
 * @kind: what it counts
 * @placed: perf has added it
 * @started: and it should be counting
 * @busy: perf is starting or stopping it, so no handler would
 * @in_handler: its overflow handler is running
 * @injected: its total
 * @unsampled: the part of that which no sample has stood for yet
 * @period: the one in force; 0 if it is drawn at the next start
 * @offers: how often the core has found a sample due
 * @page_counter: what its user page says
 * @page_offset: likewise
 */
struct subject {
	struct perf_event event;
	u64 kind;
	bool placed;
	bool started;
	bool busy;
	bool in_handler;
	u64 injected;
	u64 unsampled;
	u64 period;
	unsigned int offers;
	int page_counter;
	u64 page_offset;
};

static struct subject subjects[SUBJECTS];
static struct pmu *const pmu = &machine_xpmu.pmu;
static unsigned long samples, late_samples, moves, zeroings;

#define for_each_subject() \
	for (struct subject *subject = subjects; subject < subjects + SUBJECTS; subject++)

static struct subject *subject_of(struct perf_event *event)
{
	return container_of(event, struct subject, event);
}

static struct subject *any_subject(void)
{
	return &subjects[random_below(SUBJECTS)];
}

/* From 1 to @most, each order of magnitude as likely as the next */
static u64 any_amount(u64 most)
{
	u64 bits = (u64)random_below(UINT_MAX) << 32 | random_below(UINT_MAX);

	return 1 + bits % ((most >> random_below(64 - __builtin_clzll(most))) ?: 1);
}

static u64 any_period(void)
{
	return machine_xpmu.caps.min_period - 1 + any_amount(64 * machine_burst());
}

static void inject(u64 kind, u64 amount)
{
	for_each_subject() {
		if (subject->started && subject->kind == kind) {
			subject->injected += amount;
			subject->unsampled += amount;
		}
	}
	machine_count(kind, amount);
}

static void inject_a_few(void)
{
	inject(random_below(KINDS), any_amount(64));
}

static void note_start(struct subject *subject)
{
	subject->started = true;
	subject->period = subject->period ?: subject->event.hw.sample_period;
}

static void start(struct subject *subject)
{
	if (!subject->placed || subject->started)
		return;

	note_start(subject);
	subject->busy = true;
	pmu->start(&subject->event, PERF_EF_RELOAD);
	subject->busy = false;
}

static void stop(struct subject *subject)
{
	if (!subject->placed)
		return;

	subject->busy = true;
	pmu->stop(&subject->event, PERF_EF_UPDATE);
	subject->busy = false;
	subject->started = false;
	HOLDS((u64)subject->event.count == subject->injected);
}

static void read_total(struct subject *subject)
{
	u64 before = subject->injected;

	if (subject->placed)
		pmu->read(&subject->event);
	HOLDS((u64)subject->event.count >= before);
	HOLDS((u64)subject->event.count <= subject->injected);
}

/* perf forfeits the part of a period that has passed, but a sample that is due stays due. */
static void restart_with_period(struct subject *subject, u64 period)
{
	pmu->pmu_disable(pmu);
	stop(subject);
	subject->event.hw.sample_period = period;
	subject->event.hw.period_left = 0;
	subject->period = subject->unsampled >= subject->period ? subject->period : 0;
	subject->unsampled = subject->period;
	start(subject);
	pmu->pmu_enable(pmu);
}

static void change_period(struct subject *subject)
{
	if (is_sampling_event(&subject->event) && !subject->in_handler)
		restart_with_period(subject, any_period());
}

/* Frequency mode, which cuts the current period short only if that is far too long */
static void adjust_period(struct subject *subject)
{
	struct hw_perf_event *hw = &subject->event.hw;

	hw->sample_period = any_period();
	if ((u64)hw->period_left > 8 * hw->sample_period)
		restart_with_period(subject, hw->sample_period);
}

static void schedule_out(struct subject *subject)
{
	if (!subject->placed)
		return;

	pmu->pmu_disable(pmu);
	pmu->del(&subject->event, 0);
	subject->placed = false;
	subject->started = false;
	pmu->pmu_enable(pmu);
	HOLDS((u64)subject->event.count == subject->injected && subject->event.hw.idx < 0);
}

static bool add(struct subject *subject, bool started)
{
	pmu->pmu_disable(pmu);
	subject->placed = !pmu->add(&subject->event, started ? PERF_EF_START : 0);
	pmu->pmu_enable(pmu);
	return subject->placed;
}

/* Whether the core has started an event whose group then failed is up to the core. */
static void learn_period(struct subject *subject)
{
	if (!subject->period && subject->event.hw.period_left)
		subject->period = subject->event.hw.sample_period;
}

static void schedule_in_group(struct subject *leader)
{
	struct subject *member[] = { leader, any_subject(), any_subject() }, *group[3];
	unsigned int nr = 0, wanted = 1 + random_below(3);
	bool fits = true, started = random_below(8);
	int before[SUBJECTS];

	pmu->pmu_disable(pmu);
	for_each_subject()
		before[subject - subjects] = subject->event.hw.idx;

	pmu->start_txn(pmu, PERF_PMU_TXN_ADD);
	for (unsigned int i = 0; fits && i < wanted; i++) {
		if (!member[i]->placed) {
			group[nr++] = member[i];
			fits = add(member[i], started);
		}
	}
	fits = fits && !pmu->commit_txn(pmu);

	while (nr--) {
		if (fits && started)
			note_start(group[nr]);
		if (!fits)
			schedule_out(group[nr]);
		learn_period(group[nr]);
	}
	if (!fits)
		pmu->cancel_txn(pmu);

	for_each_subject() {
		int was = before[subject - subjects];

		HOLDS(fits || subject->event.hw.idx == was);
		moves += was >= 0 && subject->event.hw.idx != was;
	}
	pmu->pmu_enable(pmu);
}

/* What perf may do in an overflow handler, and anywhere else */
static void operate_on_one(void)
{
	static void (*const operations[])(struct subject *) = {
		start, start, stop, read_total, change_period,
	};
	struct subject *subject = any_subject();

	if (!subject->busy)
		operations[random_below(ARRAY_SIZE(operations))](subject);
}

static void operate(void)
{
	unsigned int choice = random_below(8);

	if (choice < 2)
		schedule_in_group(any_subject());
	else if (choice < 3)
		schedule_out(any_subject());
	else
		operate_on_one();
}

/* Take from the ledger all the periods that have ended. */
static u64 end_periods(struct subject *subject)
{
	u64 ended = subject->period, next = subject->event.hw.sample_period;

	HOLDS(subject->started && subject->unsampled >= ended);
	ended += (subject->unsampled - ended) / next * next;
	late_samples += ended > subject->period;
	subject->unsampled -= ended;
	subject->period = next;
	subject->offers++;
	return ended;
}

static int perhaps_throttle(struct subject *subject)
{
	if (random_below(16))
		return 0;

	subject->started = false;
	return 1;
}

int perf_event_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct subject *subject = subject_of(event);

	HOLDS(data->period == end_periods(subject));
	HOLDS((u64)event->count == subject->injected);
	samples++;

	subject->in_handler = true;
	if (!random_below(8))
		adjust_period(subject);
	if (!random_below(4))
		operate_on_one();
	subject->in_handler = false;
	return perhaps_throttle(subject);
}

int perf_event_account_interrupt(struct perf_event *event)
{
	end_periods(subject_of(event));
	return perhaps_throttle(subject_of(event));
}

void perf_log_lost_samples(struct perf_event *event, u64 lost)
{
	HOLDS(lost == 1);
}

void perf_event_update_userpage(struct perf_event *event)
{
	subject_of(event)->page_counter = event->hw.idx;
	subject_of(event)->page_offset = (u64)event->count - event->hw.prev_count;
}

static enum xpmu_sample filter(struct perf_event *event, struct perf_sample_data *data,
			       struct pt_regs **regs)
{
	static const enum xpmu_sample odd_ones[] = { XPMU_SAMPLE_DROP, XPMU_SAMPLE_RETRY };

	subject_of(event)->offers++;
	return random_below(4) ? XPMU_SAMPLE_TAKE : odd_ones[random_below(2)];
}

void machine_foreign_nmi(void)
{
	struct subject *subject = any_subject();

	if (subject->placed)
		pmu->read(&subject->event);
}

static void check_user_pages(void)
{
	for_each_subject() {
		if (!subject->event.rb)
			continue;

		HOLDS(subject->page_counter == subject->event.hw.idx);
		if (subject->started)
			HOLDS(!((subject->page_offset + machine_counter(subject->page_counter) -
				 subject->injected) & machine_xpmu.caps.range.mask));
	}
}

static void work(u64 kind, u64 amount)
{
	inject(kind, amount);
	machine_take_interrupts(!random_below(4));
}

/* No sample may wait for more events than the minimum period, once interrupts have been taken. */
static void finish_a_period(struct subject *subject)
{
	u64 period = subject->period, left = 1;
	unsigned int offers = subject->offers;

	if (!subject->started || !period)
		return;

	machine_take_interrupts(true);
	if (subject->unsampled < period)
		left = period - subject->unsampled;
	left += machine_xpmu.caps.min_period - 1;

	/* Another's handler may meddle with it. */
	for (u64 start_at = subject->unsampled, done = 0; left;) {
		u64 amount = least_of(left, machine_burst());

		inject(subject->kind, amount);
		machine_take_interrupts(true);
		left -= amount;
		done += amount;
		if (!subject->started || subject->period != period ||
		    subject->unsampled != start_at + done)
			return;
	}
	HOLDS(subject->offers != offers);
}

/* No event falls between the look before and the look after, so none is lost either. */
static void zero_its_counter(struct subject *subject)
{
	bool flags_are_sure = !machine_xpmu.ops->lacks_flags &&
			      !machine_xpmu.caps.table->loses_overflows;

	machine_take_interrupts(true);
	read_total(subject);
	if (!subject->started || (is_sampling_event(&subject->event) && !flags_are_sure))
		return;

	machine_zero(subject->event.hw.idx);
	zeroings++;
	if (random_below(2))
		read_total(subject);
	else
		stop(subject);
}

static void notify(unsigned long change)
{
	machine_xpmu.power.notifier_call(&machine_xpmu.power, change, NULL);
}

static void take_a_turn(void)
{
	unsigned int choice = random_below(34);

	if (choice < 14) {
		work(random_below(KINDS), random_below(4) ? any_amount(machine_burst()) :
							    machine_burst());
	} else if (choice < 16) {
		machine_meanwhile(inject_a_few);
		read_total(any_subject());
		machine_meanwhile(NULL);
	} else if (choice < 18) {
		finish_a_period(any_subject());
	} else if (choice < 21) {
		pmu->pmu_disable(pmu);
		for (unsigned int i = random_below(8); i--;)
			operate();
		pmu->pmu_enable(pmu);
	} else if (choice < 22) {
		notify(CPU_PM_ENTER);
		machine_lose_power();
		operate();
		notify(CPU_PM_EXIT);
	} else if (choice < 23) {
		machine_meddle();
	} else if (choice < 24) {
		zero_its_counter(any_subject());
	} else {
		operate();
	}
	check_user_pages();
}

static void add_option(const struct hardware *hardware, struct xpmu_event *xevent, u64 kind)
{
	static struct xpmu_range wide;
	struct xpmu_option *option = &xevent->options[xevent->constraint.nr_options];

	option->config = kind;
	option->range = &machine_xpmu.caps.range;
	if (hardware->has_modes && random_below(2)) {
		option->config |= MACHINE_WIDE;
		xpmu_range_init(&wide, 64, 64);
		option->range = &wide;
	}
	if (hardware->has_modes && !random_below(4)) {
		option->config |= MACHINE_PAIR;
		option->is_pair = true;
	}

	option->counters = 1 + random_below(BIT(MACHINE_COUNTERS - option->is_pair) - 1);
	option->counters <<= hardware->first_counter;
	xpmu_constraint_extend(&xevent->constraint);
}

static void open_subject(const struct hardware *hardware, struct subject *subject)
{
	struct xpmu_event *xevent = calloc(1, sizeof(*xevent) + 2 * sizeof(struct xpmu_option));
	struct perf_event *event = &subject->event;

	*subject = (struct subject){ .kind = random_below(KINDS), .page_counter = -1 };
	*event = (struct perf_event){
		.attr.sample_period = random_below(2) ? any_period() : 0,
		.pmu = pmu,
		.group_leader = event,
		.pmu_private = xevent,
		.rb = random_below(3) ? NULL : subject,
		.hw = { .idx = -1, .state = PERF_HES_STOPPED | PERF_HES_UPTODATE },
	};
	event->hw.sample_period = event->attr.sample_period;

	HOLDS(xevent);
	xevent->event = event;
	xevent->is_counting = !is_sampling_event(event);
	xevent->constraint.options = xevent->options;
	xevent->constraint.min_period = machine_xpmu.caps.min_period;
	add_option(hardware, xevent, subject->kind);
	/* The event then changes its width as it is moved. */
	if (hardware->has_modes)
		add_option(hardware, xevent, subject->kind);
}

static void run(const struct hardware *hardware, u64 seed)
{
	machine_boot(hardware, seed, filter);
	for_each_subject()
		open_subject(hardware, subject);

	for (int i = 0; i < OPERATIONS; i++)
		take_a_turn();

	for_each_subject()
		schedule_out(subject);
	for_each_subject()
		free(subject->event.pmu_private);
}

FIXTURE(totals_and_periods) {};

FIXTURE_VARIANT(totals_and_periods)
{
	struct hardware hardware;
};

FIXTURE_VARIANT_ADD(totals_and_periods, late_interrupts) {
	{ 32, 32 },
};

FIXTURE_VARIANT_ADD(totals_and_periods, lost_interrupts) {
	{ 32, 32, .loses = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, no_interrupt) {
	{ 32, 32, .unwired = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, nmi) {
	{ 48, 48, .nmi = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, nmi_without_flags) {
	{ 48, 48, .nmi = true, .flagless = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, nmi_with_a_minimum_period) {
	{ 40, 40, .min_period = 32, .nmi = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, nmi_that_freezes) {
	{ 32, 31, .nmi = true, .freezes = true, .rests = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, nmi_that_gets_lost) {
	{ 32, 31, .nmi = true, .freezes = true, .loses = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, two_widths_and_pairs_on_the_last_counters) {
	{ 32, 32, .nmi = true, .first_counter = XPMU_MAX_COUNTERS - 4, .has_modes = true },
};

FIXTURE_VARIANT_ADD(totals_and_periods, two_widths_and_pairs_with_no_interrupt) {
	{ 32, 32, .unwired = true, .first_counter = 30, .has_modes = true },
};

FIXTURE_SETUP(totals_and_periods)
{
}

FIXTURE_TEARDOWN(totals_and_periods)
{
}

TEST_F(totals_and_periods, match_the_ledger)
{
	for (u64 seed = 1; seed <= SEEDS; seed++)
		run(&variant->hardware, seed);

	TH_LOG("%lu samples, %lu of several periods; %lu moves; %lu NMIs inside the core", samples,
	       late_samples, moves, machine_reentries);
	EXPECT_GT(samples, 1000UL);
	EXPECT_GT(late_samples, 100UL);
	EXPECT_GT(moves, 100UL);
	EXPECT_GT(zeroings, 1000UL);
	EXPECT_EQ(machine_reentries > 1000, variant->hardware.nmi);
}

static struct task_struct *switched[2];
static void *stored;

static void note_switch(const struct xpmu_schedule *sched, struct task_struct *task, void *storage,
			bool sched_in)
{
	switched[sched_in] = task;
	stored = storage;
}

TEST(backend_learns_which_task_goes_and_which_comes)
{
	static const struct xpmu_ops ops = { .switch_task = note_switch };
	static struct xpmu_cpu cpu = { .ops = &ops };
	static struct xpmu xpmu = { .ops = &ops, .cpu = &cpu };
	struct perf_event_pmu_context context = { .pmu = &xpmu.pmu, .task_ctx_data = &context };
	struct task_struct old, new;

	xpmu_sched_setup(&xpmu.pmu);
	xpmu.pmu.sched_task(&context, &old, false);
	xpmu.pmu.sched_task(&context, &new, true);
	EXPECT_TRUE(switched[false] == &old);
	EXPECT_TRUE(switched[true] == &new);
	EXPECT_TRUE(stored == &context);
}

TEST_HARNESS_MAIN
