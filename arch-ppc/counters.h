/* SPDX-License-Identifier: GPL-2.0 */
/* The backend's operations, as core/backend.h describes them, on one CPU's state. */
#ifndef XPMU_PPC_COUNTERS_H
#define XPMU_PPC_COUNTERS_H

#include "family.h"

/**
 * struct ppc_cpu - what the registers hold
 * @unit: the PMU
 * @family: its family
 * @running: the counters that count when it is not paused; none while it rests
 * @counting: it is not paused
 * @serving: the interrupt handler is running, and needs the sampling registers as they are
 * @image: for @running
 * @free_running: counters that can be neither frozen nor written
 * @base: for those, the value that we pretend they have while paused, and while
 *	counting, what must be added to get it
 * @sampled: while @serving, what the counters held
 */
struct ppc_cpu {
	const struct xpmu_unit *unit;
	const struct ppc_family *family;
	u32 running;
	bool counting;
	bool serving;
	struct ppc_image image;
	u32 free_running;
	u32 base[PPC_MAX_PMCS];
	u32 sampled[PPC_MAX_PMCS];
};

void ppc_reset(struct ppc_cpu *cpu, const struct xpmu_unit *unit);
void ppc_pause(struct ppc_cpu *cpu);
void ppc_resume(struct ppc_cpu *cpu);
void ppc_rest(struct ppc_cpu *cpu);
void ppc_program(struct ppc_cpu *cpu, const struct xpmu_plan *plan, u32 config, u32 value,
		 u32 toggled);
u64 ppc_read_counter(const struct ppc_cpu *cpu, unsigned int counter);
u32 ppc_ack(struct ppc_cpu *cpu);

/* Around the core's overflow loop. The first fails if the interrupt cannot be ours. */
bool ppc_begin_interrupt(struct ppc_cpu *cpu);
void ppc_end_interrupt(struct ppc_cpu *cpu);

#endif /* XPMU_PPC_COUNTERS_H */
