/* SPDX-License-Identifier: GPL-2.0 */
/* What the hooks in arch/powerpc use for the software TLB-miss counter. */
#ifndef XPMU_PPC_SWTLB_HOOKS_H
#define XPMU_PPC_SWTLB_HOOKS_H

#include <linux/percpu.h>
#include <linux/types.h>

struct perf_event;
struct pt_regs;

/* In time.c */
DECLARE_PER_CPU(u8, irq_work_pending);

/* Whether it counts this generic event, which the CPU's own driver must then pass on. */
bool xpmu_swtlb_takes(const struct perf_event *event);

/* From the decrementer's handler: serve a slot that ran out with interrupts off. */
void xpmu_swtlb_catch_up(struct pt_regs *regs);

/* From a miss handler, in place of its return. */
void xpmu_swtlb_exception(struct pt_regs *regs);

#endif /* XPMU_PPC_SWTLB_HOOKS_H */
