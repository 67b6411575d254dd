/* SPDX-License-Identifier: GPL-2.0 */
/* What a target needs to give the same verdict on each run, however busy the host is. */
#ifndef XPMU_FUZZ_STEADY_H
#define XPMU_FUZZ_STEADY_H

#include <signal.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/time.h>
#include <unistd.h>

#define CPU_SECONDS_AN_INPUT	10

int start_fuzzing(int *argc, char ***argv) __asm__("LLVMFuzzerInitialize");

/*
 * libFuzzer makes inputs from the values that it sees compared, and some of those are addresses.
 * So a seed repeats a run only if they are not random. A container may refuse that.
 */
int start_fuzzing(int *argc __attribute__((unused)), char ***argv)
{
	int usual = personality(0xffffffff);

	if (!(usual & ADDR_NO_RANDOMIZE) && personality(usual | ADDR_NO_RANDOMIZE) >= 0)
		execv("/proc/self/exe", *argv);
	return 0;
}

/* On SIGABRT, libFuzzer prints the stack and saves the input. */
static void end_slow_input(int number __attribute__((unused)))
{
	static const char message[] = "this input takes too much CPU time\n";

	(void)!write(STDERR_FILENO, message, sizeof(message) - 1);
	abort();
}

/* libFuzzer's own -timeout goes by the clock. */
static void limit_time_of_input(void)
{
	const struct itimerval limit = { .it_value.tv_sec = CPU_SECONDS_AN_INPUT };

	signal(SIGPROF, end_slow_input);
	setitimer(ITIMER_PROF, &limit, NULL);
}

#endif /* XPMU_FUZZ_STEADY_H */
