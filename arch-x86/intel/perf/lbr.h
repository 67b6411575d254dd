/* SPDX-License-Identifier: GPL-2.0 */
/* The LBR's registers. */
#ifndef XPMU_X86_INTEL_LBR_H
#define XPMU_X86_INTEL_LBR_H

#include "driver.h"

#define RECORDING	(DEBUGCTLMSR_LBR | DEBUGCTLMSR_FREEZE_LBRS_ON_PMI)

/* These flags are in the top bits of LBR_FROM, or in LBR_INFO from format 5 on. */
#define MISPREDICTED	BIT_ULL(63)
#define IN_TRANSACTION	BIT_ULL(62)
#define ABORTED		BIT_ULL(61)
#define TOP_ADDRESS_BIT	60
#define CYCLES		GENMASK_ULL(15, 0)

/* The formats that IA32_PERF_CAPABILITIES can name, as far as they differ for us */
enum { FORMAT_32_BITS, FORMAT_MISPREDICTS = 3, FORMAT_TRANSACTIONS, FORMAT_INFO_MSRS };

/* Set @bits of RECORDING, and clear the others. */
static inline void lbr_set_control(u64 bits)
{
	wrmsrl(MSR_IA32_DEBUGCTLMSR, (intel_read_msr(MSR_IA32_DEBUGCTLMSR) & ~RECORDING) | bits);
}

static inline unsigned int lbr_newest_slot(void)
{
	return intel_read_msr(MSR_LBR_TOS) & (this_intel()->model->lbr_depth - 1);
}

#endif /* XPMU_X86_INTEL_LBR_H */
