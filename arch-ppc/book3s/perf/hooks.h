/* SPDX-License-Identifier: GPL-2.0 */
/* What the hooks in the stock driver and in PowerNV's idle code use. */
#ifndef XPMU_PPC_HOOKS_H
#define XPMU_PPC_HOOKS_H

#include <linux/perf_event.h>

/* Only its name, its number of counters and its flags are filled in. */
extern struct power_pmu xpmu_power_pmu;

/* Returns 0 if xpmu now drives the core PMU. Otherwise it has left no trace. */
int xpmu_ppc_take_over(void);

DECLARE_PER_CPU(bool, xpmu_ppc_is_in_use);

/* Whether any counter of this CPU is in use. Every interrupt may ask. */
static inline bool xpmu_ppc_in_use(void)
{
	return __this_cpu_read(xpmu_ppc_is_in_use);
}

/* What PMC @index + 1 held when the interrupt that is being served came; otherwise 0. */
unsigned long xpmu_ppc_sampled_pmc(int index);

/* With interrupts hard-disabled. They do nothing unless xpmu has events on this CPU. */
void xpmu_ppc_before_deep_stop(void);
void xpmu_ppc_after_state_loss(void);

#endif /* XPMU_PPC_HOOKS_H */
