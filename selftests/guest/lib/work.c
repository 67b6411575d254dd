// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "events.h"
#include "system.h"
#include "work.h"

#define LONGEST_TIGHT	(10 * MILLION)

/* No choice here is a branch, so that the overhead is the same for any length. */
__attribute__((__noinline__, __section__("spin_text"))) void spin(uint64_t instructions)
{
	uint64_t if_long = (int64_t)(LONGEST_TIGHT - instructions) >> 63;
	unsigned long strides = (instructions - 2) / LONG_ROUND & if_long, chain = 1;

	instructions -= (uint64_t)strides * LONG_ROUND;
	asm volatile(JUMP " 2f\n" STRIDE_LOOP : "+r" (strides), "+r" (chain) : : CLOBBERED);
	spin_inline(instructions);
}

int is_in_spin(uint64_t address)
{
	return address >= (uintptr_t)__start_spin_text && address < (uintptr_t)__stop_spin_text;
}

void spin_counted(int fd, uint64_t instructions)
{
	event_enable(fd);
	spin(instructions);
	event_disable(fd);
}

int counted_about(uint64_t count, uint64_t expected, uint64_t margin)
{
#ifdef __powerpc__
	/* QEMU ignores this PMU's privilege filters, so system calls and ticks are counted too. */
	margin = 30 * margin + expected / 500;
	if (count > expected)
		margin *= kernel_cost;
#endif
	if ((uint64_t)distance_between((int64_t)count, (int64_t)expected) <= margin)
		return 1;

	fprintf(stderr, "# counted %llu, not %llu give or take %llu\n", (unsigned long long)count,
		(unsigned long long)expected, (unsigned long long)margin);
	return 0;
}

static uint64_t thread_ms(void)
{
	struct timespec now;

	MUST(!clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now));
	return now.tv_sec * 1000ULL + now.tv_nsec / MILLION;
}

void spin_ms(unsigned int milliseconds)
{
	uint64_t end = thread_ms() + milliseconds;

	while (thread_ms() < end)
		spin(MILLION);
}

struct partner partner_start(void (*on_ping)(void))
{
	int ping[2], pong[2];
	char byte;
	pid_t pid;

	pin_to_cpu(sched_getcpu());
	MUST(!pipe(ping) && !pipe(pong));
	pid = fork();
	MUST(pid >= 0);
	if (pid) {
		close(ping[0]);
		close(pong[1]);
		return (struct partner){ .pid = pid, .ping = ping[1], .pong = pong[0] };
	}

	close(ping[1]);
	while (read(ping[0], &byte, 1) == 1) {
		if (on_ping)
			on_ping();
		MUST(write(pong[1], &byte, 1) == 1);
	}
	_exit(0);
}

void partner_ping(const struct partner *partner)
{
	char byte = 0;

	MUST(write(partner->ping, &byte, 1) == 1 && read(partner->pong, &byte, 1) == 1);
}

void partner_stop(const struct partner *partner)
{
	close(partner->ping);
	reap(partner->pid);
	close(partner->pong);
}
