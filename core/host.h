/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's types and bit helpers, for the host build. */
#ifndef XPMU_HOST_H
#define XPMU_HOST_H

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <linux/perf_event.h>
#include <linux/types.h>

typedef __u8 u8;
typedef __u32 u32;
typedef __s32 s32;
typedef __u64 u64;

#define BIT(n)			(1U << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	((~0U >> (31 - (high))) & (~0U << (low)))
#define GENMASK_ULL(high, low)	((~0ULL >> (63 - (high))) & (~0ULL << (low)))

#define __ffs(mask)		((unsigned int)__builtin_ctz(mask))
#define hweight32(mask)		((unsigned int)__builtin_popcount(mask))
#define likely(condition)	__builtin_expect(!!(condition), 1)
#define unlikely(condition)	__builtin_expect(!!(condition), 0)

static inline u32 ror32(u32 word, unsigned int shift)
{
	return word >> (shift & 31) | word << (-shift & 31);
}

static inline u32 rol32(u32 word, unsigned int shift)
{
	return ror32(word, -shift);
}

#define __always_unused		__attribute__((__unused__))
#define noinline_for_stack	__attribute__((__noinline__))

/* kselftest.h has these two as well. */
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(typeof(*(array))))
#endif
#ifndef __printf
#define __printf(text, args)	__attribute__((__format__(printf, text, args)))
#endif

#endif /* XPMU_HOST_H */
