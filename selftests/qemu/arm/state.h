/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of one CPU's PMU, and the functions that the model's files share.
 *
 * The iothread lock protects the state. Only the CPU's own thread touches the
 * tallies, so the timer looks at the counters of cycles alone.
 */
#ifndef ARM_PMU_STATE_H
#define ARM_PMU_STATE_H

#include "cpu.h"
#include "internals.h"
#include "model.h"

/* Counters are numbered as their bits in PMCNTENSET. */
#define CCNT		31
#define MAX_COUNTERS	32

#define SDER_SUNIDEN	BIT(1)

/* When the Secure state's debug settings let the event counters count */
enum secure_debug {
	DEBUG_ON,
	DEBUG_OFF,
	DEBUG_BY_SDER,		/* once SDER.SUNIDEN is set */
	DEBUG_USER,		/* likewise, and then only in user mode */
};

struct pmu_counter {
	uint32_t value;
	uint32_t type;
	/* What it counts now; 0 while it is stopped, filtered or prohibited */
	unsigned int sources;
	/* The sum of those sources when @value was last brought up to date */
	int64_t seen;
	/* The counts that remain until its overflow flag reaches the interrupt line */
	uint32_t irq_wait;
};

struct arm_pmu {
	ARMCPU *cpu;
	const struct arm_pmu_options *options;
	const struct pmu_model *model;
	enum secure_debug secure_debug;
	bool irq_wired;
	uint32_t present;		/* the counters that exist */
	QEMUTimer *timer;

	/* These have ARMv7's layout. The ARM11's one control register is mapped onto it. */
	uint32_t control, enabled, irq_enabled, flags, selected, sder;
	struct pmu_counter counter[MAX_COUNTERS];

	uint64_t overflows;
	bool irq_level;
};

static inline bool pmu_take_counter(uint32_t *set, int *n)
{
	if (!*set)
		return false;
	*n = ctz32(*set);
	*set &= *set - 1;
	return true;
}

#define for_each_counter(n, set) \
	for (uint32_t rest = (set); pmu_take_counter(&rest, &(n));)

void pmu_init_counters(struct arm_pmu *pmu);

/*
 * Whatever reads the counters, or changes what they count, goes between these
 * two. The first returns the time that the second needs.
 */
int64_t pmu_pause(struct arm_pmu *pmu);
void pmu_resume(struct arm_pmu *pmu, int64_t now);

void pmu_add(struct arm_pmu *pmu, int n, uint64_t counts);
void pmu_write_control(struct arm_pmu *pmu, uint32_t value, uint32_t writable);

/* The bits of counter @n's event type that can be set */
uint32_t pmu_type_mask(const struct arm_pmu *pmu, unsigned int n);

#endif /* ARM_PMU_STATE_H */
