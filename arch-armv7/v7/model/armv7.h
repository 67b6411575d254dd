/* SPDX-License-Identifier: GPL-2.0 */
/* The ARMv7 PMU's counters, registers and identities. */
#ifndef XPMU_ARMV7_H
#define XPMU_ARMV7_H

#include "core/family.h"

#define ARMV7_BACKEND		"armv7"

/* Counter 0 is the cycle counter; event counter n is counter n + 1. */
#define ARMV7_CYCLE_COUNTER	0
#define ARMV7_MAX_EVENT_COUNTERS 15
#define ARMV7_COUNTERS(nr_event_counters)	GENMASK(nr_event_counters, 0)
#define ARMV7_EVENT_COUNTERS	GENMASK(ARMV7_MAX_EVENT_COUNTERS, 1)

/* Not an event number: Linux's raw code for the cycle counter. */
#define ARMV7_CCNT		0xff

#define ARMV7_CPU_CYCLES	0x11

/* Among the features in struct xpmu_caps: SDER.SUNIDEN is to be set. */
#define ARMV7_SECURE_USER	BIT(0)

/*
 * PMXEVTYPER
 *
 *   31  30  29-28  27   26-8    7-0
 * | P | U |      | NSH |     | event |
 *
 * P and U turn counting off in the kernel and in user mode; NSH turns it on in
 * Hyp mode. PMUv1 has only the event. The cycle counter has only the filters.
 */
#define ARMV7_TYPE_P		BIT(31)
#define ARMV7_TYPE_U		BIT(30)
#define ARMV7_TYPE_NSH		BIT(27)
#define ARMV7_TYPE_EVENT	GENMASK(7, 0)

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

/* PMINTENSET. All counters may interrupt, since one that is stopped does not overflow. */
static inline u32 armv7_interrupt_enables(const struct xpmu_schedule *sched)
{
	return armv7_to_hardware(sched->counters);
}

/* Any revision of a part. */
#define ARMV7_MIDR(implementer, part) \
	{ .value = (u32)(implementer) << 24 | 0xf << 16 | (part) << 4, .mask = 0xff0ffff0 }

/* The PMXEVTYPER value that counts event @number, but not at the @excluded levels. */
u32 armv7_event_type(const struct xpmu_family *family, u8 number, unsigned int excluded);

/* The family's @decode and @registers. */
int armv7_decode(struct xpmu_mapping *mapping, u64 code);
unsigned int armv7_list_registers(const struct xpmu_caps *caps, const struct xpmu_schedule *sched,
				  struct xpmu_register_value *list);

#endif /* XPMU_ARMV7_H */
