/* SPDX-License-Identifier: GPL-2.0 */
/* Workloads of known length. */
#ifndef XPMU_TEST_WORK_H
#define XPMU_TEST_WORK_H

#include <stdint.h>
#include <sys/types.h>

#define MILLION		UINT64_C(1000000)

/* More than the user instructions of a call to spin() and the system calls around it. */
#define SLACK		UINT64_C(200)

/* Run exactly @instructions, an even number below 2^33, in a loop in the caller's own code. */
static inline __attribute__((__always_inline__)) void spin_inline(uint64_t instructions)
{
	unsigned long rounds = instructions / 2;

#if defined(__arm__)
	asm volatile("1: subs %0, %0, #1\n\tbne 1b" : "+r" (rounds) : : "cc");
#elif defined(__powerpc__)
	asm volatile("1: addic. %0, %0, -1\n\tbne 1b" : "+r" (rounds) : : "cr0", "xer");
#elif defined(__x86_64__)
	asm volatile("1: dec %0\n\tjnz 1b" : "+r" (rounds) : : "cc");
#else
#error "no loop of known length for this architecture"
#endif
}

/* Whether @count is within @margin of @expected user instructions. If not, it is printed. */
int counted_about(uint64_t count, uint64_t expected, uint64_t margin);

#define EXPECT_COUNT(count, expected, margin)	EXPECT_TRUE(counted_about(count, expected, margin))

void spin(uint64_t instructions);
int is_in_spin(uint64_t address);

/* Spin with @fd enabled. */
void spin_counted(int fd, uint64_t instructions);

/* Spin until this thread has had so much CPU time, however fast the CPU. */
void spin_ms(unsigned int milliseconds);

/* A process on this CPU that answers each ping, so that a ping is two context switches. */
struct partner {
	pid_t pid;
	int ping, pong;
};

/* The partner runs @on_ping, if given, before each answer. */
struct partner partner_start(void (*on_ping)(void));
void partner_ping(const struct partner *partner);
void partner_stop(const struct partner *partner);

#endif /* XPMU_TEST_WORK_H */
