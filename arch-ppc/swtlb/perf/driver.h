/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the software TLB-miss backend share in the kernel. */
#ifndef XPMU_PPC_SWTLB_DRIVER_H
#define XPMU_PPC_SWTLB_DRIVER_H

#include "core/backend.h"
#include "counters.h"

/**
 * struct swtlb_area - one CPU's
 * @slot: by SWTLB_SLOT()
 * @resume_ip: on the e500, SRR0 on the way from the refill to the interrupt
 * @resume_msr: and SRR1
 * @work_pending: the flag that has the decrementer's handler look for work
 */
struct swtlb_area {
	struct swtlb_slot slot[SWTLB_SLOTS];
	u32 resume_ip;
	u32 resume_msr;
	u8 *work_pending;
} __aligned(1 << SWTLB_AREA_SHIFT);

/* By CPU */
extern struct swtlb_area xpmu_swtlb_areas[];

/* By side: the instruction of a miss handler that may branch to its hook instead. */
struct swtlb_detour {
	s32 *site;
	unsigned long hook;
};

extern const struct swtlb_detour xpmu_swtlb_detours[];

/* open.c */
int swtlb_open(struct perf_event *event, struct xpmu_reason *reason);
void swtlb_close(struct perf_event *event);

/* samples.c */
void swtlb_fill_sample(struct perf_event *event, const struct swtlb_miss *miss,
		       struct perf_sample_data *data, struct pt_regs **regs);
/* At each interrupt: how many misses must pass unsampled if the CPU is to get anywhere. */
unsigned int swtlb_misses_to_skip(const struct pt_regs *regs);

#endif /* XPMU_PPC_SWTLB_DRIVER_H */
