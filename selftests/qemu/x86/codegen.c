// SPDX-License-Identifier: GPL-2.0-or-later
/* Generating the code that reports to the PMU, in the two ways that pmu.h describes. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg-op.h"
#include "exec/helper-proto.h"
#include "exec/helper-gen.h"
#include "codegen.h"

#define REPORT(field)	(offsetof(CPUX86State, pmu_report) + offsetof(struct x86_pmu_report, field))

/* Every instruction adds to one of these, so they are globals that can stay in a host register. */
static TCGv_i64 kernel_tally, user_tally;

void x86_pmu_gen_init(void)
{
	kernel_tally = tcg_global_mem_new_i64(cpu_env, REPORT(tally[false]), "pmu_tally_os");
	user_tally = tcg_global_mem_new_i64(cpu_env, REPORT(tally[true]), "pmu_tally_usr");
}

static TCGv_i64 tally_of_ring(uint32_t hflags)
{
	return hflags & HF_CPL_MASK ? user_tally : kernel_tally;
}

static void gen_check_limit(TCGv_i64 tally)
{
	TCGLabel *below = gen_new_label();
	TCGv_i64 limit = tcg_temp_new_i64();

	tcg_gen_ld_i64(limit, cpu_env, REPORT(tally_limit));
	tcg_gen_brcond_i64(TCG_COND_LTU, tally, limit, below);
	tcg_temp_free_i64(limit);
	gen_helper_pmu_tally(cpu_env);
	gen_set_label(below);
}

void x86_pmu_gen_start(uint32_t hflags, bool first_in_block)
{
	if (hflags & HF_PMU_STEP_MASK)
		gen_helper_pmu_step(cpu_env);
	else if ((hflags & HF_PMU_TALLY_MASK) && first_in_block)
		gen_check_limit(tally_of_ring(hflags));
}

/* Make the load or store @op leave its address at @offset in env, for PEBS. */
static void save_address(uint32_t hflags, TCGOp *op, size_t offset)
{
	TCGOp *save;

	/* On a 32-bit host, the address would be in two of the op's arguments. */
	if (!(hflags & HF_PMU_STEP_MASK) || TCG_TARGET_REG_BITS < TARGET_LONG_BITS)
		return;

	save = tcg_op_insert_before(tcg_ctx, op, INDEX_op_st_i64);
	save->args[0] = op->args[1];
	save->args[1] = tcgv_ptr_arg(cpu_env);
	save->args[2] = offset;
}

/* Reading the generated ops saves a hook in each of the translator's many loads and stores. */
static uint32_t memory_events(uint32_t hflags, TCGOp *before)
{
	uint32_t events = 0;

	for (TCGOp *op = QTAILQ_NEXT(before, link); op; op = QTAILQ_NEXT(op, link)) {
		switch (op->opc) {
		case INDEX_op_qemu_ld_i32:
		case INDEX_op_qemu_ld_i64:
			events |= PMU_EV_LOAD;
			save_address(hflags, op, REPORT(load_address));
			break;
		case INDEX_op_qemu_st_i32:
		case INDEX_op_qemu_st8_i32:
		case INDEX_op_qemu_st_i64:
			events |= PMU_EV_STORE;
			save_address(hflags, op, REPORT(store_address));
			break;
		default:
			break;
		}
	}
	return events;
}

void x86_pmu_gen_retire(uint32_t hflags, TCGOp *before, uint32_t events)
{
	TCGv_i64 tally = tally_of_ring(hflags);

	if (!(hflags & HF_PMU_MASK))
		return;

	events |= PMU_EV_INSN | memory_events(hflags, before);
	if (events & (PMU_EV_TAKEN | PMU_EV_NOT_TAKEN))
		events |= PMU_EV_BRANCH;
	/* With parallel CPUs, an atomic access is hidden in a helper. */
	if (events & PMU_EV_LOCKED)
		events |= PMU_EV_ACCESS;

	if (hflags & HF_PMU_STEP_MASK)
		tcg_gen_st_i32(tcg_constant_i32((int32_t)events), cpu_env, REPORT(retired));
	else
		tcg_gen_addi_i64(tally, tally, (int64_t)x86_pmu_tally_of(events));
}
