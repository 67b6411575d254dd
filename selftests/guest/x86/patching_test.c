// SPDX-License-Identifier: GPL-2.0
/*
 * The emulator itself, with a host thread for each CPU: an INT3 that one CPU has
 * removed must not trap on another. Linux would oops after switching a static key.
 */
#include <cpuid.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

#include "lib/test.h"
#include "../lib/racing.h"

#define NOP		0x90
#define INT3		0xcc
#define RET		0xc3
#define PAGE		4096
#define SECONDS		3
#define LONGEST_PAUSE	20000

static struct {
	/* Odd while the INT3 may be there */
	atomic_uint step;
	/* The last step that a whole call has been made in */
	atomic_uint step_run;
	atomic_uint traps;
	atomic_uint stale_traps;
	atomic_bool over;
} *shared;

static void *shared_page(int protection)
{
	void *page = mmap(NULL, PAGE, protection, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	MUST(page != MAP_FAILED);
	return page;
}

static void count_trap(int number __attribute__((__unused__)))
{
	shared->traps++;
}

static void keep_calling(void (*function)(void))
{
	unsigned int unused;

	MUST(signal(SIGTRAP, count_trap) != SIG_ERR);
	while (!shared->over) {
		unsigned int step = shared->step, traps = shared->traps;

		/* Another CPU's change to the code holds after a serializing instruction. */
		__cpuid(0, unused, unused, unused, unused);
		function();
		if (shared->traps != traps && step % 2 == 0 && shared->step == step)
			shared->stale_traps++;
		shared->step_run = step;
	}
}

static void insert_breakpoint(atomic_uchar *code)
{
	shared->step++;
	*code = INT3;
}

static void remove_breakpoint(atomic_uchar *code)
{
	*code = NOP;
	shared->step++;
	while (shared->step_run != shared->step)
		;
}

TEST(removed_breakpoint_does_not_trap)
{
	atomic_uchar *code = shared_page(PROT_READ | PROT_WRITE | PROT_EXEC);
	time_t end = time(NULL) + SECONDS;
	pid_t caller;

	shared = shared_page(PROT_READ | PROT_WRITE);
	code[1] = RET;
	insert_breakpoint(code);

	caller = fork();
	MUST(caller >= 0);
	pin_to_cpu(caller ? 0 : 1);
	if (!caller) {
		keep_calling((void (*)(void))code);
		_exit(0);
	}

	while (!shared->traps)
		;
	remove_breakpoint(code);

	while (time(NULL) < end) {
		insert_breakpoint(code);
		/* The removal should now and then fall into the other CPU's translation. */
		for (long i = random() % LONGEST_PAUSE; i > 0; i--)
			asm("");
		remove_breakpoint(code);
	}
	shared->over = true;
	reap(caller);

	TH_LOG("%u traps in %u rounds", shared->traps, shared->step / 2);
	EXPECT_EQ((unsigned int)shared->stale_traps, 0U);
}

TEST_HARNESS_MAIN
