/* SPDX-License-Identifier: GPL-2.0 */
/*
 * kselftest's harness ends a test after 30 seconds by the clock, which a sound test can take on a
 * busy host. Here those are seconds of CPU time, and the clock only ends a test that is blocked.
 */
#ifndef XPMU_TEST_HARNESS_H
#define XPMU_TEST_HARNESS_H

#include <kselftest_harness.h>
#include <sys/resource.h>

#define TEST_CPU_SECONDS	30

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	600

/* Each test is a child process, which inherits the limit and starts with no time used. */
static void __attribute__((constructor)) limit_cpu_time(void)
{
	setrlimit(RLIMIT_CPU, &(struct rlimit){ TEST_CPU_SECONDS, TEST_CPU_SECONDS + 1 });
}

#endif /* XPMU_TEST_HARNESS_H */
