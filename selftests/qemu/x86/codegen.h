/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What QEMU's translator calls to make its code report to the PMU. @hflags are the block's. */
#ifndef X86_PMU_CODEGEN_H
#define X86_PMU_CODEGEN_H

#include "pmu.h"
#include "tcg/tcg.h"

void x86_pmu_gen_init(void);

/* With HF_PMU_STEP, the caller must first bring EIP and the flags up to date. */
void x86_pmu_gen_start(uint32_t hflags, bool first_in_block);

/*
 * Call this on every way out of an instruction, once it can no longer fault.
 * Its code is all that follows the op @before. The loads and stores in that
 * code are added to @events.
 */
void x86_pmu_gen_retire(uint32_t hflags, TCGOp *before, uint32_t events);

#endif /* X86_PMU_CODEGEN_H */
