/* SPDX-License-Identifier: GPL-2.0 */
/* What an ARMv7 table is made of. */
#ifndef XPMU_ARMV7_FAMILY_H
#define XPMU_ARMV7_FAMILY_H

#include "core/table.h"

#define ARMV7_BACKEND		"armv7"

/* Counter 0 is the cycle counter; event counter n is counter n + 1. */
#define ARMV7_CYCLE_COUNTER	0
#define ARMV7_COUNTERS(nr_event_counters)	GENMASK(nr_event_counters, 0)
#define ARMV7_EVENT_COUNTERS	GENMASK(XPMU_MAX_COUNTERS - 1, 1)

/* Not an event number: Linux's raw code for the cycle counter. */
#define ARMV7_CCNT		0xff

/* A unit's feature: SDER.SUNIDEN is to be set. */
#define ARMV7_SECURE_USER	BIT(0)

/* PMCR, which older manuals call PMNC */
#define PMCR_E		BIT(0)
#define PMCR_N		GENMASK(15, 11)

/* The hardware's number for the cycle counter is 31, and for event counter n it is n. */
static inline u32 armv7_to_hardware(u32 counters)
{
	return ror32(counters, 1);
}

static inline u32 armv7_from_hardware(u32 bits)
{
	return rol32(bits, 1);
}

/* Any revision of a part. */
#define ARMV7_MIDR(implementer, part) \
	{ .value = (u32)(implementer) << 24 | 0xf << 16 | (part) << 4, .mask = 0xff0ffff0 }

/* PMUv1 has events 0x00-0x12. PMUv2 adds 0x13-0x1d, and privilege filters. */
extern const struct xpmu_family armv7_pmuv1;
extern const struct xpmu_family armv7_pmuv2;
/* For a core without the Virtualization Extensions, which reserves the filter for Hyp mode. */
extern const struct xpmu_family armv7_pmuv2_no_hyp;

/* The map entries that are the same on every core. */
#define ARMV7_GENERIC_MAP								\
	[PERF_COUNT_HW_CPU_CYCLES]	= XPMU_CODE(ARMV7_CCNT),			\
	[PERF_COUNT_HW_CACHE_REFERENCES] = XPMU_APPROX(0x04, "L1 data cache only"),	\
	[PERF_COUNT_HW_CACHE_MISSES]	= XPMU_APPROX(0x03, "L1 data cache only"),	\
	[PERF_COUNT_HW_BRANCH_MISSES]	= XPMU_CODE(0x10)

#define ARMV7_CACHE_MAP									\
	[PERF_COUNT_HW_CACHE_L1I][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = XPMU_CODE(0x01),				\
	XPMU_CACHE(ITLB, READ, MISS)	= XPMU_CODE(0x02),				\
	XPMU_CACHE(ITLB, WRITE, MISS)	= XPMU_APPROX(0x02, "same as loads"),		\
	XPMU_CACHE(BPU, READ, ACCESS)	= XPMU_CODE(0x12),				\
	XPMU_CACHE(BPU, READ, MISS)	= XPMU_CODE(0x10),				\
	XPMU_CACHE(BPU, WRITE, ACCESS)	= XPMU_APPROX(0x12, "same as loads"),		\
	XPMU_CACHE(BPU, WRITE, MISS)	= XPMU_APPROX(0x10, "same as loads")

/* The PMXEVTYPER value that counts event @number, but not at the @excluded levels. */
u32 armv7_event_type(const struct xpmu_family *family, u8 number, unsigned int excluded);

/* The family's @registers. */
unsigned int armv7_list_registers(const struct xpmu_unit *unit, const struct xpmu_plan *plan,
				  struct xpmu_register_value *list);

#endif /* XPMU_ARMV7_FAMILY_H */
