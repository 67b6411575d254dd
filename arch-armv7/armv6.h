/* SPDX-License-Identifier: GPL-2.0 */
/* What an ARM11 table is made of. */
#ifndef XPMU_ARMV6_H
#define XPMU_ARMV6_H

#include "core/plan.h"
#include "core/table.h"

#define ARMV6_BACKEND		"armv6"

enum { ARMV6_CCNT, ARMV6_PMN0, ARMV6_PMN1 };
#define ARMV6_COUNTERS		GENMASK(ARMV6_PMN1, ARMV6_CCNT)

#define ARMV6_CYCLES		0xff

/* Any revision of a part of Arm's. Early ones have another architecture field. */
#define ARMV6_MIDR(part)	{ .value = 0x41 << 24 | (part) << 4, .mask = 0xff00fff0 }

extern const struct xpmu_family armv6_arm11;

#define ARMV6_GENERIC_MAP								\
	[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(ARMV6_CYCLES),		\
	[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x07),			\
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_CODE(0x05),			\
	[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(0x06),			\
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(0x01),			\
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= XPMU_APPROX(0x11, "load and store queue only")

#define ARMV6_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_L1I][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = XPMU_CODE(0x00),				\
	XPMU_CACHE_COMBINED(L1D, ACCESS, 0x0a),						\
	XPMU_CACHE_COMBINED(L1D, MISS, 0x0b),						\
	XPMU_CACHE(DTLB, READ, MISS)	= XPMU_APPROX(0x04, "micro TLB; includes stores"), \
	XPMU_CACHE(DTLB, WRITE, MISS)	= XPMU_APPROX(0x04, "micro TLB; includes loads"), \
	XPMU_CACHE(ITLB, READ, MISS)	= XPMU_APPROX(0x03, "micro TLB"),		\
	XPMU_CACHE(ITLB, WRITE, MISS)	= XPMU_APPROX(0x03, "same as loads")

/*
 * PMNC, the one control register
 *
 *    27-20     19-12    10-8       6-4       2-1     0
 * | PMN0's  | PMN1's  | flags | interrupts | resets | E |
 *   event     event
 *
 * The flags and the interrupt enables go PMN0, PMN1, CCNT. Writing 1 clears a flag.
 */
#define PMNC_E			BIT(0)
#define PMNC_INTERRUPT_SHIFT	4
#define PMNC_FLAG_SHIFT		8
#define PMNC_FLAGS		GENMASK(10, 8)
#define PMNC_EVENT_SHIFT(counter) ((counter) == ARMV6_PMN0 ? 20 : 12)
#define PMNC_SETTINGS		(GENMASK(27, 12) | GENMASK(6, 4))

/* An input from the trace unit, which is quiet unless a debugger drives it. */
#define ARMV6_IDLE_EVENT	0x20

/* PMNC while these @counters of the plan count, but for the enable bit. */
u32 armv6_settings(const struct xpmu_plan *plan, u32 counters);

unsigned int armv6_list_registers(const struct xpmu_unit *unit, const struct xpmu_plan *plan,
				  struct xpmu_register_value *list);

#endif /* XPMU_ARMV6_H */
