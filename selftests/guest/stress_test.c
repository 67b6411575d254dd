// SPDX-License-Identifier: GPL-2.0
/*
 * stress_test [OPERATIONS [SEED]]
 *
 * Several processes do random things to perf events, this process's among them.
 * Meanwhile it works in rounds of known length, and its own event must count each right.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <kselftest.h>

#include "lib/chaos.h"
#include "lib/events.h"
#include "lib/system.h"
#include "lib/work.h"

#define WORKERS		3

#ifdef ONLY_TLB_MISSES

/* The program's own few pages miss now and then too. */
#define ROUND		1024
#define PAGE		4096
#define REFERENCE	DATA_MISSES

static void work_a_round(void)
{
	static char pages[ROUND][PAGE] __attribute__((__aligned__(PAGE)));
	static bool resident;

	if (!resident)
		memset(pages, 1, sizeof(pages));
	resident = true;

	MUST(!mprotect(pages, sizeof(pages), PROT_NONE));
	MUST(!mprotect(pages, sizeof(pages), PROT_READ));
	for (int i = 0; i < ROUND; i++)
		(void)__atomic_load_n(&pages[i][0], __ATOMIC_RELAXED);
}

#else

#define ROUND		(UINT64_C(16384) * LONG_ROUND)
#define REFERENCE	INSTRUCTIONS

static void work_a_round(void)
{
	stride_inline(ROUND);
}

#endif

struct reference {
	int fd;
	/* The most that a round may count beyond its length */
	uint64_t slack;
	unsigned long rounds, wrong;
	uint64_t least, most;
};

/* Where the kernel's instructions are counted too, only a loss or a false wrap can be seen. */
static struct reference open_reference(void)
{
	struct reference reference = { .slack = SLACK, .least = UINT64_MAX };
	bool filtered;

	reference.fd = event_open(REFERENCE(USER, .pinned = 1), NO_GROUP);
	filtered = reference.fd >= 0;
	if (!filtered)
		reference.fd = event_open(REFERENCE(.pinned = 1), NO_GROUP);
	MUST(reference.fd >= 0);

#if defined(__powerpc__) && !defined(ONLY_TLB_MISSES)
	/* QEMU ignores this PMU's filters. */
	filtered = false;
#endif
	if (!filtered)
		reference.slack = 1U << 30;
	return reference;
}

static void check_a_round(struct reference *reference)
{
	uint64_t count = -event_count(reference->fd);

	work_a_round();
	count += event_count(reference->fd);

	reference->rounds++;
	reference->wrong += count < ROUND || count > ROUND + reference->slack;
	reference->least = count < reference->least ? count : reference->least;
	reference->most = count > reference->most ? count : reference->most;
}

static struct chaos *start_workers(unsigned long operations, uint64_t seed)
{
	struct chaos *workers = mmap(NULL, WORKERS * sizeof(*workers), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);

	MUST(workers != MAP_FAILED);
	for (int i = 0; i < WORKERS; i++) {
		pid_t child;

		workers[i] = (struct chaos){
			.seed = seed * WORKERS + i, .operations = (operations - 1) / WORKERS + 1,
			.victim = getpid(), .cpus = cpus, .hotplugs = !i && cpus > 1,
		};
		child = fork();
		MUST(child >= 0);
		if (!child) {
			chaos_run(&workers[i]);
			_exit(0);
		}
	}
	return workers;
}

/* A run in which next to nothing happened would prove nothing. */
static bool did_everything(const struct chaos *workers)
{
	bool all = true;

	for (const struct chaos *at = workers; at < workers + WORKERS; at++) {
		ksft_print_msg("opened %lu, refused %lu, counted %lu, sampled %lu\n", at->opened,
			       at->refused, at->counted, at->samples);
		ksft_print_msg("forked %lu, unplugged %lu\n", at->forks, at->unplugged);
		all = all && at->opened && at->refused && at->counted && at->samples && at->forks &&
		      (at->unplugged || !at->hotplugs);
	}
	return all;
}

int main(int argc, char **argv)
{
	unsigned long operations = argc > 1 ? strtoul(argv[1], NULL, 0) : 20000;
	uint64_t seed = argc > 2 ? strtoull(argv[2], NULL, 0) : 1;
	int running = WORKERS, failed = 0, status;
	struct reference reference;
	struct chaos *workers;

	if (argc > 1 && !strcmp(argv[1], CHAOS_EXEC))
		return 0;
	if (!operations)
		ksft_exit_fail_msg("usage: stress_test [OPERATIONS [SEED]]\n");

	ksft_print_header();
	ksft_set_plan(3);
	work_a_round();
	reference = open_reference();
	workers = start_workers(operations, seed);

	while (running) {
		check_a_round(&reference);
		/* So as to leave the others time, and to be switched out often. */
		usleep(2000);
		if (waitpid(-1, &status, WNOHANG) > 0) {
			running--;
			failed += status != 0;
			if (status)
				ksft_print_msg("a worker ended with wait status %#x\n", status);
		}
	}

	ksft_print_msg("%lu of %lu rounds of %llu wrong; they counted %llu to %llu\n",
		       reference.wrong, reference.rounds, (unsigned long long)ROUND,
		       (unsigned long long)reference.least, (unsigned long long)reference.most);
	ksft_test_result(!reference.wrong && event_ran_throughout(reference.fd),
			 "reference_total_stays_right\n");
	ksft_test_result(!failed, "errors_and_readings_are_sane\n");
	ksft_test_result(did_everything(workers), "every_kind_of_operation_ran\n");
	ksft_finished();
}
