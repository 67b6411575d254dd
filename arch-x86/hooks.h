/* SPDX-License-Identifier: GPL-2.0 */
/* What patches/ has the stock x86 driver call. */
#ifndef XPMU_X86_HOOKS_H
#define XPMU_X86_HOOKS_H

struct pmu;

/* Returns 0 if xpmu now drives the core PMU. It borrows @stock's control of RDPMC. */
int xpmu_x86_take_over(const struct pmu *stock);

/* These do nothing unless it does. A task that may use RDPMC is about to run: */
void xpmu_x86_wipe_idle_counters(void);
/* KVM has turned SVM on or off on this CPU: */
void xpmu_amd_svm_changed(void);

#endif /* XPMU_X86_HOOKS_H */
