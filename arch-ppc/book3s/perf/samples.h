/* SPDX-License-Identifier: GPL-2.0 */
/* What the sampling registers and the branch history add to a sample. */
#ifndef XPMU_PPC_SAMPLES_H
#define XPMU_PPC_SAMPLES_H

#include "core/backend.h"

/* Note in @regs what perf_misc_flags() and perf_instruction_pointer() look for there. */
void ppc_annotate_regs(struct pt_regs *regs, unsigned int isa);

/* The backend's sample operation, on annotated @regs. */
enum xpmu_sample ppc_sample(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs **regs);

/* branches.c: this CPU's history, newest first. It lasts until the next call. */
struct perf_branch_stack *ppc_read_branches(const struct perf_event *event);

#endif /* XPMU_PPC_SAMPLES_H */
