// SPDX-License-Identifier: GPL-2.0
/*
 * For a new board or table: runs a workload that must cause each generic and cache
 * event that opens, and reports those that are dead or implausible. The limits are
 * wide; they are to catch a wrong code, on any design of CPU.
 */
#include <kselftest.h>
#include <sys/mman.h>

#include "lib/events.h"
#include "lib/system.h"
#include "lib/work.h"

#define STEPS		200000
/* More than any cache or TLB holds, of places that are a page and a line apart. */
#define PLACES		8192
#define STRIDE		(4096 + 64)
#define CODE_BYTES	16

struct workload {
	void (*run)(void);
	const char *step;
};

/* What must cause an event, and how many of it one step may cause. */
struct expectation {
	const struct workload *workload;
	double least, most;
};

struct check {
	char name[32];
	struct perf_event_attr attr;
	struct expectation expected;
};

static char *data, *code;

/* Each place is visited once, in an order that no prefetcher follows. */
static size_t next_place(size_t place)
{
	return (place * 1021 + 1) % PLACES;
}

static void run_plain(void)
{
	spin(2ULL * STEPS);
}

static void run_loads(void)
{
	void *const *at = (void *)data;

	for (int i = 0; i < STEPS; i++)
		at = __atomic_load_n(at, __ATOMIC_RELAXED);
}

static void run_stores(void)
{
	for (size_t i = 0, place = 0; i < STEPS; i++, place = next_place(place))
		__atomic_store_n(data + place * STRIDE + sizeof(void *), 1, __ATOMIC_RELAXED);
}

static void run_coin_tosses(void)
{
	uint32_t state = 1;

	for (int i = 0; i < STEPS; i++) {
		state = state * 1664525 + 1013904223;
		if (state >> 31)
			spin(2);
	}
}

static __attribute__((__noinline__)) void nothing(void)
{
	asm volatile("");
}

/* The low bit of a Thumb function's address is not part of it. */
static uintptr_t thumb_bit(void)
{
#ifdef __arm__
	return (uintptr_t)nothing & 1;
#else
	return 0;
#endif
}

static void run_far_calls(void)
{
	for (size_t i = 0, place = 0; i < STEPS; i++, place = next_place(place))
		((void (*)(void))(code + place * STRIDE + thumb_bit()))();
}

static char *map_places(int protection)
{
	size_t length = (size_t)PLACES * STRIDE;
	char *area = mmap(NULL, length, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	MUST(area != MAP_FAILED);
	madvise(area, length, MADV_NOHUGEPAGE);
	return area;
}

static void prepare(void)
{
	data = map_places(PROT_READ | PROT_WRITE);
	code = map_places(PROT_READ | PROT_WRITE | PROT_EXEC);
	for (size_t place = 0; place < PLACES; place++) {
		char *copy = code + place * STRIDE;

		*(void **)(data + place * STRIDE) = data + next_place(place) * STRIDE;
		memcpy(copy, (char *)nothing - thumb_bit(), CODE_BYTES);
		__builtin___clear_cache(copy, copy + CODE_BYTES);
	}
}

static const struct workload plain = { run_plain, "round of a two-instruction loop" };
static const struct workload loads = { run_loads, "load from a cold page" };
static const struct workload stores = { run_stores, "store to a cold page" };
static const struct workload tosses = { run_coin_tosses, "random branch" };
static const struct workload calls = { run_far_calls, "call to a cold page" };

/* A miss can be counted again for the walk of the page tables, or for a neighbouring line. */
#define ALWAYS(workload)	{ &(workload), 0.5, 5 }
/* An outer cache may be large, and a prefetch is up to the CPU. */
#define SOMETIMES(workload)	{ &(workload), 0, 5 }
#define EACH_BRANCH		{ &plain, 0.95, 1.25 }
#define HALF_OF_TOSSES		{ &tosses, 0.2, 1 }

static const struct {
	const char *name;
	struct expectation expected;
} generic[PERF_COUNT_HW_MAX] = {
	[PERF_COUNT_HW_CPU_CYCLES]		= { "cycles", { &plain, 0.4, 20 } },
	[PERF_COUNT_HW_INSTRUCTIONS]		= { "instructions", { &plain, 1.9, 2.5 } },
	[PERF_COUNT_HW_CACHE_REFERENCES]	= { "cache-references", ALWAYS(loads) },
	[PERF_COUNT_HW_CACHE_MISSES]		= { "cache-misses", SOMETIMES(loads) },
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= { "branches", EACH_BRANCH },
	[PERF_COUNT_HW_BRANCH_MISSES]		= { "branch-misses", HALF_OF_TOSSES },
	[PERF_COUNT_HW_BUS_CYCLES]		= { "bus-cycles", { &plain, 0, 20 } },
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= { "stalled-cycles-frontend", { &calls, 0, 5e3 } },
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= { "stalled-cycles-backend", { &loads, 0, 5e3 } },
	[PERF_COUNT_HW_REF_CPU_CYCLES]		= { "ref-cycles", { &plain, 0.1, 20 } },
};

/* By operation and then by result, in perf's order. */
#define CACHE_EVENTS	(PERF_COUNT_HW_CACHE_OP_MAX * PERF_COUNT_HW_CACHE_RESULT_MAX)

static const char *const cache_events[CACHE_EVENTS] = {
	"loads", "load-misses", "stores", "store-misses", "prefetches", "prefetch-misses",
};

static const struct expectation inner_data[CACHE_EVENTS] = {
	ALWAYS(loads), ALWAYS(loads), ALWAYS(stores), SOMETIMES(stores), SOMETIMES(loads),
	SOMETIMES(loads),
};

static const struct expectation outer_data[CACHE_EVENTS] = {
	SOMETIMES(loads), SOMETIMES(loads), SOMETIMES(stores), SOMETIMES(stores), SOMETIMES(loads),
	SOMETIMES(loads),
};

static const struct expectation fetches[CACHE_EVENTS] = {
	{ &calls, 0.5, 50 }, ALWAYS(calls), { &calls, 0, 50 }, SOMETIMES(calls), { &calls, 0, 50 },
	{ &calls, 0, 50 },
};

static const struct expectation predictions[CACHE_EVENTS] = {
	EACH_BRANCH, HALF_OF_TOSSES, EACH_BRANCH, HALF_OF_TOSSES, SOMETIMES(tosses),
	SOMETIMES(tosses),
};

static const struct {
	const char *name;
	const struct expectation *expected;
} caches[PERF_COUNT_HW_CACHE_MAX] = {
	[PERF_COUNT_HW_CACHE_L1D]	= { "L1-dcache", inner_data },
	[PERF_COUNT_HW_CACHE_L1I]	= { "L1-icache", fetches },
	[PERF_COUNT_HW_CACHE_LL]	= { "LLC", outer_data },
	[PERF_COUNT_HW_CACHE_DTLB]	= { "dTLB", inner_data },
	[PERF_COUNT_HW_CACHE_ITLB]	= { "iTLB", fetches },
	[PERF_COUNT_HW_CACHE_BPU]	= { "branch", predictions },
	[PERF_COUNT_HW_CACHE_NODE]	= { "node", outer_data },
};

#define NR_CHECKS	(PERF_COUNT_HW_MAX + PERF_COUNT_HW_CACHE_MAX * CACHE_EVENTS)

static struct check check_at(unsigned int i)
{
	unsigned int cache = (i - PERF_COUNT_HW_MAX) / CACHE_EVENTS;
	unsigned int event = (i - PERF_COUNT_HW_MAX) % CACHE_EVENTS;
	struct check check;

	if (i < PERF_COUNT_HW_MAX) {
		snprintf(check.name, sizeof(check.name), "%s", generic[i].name);
		check.attr = *GENERIC(i, OFF);
		check.expected = generic[i].expected;
		return check;
	}

	snprintf(check.name, sizeof(check.name), "%s-%s", caches[cache].name, cache_events[event]);
	check.attr = *ATTR(.type = PERF_TYPE_HW_CACHE, OFF,
			   .config = cache | event / 2 << 8 | event % 2 << 16);
	check.expected = caches[cache].expected[event];
	return check;
}

static void run_check(const struct check *check)
{
	const struct expectation *expected = &check->expected;
	const char *name = check->name, *step = expected->workload->step;
	int fd = event_open(&check->attr, NO_GROUP);
	double rate;

	if (fd < 0) {
		ksft_test_result_fail("%s: refused: %s; see xpmu why\n", name, strerror(-fd));
		return;
	}

	expected->workload->run();
	event_enable(fd);
	expected->workload->run();
	event_disable(fd);
	rate = (double)event_count(fd) / STEPS;
	close(fd);

	if (rate == 0)
		ksft_test_result_fail("%s: dead: none for a %s\n", name, step);
	else if (rate < expected->least || rate > expected->most)
		ksft_test_result_fail("%s: implausible: %.3g for each %s, not %g to %g\n", name,
				      rate, step, expected->least, expected->most);
	else
		ksft_test_result_pass("%s: %.3g for each %s\n", name, rate, step);
}

int main(void)
{
	struct check checks[NR_CHECKS];
	unsigned int nr = 0;

	for (unsigned int i = 0; i < NR_CHECKS; i++) {
		int fd;

		checks[nr] = check_at(i);
		fd = event_open(&checks[nr].attr, NO_GROUP);
		if (fd >= 0)
			close(fd);
		nr += fd != -ENOENT && fd != -EINVAL;
	}

	ksft_print_header();
	if (!nr)
		ksft_exit_fail_msg("no hardware event opens; see dmesg | grep xpmu\n");

	prepare();
	ksft_set_plan(nr);
	for (unsigned int i = 0; i < nr; i++)
		run_check(&checks[i]);
	ksft_finished();
}
