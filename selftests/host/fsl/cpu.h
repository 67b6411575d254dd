/* SPDX-License-Identifier: GPL-2.0 */
/* One core with the register model, and on it the real backend and the core's state machine. */
#ifndef XPMU_TEST_FSL_CPU_H
#define XPMU_TEST_FSL_CPU_H

#include "core/perf/state.h"
#include "selftests/kernel/ppc/fsl/pmr-model.h"

/**
 * struct subject - an open event
 * @event: as perf has it
 * @sampled: the sum of its samples' periods
 * @samples: how many it has had
 * @throttles: perf asks for it to be stopped at its next sample
 */
struct subject {
	struct perf_event event;
	u64 sampled;
	unsigned int samples;
	bool throttles;
};

/**
 * struct test_cpu - what a test can see and set
 * @model: the registers
 * @is_64_bit: the interrupt also comes while the kernel has interrupts off, as an NMI
 * @meanwhile: called before each register access and basic block, outside the interrupt
 * @return_cycles: what the return from the interrupt takes
 * @return_has_work: softirqs or the scheduler run on the way back
 * @interrupts: how many it has taken
 * @put_off: how many of those came during a pause
 * @illegal: accesses to registers that the core lacks. They read as 0.
 * @reason: why the last event was refused
 */
struct test_cpu {
	struct pmr_model model;
	bool is_64_bit;
	void (*meanwhile)(void);
	u32 return_cycles;
	bool return_has_work;
	unsigned int interrupts;
	unsigned int put_off;
	unsigned int illegal;
	struct xpmu_reason reason;
};

extern struct test_cpu cpu;
extern struct xpmu cpu_xpmu;

/* Start a core with this upper half of a PVR, whose registers hold rubbish. */
void cpu_boot(unsigned int version);
/* What the core does when a CPU comes online */
void cpu_come_online(void);
/* Leave every counter overflowed, running and interrupting, and rubbish in the other bits. */
void cpu_scramble(void);

/* For a task. Returns 0 or an errno. */
int cpu_open(struct subject *subject, const struct perf_event_attr *attr);
void cpu_close(struct subject *subject);

/* Schedule @nr events in as a group, or none if they do not fit; or schedule them out. */
bool cpu_add(struct subject *subjects, unsigned int nr);
void cpu_del(struct subject *subjects, unsigned int nr);
u64 cpu_read(struct subject *subject);

/* Take the interrupt for as long as it is raised. One that never ends aborts the test. */
void cpu_take_interrupts(void);

/* Events occur, with interrupts on. */
void cpu_run(struct pmr_events events);

#endif /* XPMU_TEST_FSL_CPU_H */
