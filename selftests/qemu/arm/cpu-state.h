/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The parts of the PMU that QEMU's CPU structure has to hold. QEMU's cpu.h
 * includes this file, so a change here recompiles the whole target.
 */
#ifndef ARM_PMU_CPU_STATE_H
#define ARM_PMU_CPU_STATE_H

/* The values of the CPU's pmu-* properties */
struct arm_pmu_options {
	bool model;
	bool power_loss;
	char *secure_debug;
	uint32_t no_irq_cpus;
	uint32_t little_cpus;
	uint32_t irq_delay;
	uint32_t drop_overflow;
	uint32_t healthy_overflows;
};

/* What the CPU tallies. An event is the sum of some of these. */
enum arm_pmu_tally {
	TALLY_INSN,
	TALLY_LOAD,
	TALLY_STORE,
	TALLY_DIRECT_TAKEN,
	TALLY_DIRECT_SKIPPED,
	TALLY_INDIRECT_TAKEN,
	TALLY_INDIRECT_SKIPPED,
	TALLY_EXCEPTION,
	TALLY_EXCEPTION_RETURN,
	TALLY_KINDS
};

/*
 * Translated code keeps the tallies whether or not a counter wants them, and
 * the counters catch up when they are looked at or the mode changes. So that
 * an overflow interrupts in time, each block starts by calling
 * helper_pmu_poll() if a tally has passed its limit.
 */
struct arm_pmu_report {
	int64_t tally[TALLY_KINDS];
	int64_t limit[TALLY_KINDS];
	/* This turns negative once a tally other than TALLY_INSN has passed its limit. */
	int64_t due;
};

#endif /* ARM_PMU_CPU_STATE_H */
