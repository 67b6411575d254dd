// SPDX-License-Identifier: GPL-2.0
/*
 * The hardware counters of the e500 to the e6500: the backend under the core, on a register model;
 * and what it accepts and writes, beside Linux's own driver.
 */
#include "../lib/harness.h"

#include "arch-ppc/fsl/perf/counters.h"
#include "cpu.h"
#include "stock.h"

#define CYCLES		1
#define INSTRUCTIONS	2
#define LOAD_MISSES	76

#define RAW(code, ...)	(&(struct perf_event_attr){ .type = PERF_TYPE_RAW, .config = (code), \
						    __VA_ARGS__ })
#define RUN(...)	cpu_run((struct pmr_events){ __VA_ARGS__ })

static struct subject subjects[PMR_MODEL_COUNTERS + 1];
static unsigned int nr_subjects;

static struct subject *open_event(const struct perf_event_attr *attr)
{
	struct subject *subject = &subjects[nr_subjects++];
	int err = cpu_open(subject, attr);

	assert(!err);
	return subject;
}

static struct subject *start(const struct perf_event_attr *attr)
{
	struct subject *subject = open_event(attr);
	bool added = cpu_add(subject, 1);

	assert(added);
	return subject;
}

static void close_all(void)
{
	while (nr_subjects)
		cpu_close(&subjects[--nr_subjects]);
}

/* Nothing counts or interrupts, and no task can read what another has counted. */
static bool is_quiet(void)
{
	u32 counts = 0;

	for (unsigned int i = 0; i < cpu.model.nr_counters; i++)
		counts |= cpu.model.pmc[i];
	return !counts && pmr_model_is_frozen(&cpu.model) && !pmr_model_interrupts(&cpu.model);
}

FIXTURE(core) {
};

FIXTURE_VARIANT(core) {
	unsigned int version;
};

FIXTURE_VARIANT_ADD(core, e500v1) {
	0x8020
};

FIXTURE_VARIANT_ADD(core, e500v2) {
	0x8021
};

FIXTURE_VARIANT_ADD(core, e500mc) {
	0x8023
};

FIXTURE_VARIANT_ADD(core, e5500) {
	0x8024
};

FIXTURE_VARIANT_ADD(core, e6500) {
	0x8040
};

FIXTURE_SETUP(core)
{
	cpu_boot(variant->version);
}

FIXTURE_TEARDOWN(core)
{
	EXPECT_EQ(cpu.illegal, 0U);
	close_all();
}

TEST_F(core, each_counter_counts_its_own_event_until_it_leaves)
{
	unsigned int nr = cpu.model.nr_counters, last = BIT(cpu.model.event_bits) - 1;

	ASSERT_TRUE(is_quiet());
	for (unsigned int i = 0; i < nr; i++)
		start(RAW(last - i));
	EXPECT_FALSE(cpu_add(open_event(RAW(CYCLES)), 1));

	for (unsigned int left = nr; left; left--) {
		for (unsigned int i = 0; i < nr; i++)
			RUN(last - i, 100 + i);
		cpu_del(&subjects[left - 1], 1);
		EXPECT_EQ(cpu.model.pmc[left - 1], 0U);
	}
	for (unsigned int i = 0; i < nr; i++)
		EXPECT_EQ(cpu_read(&subjects[i]), (u64)(nr - i) * (100 + i));
	EXPECT_TRUE(is_quiet());
}

TEST_F(core, filters_tell_user_from_kernel)
{
	struct subject *both = start(RAW(CYCLES));
	struct subject *user = start(RAW(CYCLES, .exclude_kernel = 1));
	struct subject *kernel = start(RAW(CYCLES, .exclude_user = 1));

	RUN(CYCLES, 30, .user = true);
	RUN(CYCLES, 500);
	EXPECT_EQ(cpu_read(both), 530ULL);
	EXPECT_EQ(cpu_read(user), 30ULL);
	EXPECT_EQ(cpu_read(kernel), 500ULL);
}

/* Two plain events have taken PMC0 and PMC1, and must move. */
TEST_F(core, thresholds_apply_on_the_cores_that_have_them)
{
	u64 over_12 = LOAD_MISSES | 3ULL << 32 | 2ULL << 40;
	struct subject *cycles = start(RAW(CYCLES)), *slow, *slowest;

	if (!cpu.model.has_thresholds) {
		EXPECT_EQ(cpu_open(&subjects[1], RAW(over_12)), -EINVAL);
		EXPECT_STREQ(cpu.reason.text,
			     "config: bits 0x20300000000 are reserved on e6500-pmu");
		return;
	}

	start(RAW(INSTRUCTIONS));
	RUN(CYCLES, 7);
	slow = start(RAW(over_12));
	slowest = start(RAW(LOAD_MISSES | 63ULL << 32 | 7ULL << 40));
	RUN(CYCLES, 70);
	RUN(LOAD_MISSES, 1, .duration = 12);
	RUN(LOAD_MISSES, 10, .duration = 13);
	RUN(LOAD_MISSES, 100, .duration = 63 * 128);
	RUN(LOAD_MISSES, 1000, .duration = 63 * 128 + 1);
	EXPECT_EQ(cpu_read(cycles), 77ULL);
	EXPECT_EQ(cpu_read(slow), 1110ULL);
	EXPECT_EQ(cpu_read(slowest), 1000ULL);

	EXPECT_EQ(cpu_open(&subjects[nr_subjects], RAW(CYCLES | 1ULL << 32)), -EINVAL);
	EXPECT_STREQ(cpu.reason.text, "config: only events 0x4c to 0x51 take a threshold");
}

TEST_F(core, total_outgrows_the_counter)
{
	struct subject *cycles = start(RAW(CYCLES));

	for (int i = 0; i < 100; i++)
		RUN(CYCLES, 1000000007);
	EXPECT_EQ(cpu_read(cycles), 100000000700ULL);
	EXPECT_EQ(cpu.interrupts, 33U);
}

TEST_F(core, each_period_ends_in_one_sample)
{
	for (unsigned int i = 0; i < cpu.model.nr_counters; i++)
		start(RAW(CYCLES, .sample_period = 100 + i));

	for (unsigned int done = 1; done <= 1000; done++) {
		RUN(CYCLES, 1);
		for (unsigned int i = 0; i < nr_subjects; i++)
			ASSERT_EQ(subjects[i].samples, done / (100 + i));
	}
}

TEST_F(core, nothing_is_lost_while_the_interrupt_waits)
{
	struct subject *sampler = start(RAW(CYCLES, .sample_period = 100));
	struct subject *other = start(RAW(INSTRUCTIONS));

	pmr_model_count(&cpu.model, &(struct pmr_events){ CYCLES, 100 });
	pmr_model_count(&cpu.model, &(struct pmr_events){ INSTRUCTIONS, 40 });
	RUN(CYCLES, 250);
	EXPECT_EQ(cpu_read(other), 40ULL);
	EXPECT_EQ(cpu_read(sampler), 350ULL);
	EXPECT_EQ(sampler->sampled, 300ULL);
}

/* Otherwise a period that is shorter than the return would never let the task run. */
TEST_F(core, mark_hides_the_return_from_the_interrupt_but_no_other_work)
{
	struct subject *sampler = start(RAW(CYCLES, .sample_period = 100));

	cpu.return_cycles = 500;
	RUN(CYCLES, 100);
	RUN(CYCLES, 5);
	EXPECT_EQ(cpu_read(sampler), 105ULL);
	EXPECT_EQ(sampler->samples, 1U);

	cpu.return_cycles = 30;
	cpu.return_has_work = true;
	RUN(CYCLES, 95);
	EXPECT_EQ(cpu_read(sampler), 230ULL);
}

TEST_F(core, throttled_event_stops_and_starts_again)
{
	struct subject *sampler = start(RAW(CYCLES, .sample_period = 100));

	sampler->throttles = true;
	RUN(CYCLES, 100);
	RUN(CYCLES, 1000);
	EXPECT_TRUE(is_quiet());

	sampler->throttles = false;
	cpu_xpmu.pmu.start(&sampler->event, PERF_EF_RELOAD);
	RUN(CYCLES, 100);
	EXPECT_EQ(cpu_read(sampler), 200ULL);
	EXPECT_EQ(sampler->samples, 2U);
}

static u64 cycles_with_interrupt_enabled;

static void a_cycle_passes(void)
{
	cycles_with_interrupt_enabled += cpu.model.pmgc0 == 0x40000000;
	pmr_model_count(&cpu.model, &(struct pmr_events){ CYCLES, 1 });
}

TEST_F(core, new_event_depends_on_nothing_that_was_in_the_registers)
{
	struct subject *misses, *cycles;

	cpu_scramble();
	misses = start(RAW(LOAD_MISSES, .sample_period = 10));
	RUN(LOAD_MISSES, 25, .duration = 1);
	EXPECT_EQ(cpu_read(misses), 25ULL);
	EXPECT_EQ(misses->sampled, 20ULL);
	cpu_del(misses, 1);

	/* The counters are left unfrozen, but the event begins only at the driver's resume. */
	cpu_scramble();
	cpu.model.pmgc0 = 0;
	cpu.meanwhile = a_cycle_passes;
	cycles = start(RAW(CYCLES));
	cpu.meanwhile = NULL;
	EXPECT_GT(cycles_with_interrupt_enabled, 0ULL);
	EXPECT_EQ(cpu_read(cycles), cycles_with_interrupt_enabled);
}

TEST_F(core, stray_interrupt_ends)
{
	cpu_scramble();
	cpu_take_interrupts();
	EXPECT_EQ(cpu.interrupts, 1U);
}

TEST_F(core, loss_of_power_shortens_a_count_and_never_lengthens_it)
{
	struct subject *cycles = start(RAW(CYCLES));

	RUN(CYCLES, 100);
	EXPECT_EQ(cpu_read(cycles), 100ULL);
	RUN(CYCLES, 20);
	pmr_model_init(&cpu.model, variant->version);
	EXPECT_EQ(cpu_read(cycles), 100ULL);
	RUN(CYCLES, 3);
	EXPECT_EQ(cpu_read(cycles), 103ULL);
}

TEST_F(core, event_goes_on_after_its_cpu_has_been_offline)
{
	struct subject *sampler = start(RAW(CYCLES, .sample_period = 100));

	RUN(CYCLES, 60);
	cpu_del(sampler, 1);
	cpu_scramble();
	cpu_come_online();
	EXPECT_TRUE(is_quiet());

	ASSERT_TRUE(cpu_add(sampler, 1));
	RUN(CYCLES, 39);
	EXPECT_EQ(sampler->samples, 0U);
	RUN(CYCLES, 1);
	EXPECT_EQ(sampler->samples, 1U);
	EXPECT_EQ(cpu.interrupts, 1U);
}

static unsigned int steps_to_overflow;
static bool overflow_was_counted;

static void overflow_when_due(void)
{
	if (--steps_to_overflow)
		return;

	cpu.meanwhile = NULL;
	overflow_was_counted = !pmr_model_is_frozen(&cpu.model);
	a_cycle_passes();
}

/* Returns false if the operations ended before that step. */
static bool overflow_at_step(unsigned int step, struct subject *sampler)
{
	struct subject *other = open_event(RAW(INSTRUCTIONS));
	bool reached;

	steps_to_overflow = step;
	cpu.meanwhile = overflow_when_due;
	cpu_read(sampler);
	cpu_add(other, 1);
	cpu_read(other);
	cpu_del(other, 1);
	reached = !cpu.meanwhile;
	cpu.meanwhile = NULL;
	return reached;
}

TEST_F(core, overflow_at_any_step_gives_one_sample)
{
	unsigned int put_off = 0, counted = 0;

	for (int is_64_bit = 0; is_64_bit < 2; is_64_bit++) {
		for (unsigned int step = 1;; step++) {
			struct subject *sampler;

			close_all();
			cpu_boot(variant->version);
			cpu.is_64_bit = is_64_bit;
			sampler = start(RAW(CYCLES, .sample_period = 100));
			RUN(CYCLES, 99);
			if (!overflow_at_step(step, sampler))
				break;

			/* An NMI that was put off must not wait for interrupts to be enabled. */
			ASSERT_EQ(sampler->samples, is_64_bit && overflow_was_counted ? 1U : 0U);
			cpu_take_interrupts();
			ASSERT_EQ(sampler->samples, overflow_was_counted ? 1U : 0U);
			RUN(CYCLES, 101 - overflow_was_counted);
			ASSERT_EQ(cpu_read(sampler), 200ULL);
			ASSERT_EQ(sampler->sampled, 200ULL);
			put_off += cpu.put_off;
			counted += overflow_was_counted;
		}
	}
	TH_LOG("%u overflows, %u of them put off", counted, put_off);
	EXPECT_GT(put_off, 5U);
	EXPECT_GT(counted, 2 * put_off);
}

TEST(only_counters_that_exist_are_found)
{
	cpu_boot(0x8023);
	cpu_scramble();
	EXPECT_EQ(fsl_find_counters(0x3f), 0xfUL);
	EXPECT_TRUE(is_quiet());

	cpu.model.nr_counters = 0;
	EXPECT_EQ(fsl_find_counters(0xf), 0UL);
}

/* Both control registers of the one counter that is enabled to overflow, which both drivers do */
static u64 controls_in(const struct pmr_model *model)
{
	u64 controls = 0;

	for (unsigned int i = 0; i < model->nr_counters; i++) {
		if (model->pmlca[i] & 0x04000000) {
			assert(!controls);
			controls = (u64)model->pmlcb[i] << 32 | model->pmlca[i];
		}
	}
	assert(controls);
	return controls;
}

/* These two return the control registers that the driver writes, or 0 if it refuses the event. */
static u64 stocks_encoding(const struct perf_event_attr *attr)
{
	struct pmr_model registers;

	return stock_encode(attr, &registers) ? 0 : controls_in(&registers);
}

static u64 our_encoding(const struct perf_event_attr *attr)
{
	struct subject subject;
	u64 controls;

	if (cpu_open(&subject, attr))
		return 0;

	cpu_add(&subject, 1);
	controls = controls_in(&cpu.model);
	cpu_del(&subject, 1);
	cpu_close(&subject);
	return controls;
}

TEST_F(core, raw_codes_are_encoded_as_by_stock)
{
	unsigned int opened = 0;

	ASSERT_STREQ(stock_probe(variant->version) ?: "none", cpu_xpmu.caps.table->pmu_name);
	for (u64 event = 0; event < 512; event++) {
		/* The last round adds no bit. */
		for (unsigned int bit = 9; bit <= 64; bit++) {
			const struct perf_event_attr *attr = RAW(event | 2ULL << (bit - 1));
			u64 stocks = stocks_encoding(attr);

			ASSERT_EQ(our_encoding(attr), stocks)
				TH_LOG("code 0x%llx", attr->config);
			opened += stocks && bit == 64;
		}
	}
	EXPECT_EQ(opened, 1U << cpu.model.event_bits);
}

TEST_F(core, generic_events_are_encoded_as_by_stock)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE };
	unsigned int opened = 0;

	ASSERT_TRUE(stock_probe(variant->version));
	for (attr.config = 0; attr.config <= PERF_COUNT_HW_MAX; attr.config++) {
		EXPECT_EQ(our_encoding(&attr), stocks_encoding(&attr));
		opened += !!stocks_encoding(&attr);
	}

	attr.type = PERF_TYPE_HW_CACHE;
	for (unsigned int i = 0; i < 8 * 4 * 3; i++) {
		attr.config = i % 8 | i / 8 % 4 << 8 | i / 32 << 16;
		EXPECT_EQ(our_encoding(&attr), stocks_encoding(&attr))
			TH_LOG("cache event 0x%llx", attr.config);
		opened += !!stocks_encoding(&attr);
	}
	EXPECT_GE(opened, 16U);
}

TEST_F(core, filters_are_encoded_as_by_stock_wherever_it_counts_what_was_asked)
{
	ASSERT_TRUE(stock_probe(variant->version));
	for (unsigned int bits = 0; bits < 64; bits++) {
		struct perf_event_attr attr = {
			.exclude_user = bits, .exclude_kernel = bits >> 1, .exclude_hv = bits >> 2,
			.exclude_guest = bits >> 3, .exclude_host = bits >> 4,
			.precise_ip = bits >> 5,
		};
		u64 stocks = stocks_encoding(&attr);

		/* Stock would count nothing for the first, and the host for the second. */
		ASSERT_NE(stocks, 0ULL);
		if ((attr.exclude_user && attr.exclude_kernel) || attr.exclude_host)
			stocks = 0;
		EXPECT_EQ(our_encoding(&attr), stocks);

		/* A task is never the idle task, yet stock refuses this. */
		attr.exclude_idle = 1;
		EXPECT_EQ(stocks_encoding(&attr), 0ULL);
		EXPECT_EQ(our_encoding(&attr), stocks);
	}
}

/* Each group of up to one event too many, from a plain event and each candidate for a threshold */
TEST_F(core, groups_fit_where_stock_opens_them)
{
	struct perf_event_attr attrs[PMR_MODEL_COUNTERS + 1];

	ASSERT_TRUE(stock_probe(variant->version));
	for (unsigned int event = 75; event <= 82; event++) {
		for (unsigned int group = 2; group < 4U << cpu.model.nr_counters; group++) {
			unsigned int nr = __fls(group);
			bool fits;

			for (unsigned int i = 0; i < nr; i++) {
				attrs[i] = *RAW(group & BIT(i) ? event : CYCLES);
				open_event(&attrs[i]);
			}
			fits = cpu_add(subjects, nr);
			ASSERT_EQ(fits, !stock_open_group(attrs, nr));
			cpu_del(subjects, fits ? nr : 0);
			close_all();
		}
	}
}

TEST(there_is_a_table_for_each_core_that_stock_binds_and_no_other)
{
	unsigned int bound = 0;

	for (unsigned int version = 0x8000; version < 0x8100; version++) {
		bool has_table = xpmu_table_by_id("fsl", version << 16, 0);

		EXPECT_EQ(has_table, stock_binds(version));
		bound += has_table;
	}
	EXPECT_EQ(bound, 5U);
}

TEST_HARNESS_MAIN
