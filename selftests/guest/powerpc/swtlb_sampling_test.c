// SPDX-License-Identifier: GPL-2.0
/* Sampling TLB misses in software. Throttling must be off, but for the test that turns it on. */
#include <sys/prctl.h>

#include "lib/test.h"
#include "selftests/kernel/swtlb/misses.h"

#define PERIOD		97U
#define LONG_COURSE	40960U
#define KERNEL_WALK	"/sys/kernel/debug/xpmu_swtlb/walk"
#define KERNEL_START	0xc0000000U
/* What enabling and disabling an event may miss on */
#define STRAYS		8U
#define UNTHROTTLED	"100000000"
#define SAMPLE_RATE	"/proc/sys/kernel/perf_event_max_sample_rate"
#define TIME_PERCENT	"/proc/sys/kernel/perf_cpu_time_max_percent"

/* The rate can be set only while perf adapts it, and is kept only while it does not. */
static void set_sample_rate(const char *rate)
{
	file_write(TIME_PERCENT, "25");
	file_write(SAMPLE_RATE, rate);
	file_write(TIME_PERCENT, "0");
}

static const struct misses *sample_walk(const struct perf_event_attr *attr,
					void (*walk)(const struct course *, unsigned int),
					const struct course *course, unsigned int rounds)
{
	struct sampler sampler = sampler_open(attr);

	flush_tlb();
	event_enable(sampler.fd);
	walk(course, rounds);
	event_disable(sampler.fd);
	return sampler_take(&sampler);
}

/* How many samples are of @ip and of the page that is @period on from the last one's. */
static unsigned int in_step(const struct misses *misses, const struct course *course,
			    const void *ip, unsigned int period)
{
	unsigned int right = 0;

	for (unsigned int i = 0; i < misses->nr; i++) {
		const struct miss *miss = &misses->miss[i];
		int page = page_at(course, miss->address);

		right += page >= 0 && (!ip || miss->ip == (uintptr_t)ip) &&
			 miss->period == period &&
			 (!i || (page_at(course, miss[-1].address) + period) % course->pages ==
				(unsigned int)page);
	}
	return right;
}

static unsigned int with_operation(const struct misses *misses, uint64_t operation)
{
	unsigned int nr = 0;

	for (unsigned int i = 0; i < misses->nr; i++) {
		union perf_mem_data_src source = { .val = misses->miss[i].source };

		nr += source.mem_op == operation && source.mem_dtlb & PERF_MEM_TLB_MISS;
	}
	return nr;
}

TEST(every_97th_load_is_sampled_exactly)
{
	struct course course = course_of(LONG_COURSE);

	/* An event of both privileges is on two slots. */
	for (int user_only = 0; user_only < 2; user_only++) {
		const struct misses *misses =
			sample_walk(DTLB(.sample_period = PERIOD, .exclude_kernel = user_only),
				    walk_loading, &course, 1);

		TH_LOG("%u of %u", in_step(misses, &course, walk_load, PERIOD), misses->nr);
		EXPECT_EQ(misses->nr, LONG_COURSE / PERIOD);
		EXPECT_EQ(in_step(misses, &course, walk_load, PERIOD), misses->nr);
		EXPECT_EQ(with_operation(misses, PERF_MEM_OP_LOAD), misses->nr);
		EXPECT_EQ(misses->lost, 0U);
	}
}

TEST(stores_are_told_from_loads)
{
	struct course course = course_of(LONG_COURSE);
	const struct misses *misses = sample_walk(DTLB(.sample_period = PERIOD, .precise_ip = 3),
						  walk_storing, &course, 1);

	EXPECT_EQ(in_step(misses, &course, walk_store, PERIOD), LONG_COURSE / PERIOD);
	EXPECT_EQ(with_operation(misses, PERF_MEM_OP_STORE), misses->nr);
}

TEST(every_97th_fetch_is_sampled_exactly)
{
	struct course course = course_of(MANY_PAGES);
	const struct misses *misses = sample_walk(ITLB(.sample_period = PERIOD), walk_running,
						  &course, 1);

	EXPECT_EQ(misses->nr, MANY_PAGES / PERIOD);
	EXPECT_EQ(in_step(misses, &course, NULL, PERIOD), misses->nr);
	EXPECT_EQ(with_operation(misses, PERF_MEM_OP_EXEC), misses->nr);
	for (unsigned int i = 0; i < misses->nr; i++)
		EXPECT_EQ(misses->miss[i].ip, misses->miss[i].address);
}

static void take_turns(const struct course *course, unsigned int rounds)
{
	while (rounds--)
		walk_in_turns(course);
}

TEST(period_spans_user_and_kernel)
{
	struct course course = course_of(MANY_PAGES);
	const struct misses *misses = sample_walk(DTLB(.sample_period = PERIOD), take_turns,
						  &course, 1);

	EXPECT_EQ(in_step(misses, &course, NULL, PERIOD), MANY_PAGES / PERIOD);
	for (unsigned int i = 0; i < misses->nr; i++) {
		const struct miss *miss = &misses->miss[i];

		EXPECT_EQ(miss->in_kernel, page_at(&course, miss->address) % 2 == 1);
		EXPECT_TRUE(miss->in_kernel ? miss->ip >= KERNEL_START :
					      miss->ip == (uintptr_t)walk_turn_load);
	}
}

TEST(filtered_event_gets_no_sample_of_the_other_privilege)
{
	struct course course = course_of(MANY_PAGES);

	for (int kernel = 0; kernel < 2; kernel++) {
		const struct misses *misses =
			sample_walk(DTLB(.sample_period = 1, .exclude_user = kernel,
					 .exclude_kernel = !kernel), take_turns, &course, 1);

		EXPECT_NEAR(misses->nr, MANY_PAGES / 2, STRAYS);
		for (unsigned int i = 0; i < misses->nr; i++)
			ASSERT_EQ(misses->miss[i].ip >= KERNEL_START, (bool)kernel);
	}
}

static unsigned int pages_seen(const struct misses *misses, const struct course *course)
{
	bool seen[MANY_PAGES] = {};
	unsigned int nr = 0;

	for (unsigned int i = 0; i < misses->nr; i++) {
		int page = page_at(course, misses->miss[i].address);

		if (page >= 0) {
			nr += !seen[page];
			seen[page] = true;
		}
	}
	return nr;
}

TEST(period_1_finds_every_page)
{
	struct course course = course_of(MANY_PAGES), huge = huge_course_of(8);
	const struct misses *misses = sample_walk(DTLB(.sample_period = 1), walk_loading, &course,
						  1);

	EXPECT_EQ(pages_seen(misses, &course), MANY_PAGES);
	EXPECT_EQ(misses->lost + misses->throttles, 0U);

	misses = sample_walk(ITLB(.sample_period = 1), walk_running, &course, 1);
	EXPECT_EQ(pages_seen(misses, &course), MANY_PAGES);
	misses = sample_walk(DTLB(.sample_period = 1), walk_loading, &huge, 1);
	EXPECT_EQ(pages_seen(misses, &huge), huge.pages);
}

TEST(users_of_one_slot_keep_their_own_periods)
{
	static const unsigned int periods[] = { 13, PERIOD, 101, 4099 };
	struct course course = course_of(LONG_COURSE);
	int counter = event_open(DTLB(USER), NO_GROUP);
	struct sampler samplers[ARRAY_SIZE(periods)];

	for (size_t i = 0; i < ARRAY_SIZE(periods); i++)
		samplers[i] = sampler_open(DTLB(.sample_period = periods[i],
						.exclude_kernel = i % 2));
	flush_tlb();
	ASSERT_EQ(prctl(PR_TASK_PERF_EVENTS_ENABLE), 0);
	walk_loading(&course, 1);
	ASSERT_EQ(prctl(PR_TASK_PERF_EVENTS_DISABLE), 0);

	EXPECT_MISSES(event_count(counter), LONG_COURSE);
	for (size_t i = 0; i < ARRAY_SIZE(periods); i++)
		EXPECT_EQ(in_step(sampler_take(&samplers[i]), &course, walk_load, periods[i]),
			  LONG_COURSE / periods[i]);
}

TEST(period_survives_context_switches)
{
	struct partner partner = partner_start(NULL);
	struct sampler sampler = sampler_open(DTLB(USER, .sample_period = 1009));
	struct course course = course_of(FEW_PAGES);

	event_enable(sampler.fd);
	for (int i = 0; i < 300; i++) {
		flush_tlb();
		walk_loading(&course, 1);
		partner_ping(&partner);
	}
	event_disable(sampler.fd);
	partner_stop(&partner);

	EXPECT_GT(event_count(sampler.fd), 300 * FEW_PAGES);
	EXPECT_EQ(sampler_take(&sampler)->nr, event_count(sampler.fd) / 1009);
}

TEST(frequency_is_kept)
{
	struct sampler sampler = sampler_open(DTLB(.freq = 1, .sample_freq = 1000));
	struct course course = course_of(MANY_PAGES);
	struct reading before;

	event_enable(sampler.fd);
	walk_flushed(&course, 200);
	before = event_read(sampler.fd);
	sampler_take(&sampler);
	walk_flushed(&course, 400);
	event_disable(sampler.fd);

	uint64_t milliseconds = (event_read(sampler.fd).running - before.running) / MILLION;

	EXPECT_NEAR(sampler_take(&sampler)->nr, milliseconds, milliseconds / 10);
}

static uintptr_t return_address;

static __attribute__((__noinline__)) void call_the_walk(const struct course *course,
							unsigned int rounds)
{
	while (rounds--)
		walk_in_turns(course);
	return_address = (uintptr_t)__builtin_return_address(0);
}

static bool chain_has(const struct miss *miss, uint64_t address)
{
	for (unsigned int i = 0; i < miss->depth; i++)
		if (miss->chain[i] == address)
			return true;
	return false;
}

TEST(call_chain_starts_at_the_miss)
{
	struct course course = course_of(MANY_PAGES);
	const struct misses *misses =
		sample_walk(DTLB(.sample_period = PERIOD, .sample_type = PERF_SAMPLE_CALLCHAIN),
			    call_the_walk, &course, 1);

	/* Walking the stack misses too, and that is nobody's. */
	EXPECT_EQ(in_step(misses, &course, NULL, PERIOD), MANY_PAGES / PERIOD);
	for (unsigned int i = 0; i < misses->nr; i++) {
		const struct miss *miss = &misses->miss[i];

		EXPECT_EQ(miss->chain[0], miss->ip);
		EXPECT_TRUE(miss->in_kernel ? miss->chain[1] >= KERNEL_START :
					      chain_has(miss, return_address));
	}
}

static struct course kernels_course(void)
{
	uintptr_t start = strtoull(file_text(KERNEL_WALK), NULL, 10);

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return (struct course){ (char *)start + KERNEL_WALK_OFFSET - WALK_OFFSET,
				KERNEL_WALK_PAGES, PAGE };
}

TEST(misses_with_interrupts_off_are_sampled_or_owned_up_to)
{
	struct sampler sampler = sampler_open(DTLB(KERNEL, .sample_period = 1,
						   .sample_type = PERF_SAMPLE_CALLCHAIN));
	struct course course = kernels_course();
	uint64_t ip = 0;

	/* First with them on, which shows what instruction it is. */
	for (unsigned int burst = 0; burst <= 8; burst = burst ? 2 * burst : 1) {
		uint64_t before = event_count(sampler.fd);
		unsigned int step = burst ?: 1, found = 0;
		const struct misses *misses;
		char text[8];

		snprintf(text, sizeof(text), "%u", burst);
		event_enable(sampler.fd);
		file_write(KERNEL_WALK, text);
		event_disable(sampler.fd);

		misses = sampler_take(&sampler);
		for (const struct miss *miss = misses->miss; miss < misses->miss + misses->nr;
		     miss++) {
			if (page_at(&course, miss->address) < 0)
				continue;
			ip = ip ?: miss->ip;
			EXPECT_EQ(page_at(&course, miss->address), (int)(step * found++));
			EXPECT_TRUE(miss->in_kernel && miss->ip == ip && miss->chain[0] == ip);
			/* Its callers are gone by then, and are not made up. */
			EXPECT_EQ(miss->chain[1] >= KERNEL_START, !burst);
		}
		EXPECT_EQ(found, KERNEL_WALK_PAGES / step);
		EXPECT_EQ(misses->lost, KERNEL_WALK_PAGES - found);
		EXPECT_EQ(misses->nr + misses->lost, event_count(sampler.fd) - before);
	}
}

/* How many of the walk's samples have registers */
static unsigned int with_registers(const char *burst)
{
	int fd = event_open(DTLB(KERNEL, .disabled = 1, .sample_period = 1, .sample_regs_intr = 1,
				 .sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_INTR),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	struct course course = kernels_course();
	const struct perf_event_header *record;
	unsigned int nr = 0, all = 0;

	event_enable(fd);
	file_write(KERNEL_WALK, burst);
	event_disable(fd);

	while ((record = ring_next(ring))) {
		const uint64_t *word = (const uint64_t *)(record + 1);
		bool has_them;

		if (record->type != PERF_RECORD_SAMPLE || page_at(&course, word[0]) < 0)
			continue;
		has_them = word[1] != PERF_SAMPLE_REGS_ABI_NONE;
		MUST(record->size == sizeof(*record) + (2 + has_them) * sizeof(*word));
		nr += has_them;
		all++;
	}
	MUST(all == KERNEL_WALK_PAGES);
	return nr;
}

TEST(late_sample_makes_up_no_registers)
{
	EXPECT_EQ(with_registers("0"), KERNEL_WALK_PAGES);
	EXPECT_EQ(with_registers("1"), 0U);
}

TEST(instruction_completes_though_each_sample_evicts_its_page)
{
	unsigned long samples =
		strtoul(file_text("/sys/kernel/debug/xpmu_swtlb/evicting"), NULL, 10);

	/* Left to be throttled, each load would take thousands. */
	EXPECT_GT(samples, 2UL * KERNEL_WALK_PAGES);
	EXPECT_LT(samples, 16UL * KERNEL_WALK_PAGES);
}

TEST(throttled_event_says_so_and_comes_back)
{
	struct course course = course_of(MANY_PAGES);
	const struct misses *misses;

	set_sample_rate("10000");
	misses = sample_walk(DTLB(.sample_period = 1), walk_loading, &course, 200);
	set_sample_rate(UNTHROTTLED);

	EXPECT_GT(misses->throttles, 2U);
	EXPECT_NEAR(misses->nr, 100 * misses->throttles, 100);
}

int main(int argc, char **argv)
{
	char *rate = strdup(file_text(SAMPLE_RATE)), *percent = strdup(file_text(TIME_PERCENT));
	int status;

	MUST(rate && percent);
	set_sample_rate(UNTHROTTLED);
	status = test_harness_run(argc, argv);
	set_sample_rate(rate);
	file_write(TIME_PERCENT, percent);
	free(rate);
	free(percent);
	return status;
}
