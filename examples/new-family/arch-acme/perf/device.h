/* SPDX-License-Identifier: GPL-2.0 */
/* The registers of a made-up PMU, of which each CPU has one. */
#ifndef XPMU_ACME_DEVICE_H
#define XPMU_ACME_DEVICE_H

#include <linux/types.h>

#define ACME_NR_COUNTERS	2

enum acme_register {
	ACME_ID,
	ACME_RUN,	/* 0 freezes all counters */
	ACME_ENABLE,	/* a bit for each counter */
	ACME_OVERFLOW,	/* likewise; while one is set it interrupts, and writing 1 clears it */
	ACME_SELECT0,	/* each counter's event */
	ACME_COUNT0 = ACME_SELECT0 + ACME_NR_COUNTERS,
	ACME_NR_REGISTERS = ACME_COUNT0 + ACME_NR_COUNTERS
};

/* These reach this CPU's, and need interrupts off. */
u32 acme_read(unsigned int reg);
void acme_write(unsigned int reg, u32 value);

/* Let this CPU's interrupt call @handler; or nothing, for NULL. */
void acme_connect(void (*handler)(void));

#endif /* XPMU_ACME_DEVICE_H */
