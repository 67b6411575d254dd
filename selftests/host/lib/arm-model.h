/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers of an ARMv7 and of an ARM11 PMU, beneath the accessors of
 * arch-armv7/perf/regs.h. It decodes them by its own code, and shares none with the backend.
 */
#ifndef XPMU_TEST_ARM_MODEL_H
#define XPMU_TEST_ARM_MODEL_H

#include <stdbool.h>
#include <stdint.h>

/* The model numbers the cycle counter 0, and event counter n as n + 1. */
#define ARM_MODEL_COUNTERS	5

struct arm_model {
	bool enabled;
	uint32_t count[ARM_MODEL_COUNTERS], type[ARM_MODEL_COUNTERS];
	/* Masks of counters */
	uint32_t started, interrupting, flags;
	uint32_t selected;
	/* An ARM11's line stays up until a flag is cleared with the PMU enabled. */
	bool line_stuck;

	/* Called before every register access */
	void (*between)(void);
	/* Whether interrupts are */
	bool masked;
	/* How often lockdep would have found them unmasked */
	unsigned int complaints;
};

extern struct arm_model arm_model;

/* With every register full of rubbish. */
void arm_model_power_on(void);

#endif /* XPMU_TEST_ARM_MODEL_H */
