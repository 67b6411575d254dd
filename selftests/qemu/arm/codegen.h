/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What QEMU's translator calls to make its code keep the tallies. */
#ifndef ARM_PMU_CODEGEN_H
#define ARM_PMU_CODEGEN_H

#include "pmu.h"

/* The translator keeps this for the block that it is working on. */
struct arm_pmu_gen {
	/* Without a model, the functions below generate nothing. */
	bool enabled;
	/* The translator sets these when the instruction loads or stores. */
	bool load, store;
	/* Whether the block ends with a branch, and what to tally if its condition fails */
	bool branch;
	enum arm_pmu_tally skipped;
};

void arm_pmu_gen_init(void);
void arm_pmu_gen_block_start(struct arm_pmu_gen *gen);
void arm_pmu_gen_insn_start(struct arm_pmu_gen *gen);
void arm_pmu_gen_insn_end(struct arm_pmu_gen *gen, bool indirect_branch);
void arm_pmu_gen_direct_branch(struct arm_pmu_gen *gen);

/* Call this before the mode changes, so that the instruction counts in the old one. */
void arm_pmu_gen_exception_return(struct arm_pmu_gen *gen);

/* Call this on the path that is taken when the block's last instruction fails its condition. */
void arm_pmu_gen_condition_failed(struct arm_pmu_gen *gen);

#endif /* ARM_PMU_CODEGEN_H */
