// SPDX-License-Identifier: GPL-2.0
/*
 * The emulator itself: CMPXCHG8B and CMPXCHG16B change no flag but ZF. Linux's
 * slab allocator uses the second, and crashes later if EFLAGS is corrupt.
 */
#include <asm/processor-flags.h>

#include "lib/test.h"

/* The sum is negative, has an even number of bits in its low byte, and carries nowhere. */
#define AUGEND		0x8000000012c00000ULL
#define ADDEND		3ULL
#define FLAGS_OF_SUM	(X86_EFLAGS_FIXED | X86_EFLAGS_IF | X86_EFLAGS_SF | X86_EFLAGS_PF)

/*
 * The comparand is 0, so the exchange happens if @first is 0 too. POPF ends QEMU's
 * block, and the next one has both the ADD and the exchange. The pushes must not
 * land in the red zone.
 */
#define FLAGS_AFTER(exchange, first) ({							\
	uint64_t memory[2] __attribute__((__aligned__(16))) = { (first), 0 };		\
	uint64_t sum = AUGEND, low = 0, high = 0, flags;				\
											\
	asm volatile("lea -128(%%rsp), %%rsp\n"						\
		     "pushf\n"								\
		     "popf\n"								\
		     "add %[addend], %[sum]\n"						\
		     exchange " (%[memory])\n"						\
		     "pushf\n"								\
		     "pop %[flags]\n"							\
		     "lea 128(%%rsp), %%rsp"						\
		     : [flags] "=r" (flags), [sum] "+r" (sum), "+a" (low), "+d" (high)	\
		     : [memory] "r" (memory), [addend] "r" (ADDEND), "b" (1), "c" (1)	\
		     : "cc", "memory");							\
	flags;										\
})

TEST(cmpxchg8b_keeps_the_flags_of_an_add)
{
	EXPECT_EQ(FLAGS_AFTER("cmpxchg8b", 1), FLAGS_OF_SUM);
	EXPECT_EQ(FLAGS_AFTER("cmpxchg8b", 0), FLAGS_OF_SUM | X86_EFLAGS_ZF);
	EXPECT_EQ(FLAGS_AFTER("lock cmpxchg8b", 1), FLAGS_OF_SUM);
	EXPECT_EQ(FLAGS_AFTER("lock cmpxchg8b", 0), FLAGS_OF_SUM | X86_EFLAGS_ZF);
}

TEST(cmpxchg16b_keeps_the_flags_of_an_add)
{
	EXPECT_EQ(FLAGS_AFTER("cmpxchg16b", 1), FLAGS_OF_SUM);
	EXPECT_EQ(FLAGS_AFTER("cmpxchg16b", 0), FLAGS_OF_SUM | X86_EFLAGS_ZF);
	EXPECT_EQ(FLAGS_AFTER("lock cmpxchg16b", 1), FLAGS_OF_SUM);
	EXPECT_EQ(FLAGS_AFTER("lock cmpxchg16b", 0), FLAGS_OF_SUM | X86_EFLAGS_ZF);
}

TEST_HARNESS_MAIN
