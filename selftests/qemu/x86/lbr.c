// SPDX-License-Identifier: GPL-2.0-or-later
/* Last branch records. */
#include "qemu/osdep.h"
#include "state.h"

#define MSR_OLD_LBR_FROM	0x040
#define MSR_OLD_LBR_TO		0x060
#define OLD_MAX_LBR		8
#define MSR_LBR_SELECT		0x1c8
#define MSR_LBR_TOS		0x1c9
#define MSR_LBR_FROM		0x680
#define MSR_LBR_TO		0x6c0
#define MSR_LBR_INFO		0xdc0

/* Bits 0 to 8 of MSR_LBR_SELECT each leave something out. */
#define SELECT_NO_RING_0	BIT(0)
#define SELECT_NO_USER		BIT(1)
#define SELECT_NO_JCC		BIT(2)
#define SELECT_CALL_STACK	BIT(9)

#define DIRECT_CALL_BYTES	5

#define INFO_CYCLES		0xffff
#define INFO_FLAGS		MAKE_64BIT_MASK(61, 3)

bool pmu_lbr_recording(struct x86_pmu *pmu)
{
	return (pmu->debugctl & DEBUGCTL_LBR) && pmu->model->lbr_depth &&
	       !(pmu->status & STATUS_LBR_FROZEN) && pmu->lbr_presence == LBR_WORKS;
}

/* The bits of a FROM register that are flags rather than address */
static uint64_t from_flags(struct x86_pmu *pmu)
{
	switch (pmu->model->lbr_format) {
	case LBR_FORMAT_FLAGS:
		return BIT_ULL(63);
	case LBR_FORMAT_TSX:
		return MAKE_64BIT_MASK(61, 3);
	default:
		return 0;
	}
}

static bool is_filtered(struct x86_pmu *pmu, uint32_t events)
{
	/* PMU_EV_JCC to PMU_EV_FAR are in the order of their filter bits. */
	uint32_t kind = (events & PMU_EV_TAKEN) / PMU_EV_JCC * SELECT_NO_JCC;
	/* A branch belongs to the ring in which it ends. */
	uint32_t ring = pmu->env->hflags & HF_CPL_MASK ? SELECT_NO_USER : SELECT_NO_RING_0;

	return qatomic_read(&pmu->core->lbr_select) & (kind | ring);
}

void pmu_lbr_retire(struct x86_pmu *pmu, uint32_t events)
{
	unsigned int last = pmu->model->lbr_depth - 1;

	if (pmu->lbr_cycles < INFO_CYCLES)
		pmu->lbr_cycles++;
	if (!(events & PMU_EV_TAKEN) || is_filtered(pmu, events))
		return;

	if (pmu->core->lbr_select & SELECT_CALL_STACK) {
		/*
		 * A call of the next instruction only finds out its address, and never returns. The
		 * manual has it left out, but Linux's driver expects to find it: Haswell keeps it.
		 */
		if ((events & PMU_EV_CALL) && pmu->env->eip == pmu->ip + DIRECT_CALL_BYTES &&
		    pmu->model->lbr_format != LBR_FORMAT_TSX)
			return;
		if (events & PMU_EV_RET) {
			pmu->lbr[pmu->lbr_tos] = (struct pmu_branch){};
			pmu->lbr_tos = (pmu->lbr_tos - 1) & last;
			return;
		}
	}

	/* No flag is ever set: all branches are predicted, and there is no TSX. */
	pmu->lbr_tos = (pmu->lbr_tos + 1) & last;
	pmu->lbr[pmu->lbr_tos] = (struct pmu_branch){
		.from = pmu->ip & ~from_flags(pmu),
		.to = pmu->env->eip,
		.info = pmu->lbr_cycles,
	};
	pmu->lbr_cycles = 0;
}

static bool is_lbr_msr(uint32_t msr)
{
	return msr == MSR_LBR_SELECT || msr == MSR_LBR_TOS ||
	       msr - MSR_OLD_LBR_FROM < OLD_MAX_LBR || msr - MSR_OLD_LBR_TO < OLD_MAX_LBR ||
	       msr - MSR_LBR_FROM < PMU_MAX_LBR || msr - MSR_LBR_TO < PMU_MAX_LBR ||
	       msr - MSR_LBR_INFO < PMU_MAX_LBR;
}

/* The register, if this CPU has it, and the bits that may be written as 1 */
static uint64_t *find_register(struct x86_pmu *pmu, uint32_t msr, uint64_t *valid)
{
	const struct pmu_model *model = pmu->model;
	uint32_t from = model->lbr_select_bits ? MSR_LBR_FROM : MSR_OLD_LBR_FROM;
	uint32_t to = model->lbr_select_bits ? MSR_LBR_TO : MSR_OLD_LBR_TO;

	*valid = UINT64_MAX;
	if (!model->lbr_depth || pmu->lbr_presence == LBR_FAULTS)
		return NULL;
	if (msr == MSR_LBR_TOS) {
		*valid = model->lbr_depth - 1;
		return &pmu->lbr_tos;
	}
	if (msr == MSR_LBR_SELECT && model->lbr_select_bits) {
		*valid = model->lbr_select_bits;
		return &pmu->core->lbr_select;
	}
	if (msr - from < model->lbr_depth)
		return &pmu->lbr[msr - from].from;
	if (msr - to < model->lbr_depth)
		return &pmu->lbr[msr - to].to;
	if (msr - MSR_LBR_INFO < model->lbr_depth && model->lbr_format == LBR_FORMAT_INFO) {
		*valid = INFO_FLAGS | INFO_CYCLES;
		return &pmu->lbr[msr - MSR_LBR_INFO].info;
	}
	return NULL;
}

enum x86_pmu_access pmu_lbr_rdmsr(struct x86_pmu *pmu, uint32_t msr, uint64_t *val)
{
	uint64_t valid, *reg = find_register(pmu, msr, &valid);

	if (!reg)
		return is_lbr_msr(msr) ? PMU_MSR_FAULT : PMU_MSR_UNKNOWN;
	*val = qatomic_read(reg);
	return PMU_MSR_DONE;
}

enum x86_pmu_access pmu_lbr_wrmsr(struct x86_pmu *pmu, uint32_t msr, uint64_t val)
{
	uint64_t valid, *reg = find_register(pmu, msr, &valid);

	if (!reg)
		return is_lbr_msr(msr) ? PMU_MSR_FAULT : PMU_MSR_UNKNOWN;
	if (pmu->lbr_presence == LBR_READS_ZERO)
		return PMU_MSR_DONE;
	if (val & ~valid)
		return PMU_MSR_FAULT;
	/* Without TSX, its two flags must be written as the address's sign, and read as 0. */
	if (msr - MSR_LBR_FROM < PMU_MAX_LBR && pmu->model->lbr_format == LBR_FORMAT_TSX) {
		if (sextract64(val, 60, 3) != sextract64(val, 60, 1))
			return PMU_MSR_FAULT;
		val &= ~MAKE_64BIT_MASK(61, 2);
	}
	qatomic_set(reg, val);
	return PMU_MSR_DONE;
}
