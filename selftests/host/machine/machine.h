/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU with a PMU that does no more than core/backend.h promises, and the core on top of it. */
#ifndef XPMU_TEST_MACHINE_H
#define XPMU_TEST_MACHINE_H

#include "core/perf/state.h"

#define MACHINE_COUNTERS	4

/* Beside the kind of event in an encoding: the counter has 64 bits; it ruins the next one. */
#define MACHINE_WIDE		BIT(8)
#define MACHINE_PAIR		BIT(9)

/* A failure inside the core's call has no way back to the harness. */
#define HOLDS(condition) ((condition) ? (void)0 : machine_fail(__FILE__, __LINE__, #condition))

/**
 * struct hardware - what sets one machine apart
 * @width: of a counter
 * @overflow_bit: it interrupts on carrying into this one
 * @min_period: a counter that is armed for less does not interrupt
 * @nmi: the interrupt can come inside the core's calls
 * @freezes: the PMU pauses itself as the interrupt is taken
 * @rests: a counter that is stopped holds rubbish, and while all are, so do the other registers
 * @loses: some overflows leave neither a flag nor an interrupt
 * @flagless: the backend cannot say whether a counter has overflowed
 * @unwired: no interrupt ever arrives
 * @first_counter: the number of the first of its counters
 * @has_modes: an encoding may have MACHINE_WIDE and MACHINE_PAIR
 */
struct hardware {
	unsigned int width;
	unsigned int overflow_bit;
	unsigned int min_period;
	bool nmi;
	bool freezes;
	bool rests;
	bool loses;
	bool flagless;
	bool unwired;
	unsigned int first_counter;
	bool has_modes;
};

extern struct xpmu machine_xpmu;

__attribute__((__noreturn__)) void machine_fail(const char *file, int line, const char *what);

/* @filter is the backend's sample operation. */
void machine_boot(const struct hardware *hardware, u64 seed,
		  enum xpmu_sample (*filter)(struct perf_event *event,
					     struct perf_sample_data *data,
					    struct pt_regs **regs));

/* The most events that machine_count() takes at once. */
u64 machine_burst(void);

/* These events occur. Interrupts that they cause stay pending. */
void machine_count(u64 kind, u64 amount);

/* Until the next interrupt, or a call with NULL, @work runs at some of the core's steps. */
void machine_meanwhile(void (*work)(void));

/* With interrupts on: take what is pending, either all of it or what can wait no longer. */
void machine_take_interrupts(bool all);

/* What user space would read from a counter */
u64 machine_counter(unsigned int counter);

void machine_lose_power(void);

/* Somebody else leaves rubbish in the counters that no event is running on. */
void machine_meddle(void);
/* Somebody else zeroes a counter. */
void machine_zero(unsigned int counter);

/* The test's handler for an NMI that is not the PMU's */
void machine_foreign_nmi(void);

/* How many NMIs have come inside the core's calls */
extern unsigned long machine_reentries;

#endif /* XPMU_TEST_MACHINE_H */
