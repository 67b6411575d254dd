// SPDX-License-Identifier: GPL-2.0
/*
 * A library for LD_PRELOAD. The program's monotonic clock runs for 900 ms and then stands still,
 * so that a wait of a second never runs out, however busy the host is. Its children are spared.
 */
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SECOND		1000000000LL
#define RUNS_FOR	(SECOND * 9 / 10)

static void __attribute__((constructor)) spare_children(void)
{
	unsetenv("LD_PRELOAD");
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	static long long stops_at;
	int result = (int)syscall(SYS_clock_gettime, clock, time);
	long long now;

	if (result || clock != CLOCK_MONOTONIC)
		return result;

	now = time->tv_sec * SECOND + time->tv_nsec;
	if (!stops_at)
		stops_at = now + RUNS_FOR;
	if (now > stops_at)
		*time = (struct timespec){ stops_at / SECOND, stops_at % SECOND };
	return 0;
}
