/* SPDX-License-Identifier: GPL-2.0 */
/* The ARM11's counters, its control register and its identities. */
#ifndef XPMU_ARMV6_MODEL_H
#define XPMU_ARMV6_MODEL_H

#include "core/family.h"

#define ARMV6_BACKEND		"armv6"

enum { ARMV6_CCNT, ARMV6_PMN0, ARMV6_PMN1 };
#define ARMV6_COUNTERS		GENMASK(ARMV6_PMN1, ARMV6_CCNT)

#define ARMV6_CYCLES		0xff

/* Any revision of a part of Arm's. Early ones have another architecture field. */
#define ARMV6_MIDR(part)	{ .value = 0x41 << 24 | (part) << 4, .mask = 0xff00fff0 }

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

/* PMNC while these @counters of the schedule count, but for the enable bit. */
u32 armv6_settings(const struct xpmu_schedule *sched, u32 counters);

/* The family's @decode and @registers. */
int armv6_decode(struct xpmu_mapping *mapping, u64 code);
unsigned int armv6_list_registers(const struct xpmu_caps *caps, const struct xpmu_schedule *sched,
				  struct xpmu_register_value *list);

#endif /* XPMU_ARMV6_MODEL_H */
