/* SPDX-License-Identifier: GPL-2.0 */
/* Finding out whether the CPU has the registers that its PVR promises. */
#ifndef XPMU_PPC_FSL_DETECT_H
#define XPMU_PPC_FSL_DETECT_H

#include <linux/notifier.h>

/*
 * Called with the instruction and the registers when an mfpmr or mtpmr in the kernel takes a
 * program check. A notifier that has dealt with it returns NOTIFY_STOP.
 */
extern struct atomic_notifier_head xpmu_fsl_traps;

/* Return those of @counters that this CPU has. If it has none, log why. */
unsigned long fsl_detect_counters(unsigned long counters);

#endif /* XPMU_PPC_FSL_DETECT_H */
