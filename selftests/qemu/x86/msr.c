// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * RDMSR, WRMSR and RDPMC. Unlike QEMU's other MSRs, these raise #GP for a
 * reserved bit or a register that the CPU lacks, so that a driver's mistakes show.
 */
#include "qemu/osdep.h"
#include "state.h"

#define MSR_LOAD_MICROCODE	0x079
#define MSR_PMC			0x0c1
#define MSR_TSX_FORCE_ABORT	0x10f
#define MSR_SELECT		0x186
#define MSR_OFFCORE_RSP		0x1a6
#define MSR_DEBUGCTL		0x1d9
#define MSR_FIXED_CTR		0x309
#define MSR_FIXED_CTRL		0x38d
#define MSR_STATUS		0x38e
#define MSR_GLOBAL_CTRL		0x38f
#define MSR_STATUS_RESET	0x390
#define MSR_STATUS_SET		0x391
#define MSR_IN_USE		0x392
#define MSR_PEBS_ENABLE		0x3f1
#define MSR_PEBS_LD_LAT		0x3f6
#define MSR_PEBS_FRONTEND	0x3f7
#define MSR_FULL_PMC		0x4c1
#define MSR_DS_AREA		0x600
#define MSR_K7_SELECT		0xc0010000
#define MSR_K7_CTR		0xc0010004
#define MSR_F15H_PAIRS		0xc0010200	/* a select, then its counter */

#define CAP_PEBS_TRAP		BIT(6)
#define CAP_PEBS_REGS		BIT(7)
#define CAP_PEBS_FORMAT(n)	((n) << 8)
#define CAP_FULL_WIDTH		BIT(13)

#define MISC_PERFMON		BIT(7)
#define MISC_NO_BTS		BIT(11)
#define MISC_NO_PEBS		BIT(12)

#define IN_USE_PMI		BIT_ULL(63)
#define RDPMC_FIXED		BIT(30)

enum reg_kind {
	REG_FOREIGN,		/* no PMU has it */
	REG_ABSENT,		/* this one does not */
	REG_PLAIN,
	REG_CONSTANT,
	REG_COUNTER,
	REG_COUNTER_32,		/* a write is sign-extended from bit 31 */
	REG_STATUS_RESET,
	REG_STATUS_SET,
};

struct reg {
	enum reg_kind kind;
	uint64_t valid;		/* the bits that may be written as 1 */
	uint64_t *storage;
	uint64_t value;		/* of a constant; for a counter, its number */
};

static struct reg only_if(bool exists, struct reg reg)
{
	return exists ? reg : (struct reg){ REG_ABSENT };
}

static struct reg plain(uint64_t *storage, uint64_t valid)
{
	return (struct reg){ REG_PLAIN, valid, storage };
}

static struct reg constant(uint64_t value)
{
	return (struct reg){ REG_CONSTANT, .value = value };
}

static struct reg counter(struct x86_pmu *pmu, unsigned int n, enum reg_kind kind, uint64_t valid)
{
	return only_if(pmu->present & BIT_ULL(n), (struct reg){ kind, valid, NULL, n });
}

static struct reg event_select(struct x86_pmu *pmu, unsigned int n)
{
	uint64_t valid = UINT32_MAX | pmu->model->amd_select_bits;

	if (pmu->model->version < 3)
		valid &= ~SELECT_ANY_THREAD;
	return only_if(n < pmu->num_general, plain(&pmu->counter[n].select, valid));
}

static uint64_t capabilities(const struct pmu_model *model)
{
	return model->lbr_format | CAP_PEBS_TRAP | CAP_PEBS_REGS |
	       CAP_PEBS_FORMAT(model->pebs_format) |
	       (model->full_width_writes ? CAP_FULL_WIDTH : 0);
}

/* There is no branch trace store, so its bits are reserved. */
static uint64_t debugctl_bits(const struct pmu_model *model)
{
	uint64_t bits = DEBUGCTL_LBR | DEBUGCTL_BTF;

	if (model->version >= 2)
		bits |= DEBUGCTL_FREEZE_LBR | DEBUGCTL_FREEZE_CTR | DEBUGCTL_FREEZE_SMM;
	return bits | (model->uncore_pmi ? DEBUGCTL_UNCORE_PMI : 0);
}

static uint64_t status_bits(struct x86_pmu *pmu)
{
	uint64_t bits = pmu->present | STATUS_BUFFER | STATUS_CHANGED;

	if (pmu->model->version >= 4)
		bits |= STATUS_LBR_FROZEN | STATUS_CTR_FROZEN | STATUS_ASCI;
	return bits | (pmu->model->uncore_pmi ? STATUS_UNCORE : 0);
}

static uint64_t pebs_enable_bits(const struct pmu_model *model)
{
	uint64_t counters = BIT_ULL(model->pebs_counters) - 1;

	return counters | (model->pebs_format ? counters * PEBS_LATENCY(0) : 0) |
	       (model->precise_store ? PEBS_PRECISE_STORE : 0);
}

static uint64_t in_use(struct x86_pmu *pmu)
{
	uint64_t used = pmu->pebs_enable ? IN_USE_PMI : 0;

	for (int n = 0; n < pmu->num_general; n++) {
		used |= pmu->counter[n].select & 0xff ? BIT_ULL(n) : 0;
		used |= pmu->counter[n].select & SELECT_INT ? IN_USE_PMI : 0;
	}
	for (int n = PMU_FIRST_FIXED; n < PMU_MAX_COUNTER; n++) {
		unsigned int ctrl = pmu->fixed_ctrl >> 4 * (n - PMU_FIRST_FIXED);

		used |= ctrl & (FIXED_OS | FIXED_USR) ? BIT_ULL(n) : 0;
		used |= ctrl & FIXED_INT ? IN_USE_PMI : 0;
	}
	return used;
}

static struct reg find_intel(struct x86_pmu *pmu, uint32_t msr)
{
	const struct pmu_model *model = pmu->model;
	bool v2 = model->version >= 2, v4 = model->version >= 4;

	switch (msr) {
	case MSR_PMC ... MSR_PMC + PMU_MAX_GENERAL - 1:
		return counter(pmu, msr - MSR_PMC, REG_COUNTER_32, UINT64_MAX);
	case MSR_FULL_PMC ... MSR_FULL_PMC + PMU_MAX_GENERAL - 1:
		return only_if(model->full_width_writes,
			       counter(pmu, msr - MSR_FULL_PMC, REG_COUNTER, pmu->value_mask));
	case MSR_SELECT ... MSR_SELECT + PMU_MAX_GENERAL - 1:
		return event_select(pmu, msr - MSR_SELECT);
	case MSR_FIXED_CTR ... MSR_FIXED_CTR + PMU_NUM_FIXED - 1:
		return counter(pmu, PMU_FIRST_FIXED + msr - MSR_FIXED_CTR, REG_COUNTER,
			       pmu->value_mask);
	case MSR_FIXED_CTR + PMU_NUM_FIXED:
		return (struct reg){ REG_ABSENT };
	case MSR_FIXED_CTRL:
		return only_if(v2, plain(&pmu->fixed_ctrl, model->version >= 3 ? 0xfff : 0xbbb));
	case MSR_GLOBAL_CTRL:
		return only_if(v2, plain(&pmu->global_ctrl, pmu->present));
	case MSR_STATUS:
		return only_if(v2, constant(pmu->status));
	case MSR_STATUS_RESET:
		return only_if(v2, (struct reg){ REG_STATUS_RESET, status_bits(pmu) });
	case MSR_STATUS_SET:
		return only_if(v4,
			       (struct reg){ REG_STATUS_SET, status_bits(pmu) & ~STATUS_CHANGED });
	case MSR_IN_USE:
		return only_if(v4, constant(in_use(pmu)));
	case MSR_IA32_PERF_CAPABILITIES:
		return only_if(v2, constant(capabilities(model)));
	case MSR_OFFCORE_RSP ... MSR_OFFCORE_RSP + 1:
		return only_if(msr - MSR_OFFCORE_RSP < model->offcore_msrs,
			       plain(&pmu->core->offcore[msr - MSR_OFFCORE_RSP],
				     model->offcore_bits));
	case MSR_TSX_FORCE_ABORT:
		return only_if(pmu->options->tsx_force_abort, plain(&pmu->tsx_force_abort, 1));
	case MSR_DS_AREA:
		return only_if(model->pebs_counters, plain(&pmu->ds_area, UINT64_MAX));
	case MSR_PEBS_ENABLE:
		return only_if(model->pebs_counters,
			       plain(&pmu->pebs_enable, pebs_enable_bits(model)));
	case MSR_PEBS_LD_LAT:
		return only_if(model->pebs_format, plain(&pmu->latency_threshold, 0xffff));
	case MSR_PEBS_FRONTEND:
		return only_if(model->frontend_bits, plain(&pmu->frontend, model->frontend_bits));
	default:
		return (struct reg){ REG_FOREIGN };
	}
}

/* The older addresses remain as other names for the first four counters. */
static struct reg find_amd(struct x86_pmu *pmu, uint32_t msr)
{
	unsigned int n = (msr - MSR_F15H_PAIRS) / 2;

	switch (msr) {
	case MSR_K7_SELECT ... MSR_K7_SELECT + 3:
		return event_select(pmu, msr - MSR_K7_SELECT);
	case MSR_K7_CTR ... MSR_K7_CTR + 3:
		return counter(pmu, msr - MSR_K7_CTR, REG_COUNTER, UINT64_MAX);
	case MSR_F15H_PAIRS ... MSR_F15H_PAIRS + 11:
		return only_if(pmu->num_general > 4,
			       msr & 1 ? counter(pmu, n, REG_COUNTER, UINT64_MAX) :
					 event_select(pmu, n));
	default:
		return (struct reg){ REG_FOREIGN };
	}
}

static struct reg find_register(struct x86_pmu *pmu, uint32_t msr)
{
	bool amd = pmu->model->amd;
	struct reg reg = find_intel(pmu, msr);

	if (reg.kind != REG_FOREIGN)
		return only_if(!amd, reg);
	reg = find_amd(pmu, msr);
	if (reg.kind != REG_FOREIGN)
		return only_if(amd, reg);
	if (msr == MSR_DEBUGCTL && !amd)
		return plain(&pmu->debugctl, debugctl_bits(pmu->model));
	return reg;
}

enum x86_pmu_access x86_pmu_rdmsr(CPUX86State *env, uint32_t msr, uint64_t *val)
{
	struct x86_pmu *pmu = env->pmu;
	struct reg reg = find_register(pmu, msr);

	if (msr == MSR_IA32_MISC_ENABLE && !pmu->model->amd) {
		*val = (env->msr_ia32_misc_enable & ~MISC_NO_PEBS) | MISC_PERFMON | MISC_NO_BTS |
		       (pmu->model->pebs_counters ? 0 : MISC_NO_PEBS);
		return PMU_MSR_DONE;
	}

	switch (reg.kind) {
	case REG_FOREIGN:
		return pmu_lbr_rdmsr(pmu, msr, val);
	case REG_ABSENT:
		return PMU_MSR_FAULT;
	case REG_PLAIN:
		*val = qatomic_read(reg.storage);
		break;
	case REG_COUNTER:
	case REG_COUNTER_32:
		*val = pmu_read_counter(pmu, reg.value);
		break;
	default:
		*val = reg.value;
		break;
	}
	return PMU_MSR_DONE;
}

static bool is_canonical(uint64_t address)
{
	return sextract64(address, 0, 48) == address;
}

static void write_counter(struct x86_pmu *pmu, unsigned int n, uint64_t val)
{
	pmu->counter[n].value = val & pmu->value_mask;
	qatomic_set(&pmu->counter[n].leaked, 0);
	pmu->pebs_armed &= ~BIT_ULL(n);
}

/* QEMU still does the write. */
static enum x86_pmu_access watch_efer(struct x86_pmu *pmu, uint64_t val)
{
	if (!pmu->in_guest && pmu->has_svm != !!(val & MSR_EFER_SVME)) {
		pmu_fold_tallies(pmu);
		pmu->has_svm = !pmu->has_svm;
		pmu_decode(pmu);
		pmu_retire_wrmsr(pmu);
	}
	return PMU_MSR_UNKNOWN;
}

enum x86_pmu_access x86_pmu_wrmsr(CPUX86State *env, uint32_t msr, uint64_t val)
{
	struct x86_pmu *pmu = env->pmu;
	struct reg reg = find_register(pmu, msr);
	int n;

	if (msr == MSR_EFER)
		return watch_efer(pmu, val);
	if (msr == MSR_LOAD_MICROCODE && !pmu->model->amd)
		return pmu_load_microcode(pmu, val);
	if (reg.kind == REG_FOREIGN)
		return pmu_lbr_wrmsr(pmu, msr, val);
	if (reg.kind == REG_ABSENT || reg.kind == REG_CONSTANT || (val & ~reg.valid) ||
	    (msr == MSR_DS_AREA && !is_canonical(val)))
		return PMU_MSR_FAULT;

	pmu_fold_tallies(pmu);
	switch (reg.kind) {
	case REG_COUNTER:
		write_counter(pmu, reg.value, val);
		break;
	case REG_COUNTER_32:
		write_counter(pmu, reg.value, sextract64(val, 0, 32));
		break;
	case REG_STATUS_RESET:
		pmu->status &= ~val;
		break;
	case REG_STATUS_SET:
		pmu->status |= val;
		break;
	default:
		qatomic_set(reg.storage, val);
		break;
	}
	/* The state of the previous event must not hide the first edge of a new one. */
	for_each_counter(n, pmu->present)
		pmu->counter[n].was_true &= reg.storage != &pmu->counter[n].select;
	pmu->pebs_armed &= pmu->pebs_enable;
	pmu_decode(pmu);
	pmu_retire_wrmsr(pmu);
	return PMU_MSR_DONE;
}

bool x86_pmu_rdpmc(CPUX86State *env, uint32_t index, uint64_t *val)
{
	struct x86_pmu *pmu = env->pmu;
	uint32_t n = index & ~RDPMC_FIXED;

	if (n >= PMU_MAX_GENERAL)
		return false;
	n += index & RDPMC_FIXED ? PMU_FIRST_FIXED : 0;
	if (!(pmu->present & BIT_ULL(n)))
		return false;
	*val = pmu_read_counter(pmu, n);
	return true;
}
