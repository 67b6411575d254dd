/* SPDX-License-Identifier: GPL-2.0 */
/* The operations on the registers, as core/backend.h describes them. */
#ifndef XPMU_ARM_COUNTERS_H
#define XPMU_ARM_COUNTERS_H

#include "core/family.h"

/* The counters that this CPU lets us use. */
u32 armv7_probe_counters(void);
void armv7_reset(const struct xpmu_caps *caps);
void armv7_pause(void);
void armv7_resume(void);
void armv7_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		   unsigned long toggled);
void armv7_program_pmuv1(const struct xpmu_schedule *sched, unsigned long config,
			 unsigned long value, unsigned long toggled);
u64 armv7_read(unsigned int counter);
unsigned long armv7_ack(void);
bool armv7_overflowed(unsigned int counter);
void armv7_increment(unsigned long counters);

void armv6_reset(const struct xpmu_caps *caps);
void armv6_pause(void);
void armv6_resume(void);
void armv6_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		   unsigned long toggled);
u64 armv6_read(unsigned int counter);
unsigned long armv6_ack(void);
bool armv6_overflowed(unsigned int counter);

#endif /* XPMU_ARM_COUNTERS_H */
