/* SPDX-License-Identifier: GPL-2.0 */
/* The backend's operations, as core/backend.h describes them. */
#ifndef XPMU_PPC_COUNTERS_H
#define XPMU_PPC_COUNTERS_H

#ifdef __KERNEL__
#include <linux/percpu.h>
#endif

#include "arch-ppc/family.h"

/**
 * struct ppc_cpu - what the registers hold
 * @caps: the PMU
 * @family: its family
 * @running: the counters that count when it is not paused; none while it rests
 * @counting: it is not paused
 * @serving: the interrupt handler is running, and needs the sampling registers as they are
 * @fresh: counters that have been loaded during this pause
 * @tainted: counters that may have counted the wrong event since they were loaded
 * @mmcr0: what MMCR0 holds while it counts
 * @frozen_mmcr0: and while it does not
 * @mmcr1: what MMCR1 should read
 * @image: for @running
 * @next: room to build the next one
 * @free_running: counters that can be neither frozen nor written
 * @base: by free-running counter: while paused, the value to report for it; while counting, the
 *	offset to add to the register to get that value
 * @sampled: while @serving, what the counters held
 * @saved: and what they held before an idle state that may lose them
 */
struct ppc_cpu {
	const struct xpmu_caps *caps;
	const struct ppc_family *family;
	u32 running;
	bool counting;
	bool serving;
	u32 fresh;
	u32 tainted;
	u64 mmcr0;
	u64 frozen_mmcr0;
	u64 mmcr1;
	struct ppc_image image;
	struct ppc_image next;
	u32 free_running;
	u32 base[PPC_MAX_PMCS];
	u32 sampled[PPC_MAX_PMCS];
	u64 saved[PPC_MAX_PMCS];
};

#ifdef __KERNEL__
DECLARE_PER_CPU(struct ppc_cpu, xpmu_ppc_cpu);
#define ppc_this_cpu()	this_cpu_ptr(&xpmu_ppc_cpu)
#else
struct ppc_cpu *ppc_this_cpu(void);
#endif

void ppc_reset(const struct xpmu_caps *caps);
void ppc_pause(void);
void ppc_resume(void);
void ppc_rest(void);
void ppc_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		 unsigned long toggled);
unsigned long ppc_ack(void);

/* The read operation. ppc_read_pmc() is enough if the CPU has no free-running counter. */
u64 ppc_read_counter(unsigned int counter);
u64 ppc_read_pmc(unsigned int counter);

/* Before an idle state that may lose the registers; and after it, if it has. */
void ppc_save(void);
void ppc_restore(void);

void ppc_pause_in_interrupt(struct ppc_cpu *cpu);

/* Call these around xpmu_overflow(). The first returns false if the interrupt is not ours. */
static inline bool ppc_begin_interrupt(struct ppc_cpu *cpu)
{
	/* The interrupt is a replay from before the PMU was given to the task's EBB handler. */
	if (cpu->image.user_owned)
		return false;

	cpu->serving = true;
	if (cpu->counting)
		ppc_pause_in_interrupt(cpu);
	return true;
}

void ppc_freeze(const struct ppc_cpu *cpu);

static inline void ppc_end_interrupt(struct ppc_cpu *cpu)
{
	cpu->serving = false;
	if (!cpu->counting)
		ppc_freeze(cpu);
}

#endif /* XPMU_PPC_COUNTERS_H */
