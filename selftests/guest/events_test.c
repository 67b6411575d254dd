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

struct check {
	const char *name;
	uint32_t type;
	uint64_t config;
	const struct workload *workload;
	/* Events in a step of the workload */
	double least, most;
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

#define HW(id)		PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define CACHE(cache, op, result)						\
	PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##op << 8 | \
			    PERF_COUNT_HW_CACHE_RESULT_##result << 16

/* A miss can be counted again for the walk of the page tables, or for a neighbouring line. */
#define ALWAYS		0.5, 5
/* An outer cache may be large, and a prefetch is up to the CPU. */
#define SOMETIMES	0, 5
#define STALLS		0, 5000

#define DATA_CHECKS(name, cache, misses)						\
	{ name "-loads", CACHE(cache, READ, ACCESS), &loads, ALWAYS },			\
	{ name "-load-misses", CACHE(cache, READ, MISS), &loads, misses },		\
	{ name "-stores", CACHE(cache, WRITE, ACCESS), &stores, ALWAYS },		\
	{ name "-store-misses", CACHE(cache, WRITE, MISS), &stores, SOMETIMES },	\
	{ name "-prefetches", CACHE(cache, PREFETCH, ACCESS), &loads, SOMETIMES },	\
	{ name "-prefetch-misses", CACHE(cache, PREFETCH, MISS), &loads, SOMETIMES }

#define CODE_CHECKS(name, cache)							\
	{ name "-loads", CACHE(cache, READ, ACCESS), &calls, 0.5, 50 },			\
	{ name "-load-misses", CACHE(cache, READ, MISS), &calls, ALWAYS },		\
	{ name "-stores", CACHE(cache, WRITE, ACCESS), &calls, 0, 50 },			\
	{ name "-store-misses", CACHE(cache, WRITE, MISS), &calls, SOMETIMES },		\
	{ name "-prefetches", CACHE(cache, PREFETCH, ACCESS), &calls, 0, 50 },		\
	{ name "-prefetch-misses", CACHE(cache, PREFETCH, MISS), &calls, 0, 50 }

static const struct check checks[] = {
	{ "cycles", HW(CPU_CYCLES), &plain, 0.4, 20 },
	{ "instructions", HW(INSTRUCTIONS), &plain, 1.9, 2.5 },
	{ "branches", HW(BRANCH_INSTRUCTIONS), &plain, 0.95, 1.25 },
	{ "branch-misses", HW(BRANCH_MISSES), &tosses, 0.2, 1 },
	{ "cache-references", HW(CACHE_REFERENCES), &loads, ALWAYS },
	{ "cache-misses", HW(CACHE_MISSES), &loads, SOMETIMES },
	{ "bus-cycles", HW(BUS_CYCLES), &plain, 0, 20 },
	{ "ref-cycles", HW(REF_CPU_CYCLES), &plain, 0.1, 20 },
	{ "stalled-cycles-frontend", HW(STALLED_CYCLES_FRONTEND), &calls, STALLS },
	{ "stalled-cycles-backend", HW(STALLED_CYCLES_BACKEND), &loads, STALLS },
	DATA_CHECKS("L1-dcache", L1D, ALWAYS),
	DATA_CHECKS("LLC", LL, SOMETIMES),
	DATA_CHECKS("dTLB", DTLB, ALWAYS),
	CODE_CHECKS("L1-icache", L1I),
	CODE_CHECKS("iTLB", ITLB),
	{ "branch-loads", CACHE(BPU, READ, ACCESS), &plain, 0.95, 1.25 },
	{ "branch-load-misses", CACHE(BPU, READ, MISS), &tosses, 0.2, 1 },
	{ "branch-stores", CACHE(BPU, WRITE, ACCESS), &plain, 0.95, 1.25 },
	{ "branch-store-misses", CACHE(BPU, WRITE, MISS), &tosses, 0.2, 1 },
	{ "branch-prefetches", CACHE(BPU, PREFETCH, ACCESS), &tosses, SOMETIMES },
	{ "branch-prefetch-misses", CACHE(BPU, PREFETCH, MISS), &tosses, SOMETIMES },
	{ "node-loads", CACHE(NODE, READ, ACCESS), &loads, SOMETIMES },
	{ "node-load-misses", CACHE(NODE, READ, MISS), &loads, SOMETIMES },
	{ "node-stores", CACHE(NODE, WRITE, ACCESS), &stores, SOMETIMES },
	{ "node-store-misses", CACHE(NODE, WRITE, MISS), &stores, SOMETIMES },
	{ "node-prefetches", CACHE(NODE, PREFETCH, ACCESS), &loads, SOMETIMES },
	{ "node-prefetch-misses", CACHE(NODE, PREFETCH, MISS), &loads, SOMETIMES },
};

static int open_check(const struct check *check)
{
	return event_open(ATTR(.type = check->type, .config = check->config, OFF), NO_GROUP);
}

static void judge(const struct check *check)
{
	int fd = open_check(check);
	double rate;

	if (fd < 0) {
		ksft_test_result_fail("%s: refused: %s; see xpmu why\n", check->name, strerror(-fd));
		return;
	}

	check->workload->run();
	event_enable(fd);
	check->workload->run();
	event_disable(fd);
	rate = (double)event_count(fd) / STEPS;
	close(fd);

	if (rate == 0)
		ksft_test_result_fail("%s: dead: none for a %s\n", check->name,
				      check->workload->step);
	else if (rate < check->least || rate > check->most)
		ksft_test_result_fail("%s: implausible: %.3g for each %s, not %g to %g\n",
				      check->name, rate, check->workload->step, check->least,
				      check->most);
	else
		ksft_test_result_pass("%s: %.3g for each %s\n", check->name, rate,
				      check->workload->step);
}

int main(void)
{
	const struct check *offered[ARRAY_SIZE(checks)];
	unsigned int nr = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(checks); i++) {
		int fd = open_check(&checks[i]);

		if (fd >= 0)
			close(fd);
		if (fd != -ENOENT && fd != -EINVAL)
			offered[nr++] = &checks[i];
	}

	ksft_print_header();
	if (!nr)
		ksft_exit_fail_msg("no hardware event opens; see dmesg | grep xpmu\n");

	prepare();
	ksft_set_plan(nr);
	for (unsigned int i = 0; i < nr; i++)
		judge(offered[i]);
	ksft_finished();
}
