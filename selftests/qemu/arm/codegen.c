// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Generating the code that keeps the tallies. It is inline and each CPU has its
 * own tallies, so they are exact with several CPUs and without -icount.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg-op.h"
#include "exec/helper-proto.h"
#include "exec/helper-gen.h"
#include "codegen.h"

#define REPORT(field)	(offsetof(ARMCPU, pmu_report) - offsetof(ARMCPU, env) + \
			 offsetof(struct arm_pmu_report, field))

/* Every instruction adds to this tally, so it is a global that can stay in a host register. */
static TCGv_i64 insn_tally;

void arm_pmu_gen_init(void)
{
	insn_tally = tcg_global_mem_new_i64(cpu_env, REPORT(tally[TALLY_INSN]), "pmu_insns");
}

/* The code has no branch, because a branch would end the life of the instruction's temporaries. */
static void gen_tally(struct arm_pmu_gen *gen, enum arm_pmu_tally kind)
{
	TCGv_i64 tally, left, due;

	if (!gen->enabled)
		return;

	tally = tcg_temp_new_i64();
	tcg_gen_ld_i64(tally, cpu_env, REPORT(tally[kind]));
	tcg_gen_addi_i64(tally, tally, 1);
	tcg_gen_st_i64(tally, cpu_env, REPORT(tally[kind]));

	left = tcg_temp_new_i64();
	tcg_gen_ld_i64(left, cpu_env, REPORT(limit[kind]));
	tcg_gen_sub_i64(left, left, tally);

	due = tcg_temp_new_i64();
	tcg_gen_ld_i64(due, cpu_env, REPORT(due));
	tcg_gen_or_i64(due, due, left);
	tcg_gen_st_i64(due, cpu_env, REPORT(due));

	tcg_temp_free_i64(due);
	tcg_temp_free_i64(left);
	tcg_temp_free_i64(tally);
}

void arm_pmu_gen_block_start(struct arm_pmu_gen *gen)
{
	TCGLabel *not_due;
	TCGv_i64 left, due;

	if (!gen->enabled)
		return;

	not_due = gen_new_label();
	left = tcg_temp_new_i64();
	due = tcg_temp_new_i64();
	tcg_gen_ld_i64(left, cpu_env, REPORT(limit[TALLY_INSN]));
	tcg_gen_sub_i64(left, left, insn_tally);
	tcg_gen_ld_i64(due, cpu_env, REPORT(due));
	tcg_gen_or_i64(due, due, left);
	tcg_gen_brcondi_i64(TCG_COND_GE, due, 0, not_due);
	tcg_temp_free_i64(due);
	tcg_temp_free_i64(left);

	gen_helper_pmu_poll(cpu_env);
	gen_set_label(not_due);
}

void arm_pmu_gen_insn_start(struct arm_pmu_gen *gen)
{
	if (gen->enabled)
		tcg_gen_addi_i64(insn_tally, insn_tally, 1);
}

/* An instruction is tallied as one access, and only when none of its accesses can fault. */
static void gen_accesses(struct arm_pmu_gen *gen)
{
	if (gen->load)
		gen_tally(gen, TALLY_LOAD);
	if (gen->store)
		gen_tally(gen, TALLY_STORE);
	gen->load = false;
	gen->store = false;
}

static void gen_branch(struct arm_pmu_gen *gen, enum arm_pmu_tally taken,
		       enum arm_pmu_tally skipped)
{
	gen_tally(gen, taken);
	gen->branch = true;
	gen->skipped = skipped;
}

void arm_pmu_gen_insn_end(struct arm_pmu_gen *gen, bool indirect_branch)
{
	gen_accesses(gen);
	if (indirect_branch)
		gen_branch(gen, TALLY_INDIRECT_TAKEN, TALLY_INDIRECT_SKIPPED);
}

void arm_pmu_gen_direct_branch(struct arm_pmu_gen *gen)
{
	gen_branch(gen, TALLY_DIRECT_TAKEN, TALLY_DIRECT_SKIPPED);
}

void arm_pmu_gen_exception_return(struct arm_pmu_gen *gen)
{
	gen_accesses(gen);
	gen_tally(gen, TALLY_EXCEPTION_RETURN);
}

void arm_pmu_gen_condition_failed(struct arm_pmu_gen *gen)
{
	if (gen->branch)
		gen_tally(gen, gen->skipped);
}
