// SPDX-License-Identifier: GPL-2.0
/* AMD's Instruction-Based Sampling, on a CPU where an instruction is a cycle, a fetch and an op. */
#include <fcntl.h>

#include "lib/test.h"
#include "lib/amd-ibs.h"
#include "lib/amd-nmi.h"

#define PERIOD		100000ULL
#define SHORT_PERIOD	(4001ULL * kernel_cost)
#define PAGE		4096L
#define AREA		(4096 * PAGE)

/* In the control registers */
#define OP_LIMIT(control) (((control) & 0xffff) << 4)
#define L3_MISSES	0x10000ULL
#define OP_VALID	0x40000ULL
#define COUNT_OPS	0x80000ULL
#define FETCH_VALID	0x2000000000000ULL
#define RANDOMLY	0x200000000000000ULL

/* Two of an op's registers, by their place in the raw data, and a bit of the second */
#define OP_DATA		2
#define OP_DATA3	4
#define MISSED_L1	0x80ULL

/* In CPUID */
#define HAS_BRANCH_TARGET	0x20U
#define HAS_LONG_COUNT		0x40U
#define HAS_FETCH_EXTENDED	0x200U
#define HAS_OP_DATA4		0x400U
#define HAS_ZEN4		0x800U

/* IBS also counts the kernel, and so the handler of its own interrupt. */
static bool is_about(uint64_t value, uint64_t expected)
{
	double margin = (double)expected * (0.05 + 4 * kernels_extra_share()) + 1;

	if (distance_between((int64_t)value, (int64_t)expected) <= (int64_t)margin)
		return true;
	fprintf(stderr, "# %lu is not about %lu\n", value, expected);
	return false;
}

#define EXPECT_ABOUT(value, expected)	EXPECT_TRUE(is_about(value, expected))

static struct ibs_tally sample_spin(const struct perf_event_attr *attr, uint64_t instructions)
{
	struct sampler sampler = ibs_open(attr);
	struct ibs_tally tally;

	spin_counted(sampler.fd, instructions);
	tally = ibs_tally(&sampler);
	sampler_close(&sampler);
	return tally;
}

TEST(op_samples_come_once_a_period)
{
	for (uint64_t code = 0; code <= COUNT_OPS; code += COUNT_OPS) {
		struct sampler sampler = ibs_open(IBS_OP(code, .sample_period = PERIOD));
		struct ibs_tally tally;

		spin_counted(sampler.fd, 100 * PERIOD);
		tally = ibs_tally(&sampler);
		EXPECT_ABOUT(tally.in_spin, 100);
		EXPECT_EQ(tally.exact, tally.samples);
		EXPECT_EQ(tally.period_sum, tally.samples * PERIOD);
		EXPECT_NEAR(event_count(sampler.fd), tally.period_sum + PERIOD / 2, PERIOD / 2);
		sampler_close(&sampler);
	}
}

TEST(fetch_samples_come_once_a_period)
{
	for (uint64_t code = 0; code <= RANDOMLY; code += RANDOMLY) {
		struct sampler sampler = ibs_open(IBS_FETCH(code, .sample_period = PERIOD / 2));
		struct ibs_tally tally;

		spin_counted(sampler.fd, 100 * PERIOD);
		tally = ibs_tally(&sampler);
		EXPECT_ABOUT(tally.in_spin, 200);
		EXPECT_NEAR(event_count(sampler.fd), tally.period_sum + PERIOD / 4, PERIOD / 4);
		sampler_close(&sampler);
	}
}

/* The hardware counts up to 2^27 cycles, and 2^20 fetches. */
TEST(period_can_be_longer_than_the_hardwares)
{
	struct sampler op = ibs_open(IBS_OP(0, .sample_period = 140 * MILLION));
	struct sampler fetch = ibs_open(IBS_FETCH(0, .sample_period = 1600000));

	spin_counted(op.fd, 138 * MILLION);
	EXPECT_EQ(ibs_tally(&op).samples, 0);
	spin_counted(op.fd, 10 * MILLION);
	EXPECT_EQ(ibs_tally(&op).samples, 1);

	spin_counted(fetch.fd, 10 * MILLION);
	EXPECT_GT(event_count(fetch.fd), 1600000ULL);
	EXPECT_EQ(ibs_tally(&fetch).samples, (int)(event_count(fetch.fd) / 1600000));
}

TEST(code_can_give_the_period)
{
	EXPECT_ABOUT(sample_spin(IBS_OP(PERIOD / 16), 50 * PERIOD).in_spin, 50);
	if (ibs_cpuid() & HAS_LONG_COUNT) {
		const uint64_t period = 1 << 21;
		struct sampler sampler = ibs_open(IBS_OP(period));

		spin_counted(sampler.fd, 5 * MILLION);
		EXPECT_GT(event_count(sampler.fd), 2 * period);
		EXPECT_EQ(ibs_tally(&sampler).period_sum,
			  event_count(sampler.fd) / period * period);
		return;
	}
	EXPECT_EQ(event_open(IBS_OP(1 << 21), NO_GROUP), -EINVAL);
}

TEST(period_can_be_changed)
{
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = 100 * PERIOD));
	uint64_t period = PERIOD;

	event_enable(sampler.fd);
	MUST(!ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
	spin(50 * PERIOD);
	event_disable(sampler.fd);
	EXPECT_ABOUT(ibs_tally(&sampler).in_spin, 50);
}

TEST(frequency_is_kept)
{
	struct sampler sampler = ibs_open(IBS_OP(0, .freq = 1, .sample_freq = 2000));

	event_enable(sampler.fd);
	spin_ms(150);
	ibs_tally(&sampler);
	spin_ms(100);
	event_disable(sampler.fd);
	EXPECT_NEAR(ibs_tally(&sampler).samples, 200, 40);
}

static void limit_sample_rate(const char *rate)
{
	file_write("/proc/sys/kernel/perf_cpu_time_max_percent", "25");
	file_write("/proc/sys/kernel/perf_event_max_sample_rate", rate);
	file_write("/proc/sys/kernel/perf_cpu_time_max_percent", "0");
}

TEST(throttled_event_goes_on)
{
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = PERIOD));

	limit_sample_rate("1000");
	event_enable(sampler.fd);
	spin_ms(50);
	event_disable(sampler.fd);
	limit_sample_rate("100000");

	EXPECT_GE(sampler_records(&sampler, PERF_RECORD_UNTHROTTLE), 4);
	EXPECT_NEAR(ibs_tally(&sampler).samples, 55, 15);
}

/* Each record is then of the handler of the one before. */
TEST(shortest_period_is_throttled)
{
	const struct perf_event_attr *attrs[] = {
		IBS_OP(0, .sample_period = 1), IBS_FETCH(0, .sample_period = 1),
	};
	long unclaimed = unclaimed_nmis();

	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++) {
		struct sampler sampler = ibs_open(attrs[i]);

		limit_sample_rate("10000");
		event_enable(sampler.fd);
		spin_ms(30);
		event_disable(sampler.fd);
		limit_sample_rate("100000");

		EXPECT_GE(sampler_records(&sampler, PERF_RECORD_UNTHROTTLE), 2);
		EXPECT_GE(ibs_tally(&sampler).samples, 200);
		sampler_close(&sampler);
	}
	EXPECT_EQ(unclaimed_nmis(), unclaimed);
}

/* The hardware's shortest for ops is 144, although the register holds any multiple of 16. */
TEST(op_unit_is_never_armed_for_less_than_its_minimum)
{
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = 32));
	uint64_t shortest = UINT64_MAX;
	struct ibs_sample sample;

	limit_sample_rate("10000");
	spin_counted(sampler.fd, MILLION);
	limit_sample_rate("100000");

	while (ibs_next(&sampler, &sample))
		if (OP_LIMIT(sample.msr[0]) < shortest)
			shortest = OP_LIMIT(sample.msr[0]);
	EXPECT_EQ(shortest, 144ULL);
}

/* The records fall at all points of the driver's work on these calls. */
TEST(records_amid_reads_stops_and_switches_do_no_harm)
{
	uint64_t period = 6007ULL * kernel_cost, last = 0;
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = period));
	struct partner partner = partner_start(NULL);
	long unclaimed = unclaimed_nmis();

	for (int i = 0; i < 600; i++) {
		uint64_t count;

		event_enable(sampler.fd);
		spin(2 + 2ULL * (i * 37 % 3001));
		count = event_count(sampler.fd);
		ASSERT_GE(count, last);
		last = count;
		if (i % 3 == 1)
			partner_ping(&partner);
		if (i % 3 == 2)
			event_disable(sampler.fd);
	}
	partner_stop(&partner);

	EXPECT_EQ(unclaimed_nmis(), unclaimed);
	EXPECT_GT(last, 200 * period / kernel_cost);
	EXPECT_ABOUT(ibs_tally(&sampler).period_sum, event_count(sampler.fd));
}

TEST(count_moves_between_samples)
{
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = 100 * MILLION));

	event_enable(sampler.fd);
	spin(2 * MILLION);
	EXPECT_ABOUT(event_count(sampler.fd), 2 * MILLION);
}

TEST(precise_cycles_and_ops_are_ibs_ops)
{
	for (int level = 1; level <= 2; level++) {
		const struct perf_event_attr *attrs[] = {
			CYCLES(.sample_period = PERIOD, .precise_ip = level),
			RAW(0x76, .sample_period = PERIOD, .precise_ip = level),
			RAW(0xc1, .sample_period = PERIOD, .precise_ip = level),
		};

		for (size_t i = 0; i < ARRAY_SIZE(attrs); i++) {
			struct sampler sampler = ibs_open(attrs[i]);
			struct ibs_sample sample;

			spin_counted(sampler.fd, 3 * PERIOD);
			ASSERT_TRUE(ibs_next(&sampler, &sample));
			EXPECT_TRUE(sample.misc & PERF_RECORD_MISC_EXACT_IP);
			EXPECT_EQ(!(sample.msr[0] & COUNT_OPS), attrs[i]->config != 0xc1);
			sampler_close(&sampler);
		}
	}

	EXPECT_EQ(event_open(CYCLES(.sample_period = PERIOD, .precise_ip = 3), NO_GROUP),
		  -EOPNOTSUPP);
	EXPECT_LT(event_open(INSTRUCTIONS(.sample_period = PERIOD, .precise_ip = 1), NO_GROUP), 0);
}

TEST(what_ibs_cannot_do_is_refused)
{
	const struct perf_event_attr *invalid[] = {
		IBS_OP(0),
		IBS_FETCH(0),
		IBS_OP(0x1000, .sample_period = PERIOD),
		IBS_OP(OP_VALID, .sample_period = PERIOD),
		IBS_OP(RANDOMLY, .sample_period = PERIOD),
		IBS_FETCH(COUNT_OPS, .sample_period = PERIOD),
		IBS_FETCH(1 << 20),
		IBS_OP(0, .sample_period = PERIOD, .exclude_kernel = 1),
		IBS_OP(0, .sample_period = PERIOD, .exclude_user = 1),
		IBS_OP(0, .sample_period = PERIOD, .exclude_guest = 1),
		CYCLES(.sample_period = PERIOD, .precise_ip = 1, USER),
	};
	int leader = event_open(IBS_OP(0, .sample_period = PERIOD, OFF), NO_GROUP);

	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++) {
		EXPECT_EQ(event_open(invalid[i], NO_GROUP), -EINVAL)
			TH_LOG("attribute %zu", i);
	}

	EXPECT_EQ(event_open(IBS_OP(0, .sample_period = PERIOD, .branch_sample_type = FILTER(ANY),
				    .sample_type = PERF_SAMPLE_BRANCH_STACK), NO_GROUP),
		  -EOPNOTSUPP);
	ASSERT_GE(leader, 0);
	EXPECT_EQ(event_open(IBS_OP(0, .sample_period = PERIOD), leader), -EINVAL);
	EXPECT_EQ(event_open(INSTRUCTIONS(), leader), -EINVAL);
}

TEST(raw_data_is_the_record)
{
	struct sampler op = ibs_open(IBS_OP(0, .sample_period = PERIOD));
	struct sampler fetch = ibs_open(IBS_FETCH(0, .sample_period = PERIOD / 10));
	uint32_t cpuid = ibs_cpuid();
	struct ibs_sample sample;

	spin_counted(op.fd, 3 * PERIOD);
	ASSERT_TRUE(ibs_next(&op, &sample));
	EXPECT_EQ(sample.cpuid, cpuid);
	EXPECT_EQ(sample.nr_msrs, 7 + !!(cpuid & HAS_BRANCH_TARGET) + !!(cpuid & HAS_OP_DATA4));
	EXPECT_TRUE(sample.msr[0] & OP_VALID);
	EXPECT_EQ(sample.msr[1], sample.ip);

	spin_counted(fetch.fd, 3 * PERIOD);
	ASSERT_TRUE(ibs_next(&fetch, &sample));
	EXPECT_EQ(sample.cpuid, cpuid);
	EXPECT_EQ(sample.nr_msrs, 3 + !!(cpuid & HAS_FETCH_EXTENDED));
	EXPECT_TRUE(sample.msr[0] & FETCH_VALID);
	EXPECT_EQ(sample.msr[1], sample.ip);
}

static uint64_t physical_address_of(const void *address)
{
	int fd = open("/proc/self/pagemap", O_RDONLY);
	uint64_t entry;

	MUST(pread(fd, &entry, sizeof(entry), (off_t)((uintptr_t)address / PAGE * sizeof(entry))) ==
	     sizeof(entry));
	close(fd);
	return (entry & ((1ULL << 55) - 1)) * PAGE + (uintptr_t)address % PAGE;
}

/* A sample with the NMI's address, some instructions on, would have the wrong kind of access. */
TEST(address_and_access_are_those_of_one_instruction)
{
	const struct course *course = course_get(IN_USER);
	struct sampler sampler = ibs_open(IBS_OP(COUNT_OPS, .sample_period = 8000));
	int loads = 0, stores = 0, jumps = 0;
	struct ibs_sample sample;

	course_run_counted(course, sampler.fd, 100000);
	while (ibs_next(&sampler, &sample)) {
		int at = course_find(course, sample.ip);
		const struct step *step = course_step(course, at);
		bool is_load = step->kind == STEP_LOAD;
		char *data = course_data + (is_load ? COURSE_LOAD_OFFSET : COURSE_STORE_OFFSET);

		if (at < 0)
			continue;

		ASSERT_EQ(sample.misc & PERF_RECORD_MISC_CPUMODE_MASK, PERF_RECORD_MISC_USER);
		if (step_is(step, KIND(JCC) | KIND(JMP) | KIND(NOT_TAKEN))) {
			ASSERT_EQ((int)sample.source.mem_op, PERF_MEM_OP_NA);
			ASSERT_EQ(sample.address, 0ULL);
			jumps++;
		} else if (step_is(step, KIND(LOAD) | KIND(STORE))) {
			ASSERT_EQ((int)sample.source.mem_op,
				  is_load ? PERF_MEM_OP_LOAD : PERF_MEM_OP_STORE);
			ASSERT_EQ(sample.address, (uintptr_t)data);
			ASSERT_EQ(sample.physical, physical_address_of(data));
			loads += is_load;
			stores += !is_load;
		}
	}
	EXPECT_GT(loads, 3);
	EXPECT_GT(stores, 3);
	EXPECT_GT(jumps, 30);
}

/* Load from each of many pages twice; the first load misses. Returns the pages. */
static char *load_counted(int fd)
{
	char *area = mmap(NULL, AREA, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	MUST(area != MAP_FAILED);
	event_enable(fd);
	for (int round = 0; round < 40 * kernel_cost; round++) {
		/* This empties the TLB. */
		MUST(!mprotect(area, AREA, round % 2 ? PROT_READ : PROT_READ | PROT_WRITE));
		for (long at = 0; at < AREA; at += PAGE)
			asm volatile("mov %0, %%al; mov %0, %%al" : : "m" (area[at]) : "al");
	}
	event_disable(fd);
	return area;
}

TEST(load_that_misses_has_a_latency_and_a_source)
{
	struct sampler sampler = ibs_open(IBS_OP(COUNT_OPS, .sample_period = SHORT_PERIOD));
	uintptr_t area = (uintptr_t)load_counted(sampler.fd);
	struct ibs_sample sample;
	int hits = 0, misses = 0;

	while (ibs_next(&sampler, &sample)) {
		uint16_t latency = sample.msr[OP_DATA3] >> 32, life = sample.msr[OP_DATA] >> 16;
		bool missed = sample.msr[OP_DATA3] & MISSED_L1;

		if (sample.address - area >= AREA)
			continue;
		ASSERT_EQ(!(sample.source.mem_lvl & PERF_MEM_LVL_L1), missed);
		ASSERT_EQ((int)sample.weight.var1_dw, missed ? latency : 0);
		ASSERT_EQ((int)sample.weight.var2_w, missed ? life : 0);
		hits += !missed;
		misses += missed && sample.weight.var1_dw;
	}
	EXPECT_GT(hits, 5);
	EXPECT_GT(misses, 5);
}

TEST(zen4_can_keep_only_l3_misses)
{
	const struct perf_event_attr *attr = IBS_OP(L3_MISSES, .sample_period = SHORT_PERIOD);
	struct ibs_sample sample;
	struct sampler sampler;
	int samples = 0;

	if (!(ibs_cpuid() & HAS_ZEN4)) {
		EXPECT_EQ(event_open(attr, NO_GROUP), -EINVAL);
		return;
	}

	sampler = ibs_open(attr);
	load_counted(sampler.fd);
	for (; ibs_next(&sampler, &sample); samples++)
		ASSERT_EQ((int)sample.source.mem_lvl_num, sample.source.mem_op == PERF_MEM_OP_LOAD ?
			  PERF_MEM_LVLNUM_RAM : PERF_MEM_LVLNUM_NA);
	EXPECT_GT(samples, 5);
}

TEST(kernel_instruction_gives_a_kernel_sample)
{
	const struct course *course = course_get(IN_KERNEL);
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = 16000));
	struct ibs_sample sample;
	int in_course = 0;

	course_run_counted(course, sampler.fd, 10000);
	while (ibs_next(&sampler, &sample)) {
		ASSERT_EQ(sample.misc & PERF_RECORD_MISC_CPUMODE_MASK,
			  is_kernel_address(sample.ip) ? PERF_RECORD_MISC_KERNEL :
							 PERF_RECORD_MISC_USER);
		in_course += course_find(course, sample.ip) >= 0;
	}
	EXPECT_GT(in_course, 30);
}

static void run_some_laps(void)
{
	course_run(course_get(IN_USER), 3000);
}

/* Each turn is shorter than the period, so the rest of that must be kept for the next. */
TEST(task_event_samples_only_its_task)
{
	const struct course *course = course_get(IN_USER);
	struct partner partner = partner_start(run_some_laps);
	struct sampler sampler = ibs_open(IBS_OP(0, .sample_period = 4 * PERIOD));
	struct ibs_sample sample;
	int samples = 0;

	event_enable(sampler.fd);
	for (int i = 0; i < 100; i++) {
		spin(3 * PERIOD);
		partner_ping(&partner);
	}
	event_disable(sampler.fd);
	partner_stop(&partner);

	for (; ibs_next(&sampler, &sample); samples++) {
		ASSERT_EQ(sample.tid, (uint32_t)getpid());
		ASSERT_LT(course_find(course, sample.ip), 0);
	}
	EXPECT_GE(samples, 75);
	EXPECT_EQ(samples, (int)(event_count(sampler.fd) / (4 * PERIOD)));
}

/* Returns -1 if there can be no child. */
static int samples_of_a_child(const struct perf_event_attr *attr)
{
	struct sampler sampler;
	pid_t child;

	pin_to_cpu(0);
	sampler = ibs_open_at(attr, 0, 0);
	event_enable(sampler.fd);
	child = fork();
	if (!child) {
		spin(50 * PERIOD);
		_exit(0);
	}
	if (child < 0)
		return -1;
	reap(child);
	return ibs_tally(&sampler).in_spin;
}

TEST(child_inherits_a_precise_event)
{
	int samples = samples_of_a_child(CYCLES(.sample_period = PERIOD, .precise_ip = 2,
						.inherit = 1));

	EXPECT_ABOUT(samples, 50);
}

TEST(child_inherits_a_period_from_the_code)
{
	int samples = samples_of_a_child(IBS_OP(PERIOD / 16, .inherit = 1));

	EXPECT_ABOUT(samples, 50);
}

TEST(two_events_take_turns)
{
	struct sampler one = ibs_open(IBS_OP(0, .sample_period = 10 * PERIOD));
	struct sampler other = ibs_open(IBS_OP(COUNT_OPS, .sample_period = 10 * PERIOD));

	event_enable(one.fd);
	spin_counted(other.fd, 1000 * PERIOD);
	event_disable(one.fd);
	EXPECT_NEAR(ibs_tally(&one).in_spin, 50, 15);
	EXPECT_NEAR(ibs_tally(&other).in_spin, 50, 15);
}

/* Their interrupts often fall together. */
TEST(both_units_run_beside_a_counter)
{
	struct sampler counter = sampler_open(INSTRUCTIONS(USER, .sample_period = PERIOD / 4));
	struct sampler op = ibs_open(IBS_OP(0, .sample_period = PERIOD / 2));
	struct sampler fetch = ibs_open(IBS_FETCH(0, .sample_period = PERIOD / 5));
	long unclaimed = unclaimed_nmis();

	event_enable(op.fd);
	event_enable(fetch.fd);
	spin_counted(counter.fd, 100 * PERIOD);
	event_disable(fetch.fd);
	event_disable(op.fd);

	EXPECT_EQ(unclaimed_nmis(), unclaimed);
	EXPECT_COUNT(event_count(counter.fd), 100 * PERIOD, SLACK);
	EXPECT_NEAR(sampler_drain(&counter), 400, 8);
	EXPECT_GE(event_count(op.fd), 100 * PERIOD);
	EXPECT_EQ(ibs_tally(&op).samples, (int)(event_count(op.fd) / (PERIOD / 2)));
	EXPECT_GE(event_count(fetch.fd), 100 * PERIOD);
	EXPECT_EQ(ibs_tally(&fetch).samples, (int)(event_count(fetch.fd) / (PERIOD / 5)));
}

TEST_HARNESS_MAIN
