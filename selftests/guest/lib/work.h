/* SPDX-License-Identifier: GPL-2.0 */
/* Workloads of known length. */
#ifndef XPMU_TEST_WORK_H
#define XPMU_TEST_WORK_H

#include <stdint.h>
#include <sys/types.h>

#define MILLION		UINT64_C(1000000)

/* More than the user instructions of a call to spin() and the system calls around it. */
#define SLACK		UINT64_C(200)

/* An emulator pays for each branch, so long runs take this many instructions a round. */
#define LONG_ROUND	64

#if defined(__arm__)
#define JUMP		"b"
#define DOUBLE		"add %1, %1, %1"
#define COUNT_DOWN	"subs %0, %0, #1"
#define IF_MORE		"bne"
#define IF_NOT_PAST	"bpl"
#define CLOBBERED	"cc"
#elif defined(__powerpc__)
#define JUMP		"b"
#define DOUBLE		"add %1, %1, %1"
#define COUNT_DOWN	"addic. %0, %0, -1"
#define IF_MORE		"bne"
#define IF_NOT_PAST	"bge"
#define CLOBBERED	"cr0", "xer"
#elif defined(__x86_64__)
#define JUMP		"jmp"
#define DOUBLE		"add %1, %1"
#define COUNT_DOWN	"dec %0"
#define IF_MORE		"jnz"
#define IF_NOT_PAST	"jns"
#define CLOBBERED	"cc"
#else
#error "no loop of known length for this architecture"
#endif

/*
 * Each addition waits for the one before, so that no CPU runs two in a cycle. It is aligned,
 * as QEMU's POWER does not count a loop that spans two pages, so it must be jumped into.
 */
#define STRIDE_LOOP \
	".balign 512\n1: .rept 62\n" DOUBLE "\n.endr\n2: " COUNT_DOWN "\n" IF_NOT_PAST " 1b"

/* Run exactly @instructions, an even number below 2^33, in a loop in the caller's own code. */
static inline __attribute__((__always_inline__)) void spin_inline(uint64_t instructions)
{
	unsigned long rounds = instructions / 2;

	asm volatile("1: " COUNT_DOWN "\n" IF_MORE " 1b" : "+r" (rounds) : : CLOBBERED);
}

/* The same, for a multiple of LONG_ROUND. */
static inline __attribute__((__always_inline__)) void stride_inline(uint64_t instructions)
{
	unsigned long more = instructions / LONG_ROUND - 1, chain = 1;

	asm volatile(JUMP " 1f\n" STRIDE_LOOP : "+r" (more), "+r" (chain) : : CLOBBERED);
}

extern const char __start_spin_text[], __stop_spin_text[];

/* Whether @count is within @margin of @expected user instructions. If not, it is printed. */
int counted_about(uint64_t count, uint64_t expected, uint64_t margin);

#define EXPECT_COUNT(count, expected, margin)	EXPECT_TRUE(counted_about(count, expected, margin))

/* Up to 10 million, every other instruction is a branch; beyond, one in 64. */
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
