// SPDX-License-Identifier: GPL-2.0-or-later
/* The CPU's properties, and the PMU's creation, reset and CPUID leaves. */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "sysemu/reset.h"
#include "sysemu/tcg.h"
#include "state.h"

#define ARCHITECTURAL_EVENTS	7
#define INTEL_CYCLES		0x3c
#define AMD_CYCLES		0x76
#define CPUID_TSX_FORCE_ABORT	BIT(13)

static Property properties[] = {
	DEFINE_PROP_STRING("pmu-model", X86CPU, pmu_options.model),
	DEFINE_PROP_UINT8("pmu-counters", X86CPU, pmu_options.counters, 0),
	DEFINE_PROP_UINT32("pmu-skid", X86CPU, pmu_options.skid, 5),
	DEFINE_PROP_UINT32("pmu-lose-pmi", X86CPU, pmu_options.lose_pmi, 0),
	DEFINE_PROP_UINT64("pmu-firmware", X86CPU, pmu_options.firmware, 0),
	DEFINE_PROP_STRING("pmu-lbr", X86CPU, pmu_options.lbr),
	DEFINE_PROP_BOOL("pmu-late-freeze", X86CPU, pmu_options.late_freeze, false),
	DEFINE_PROP_BOOL("pmu-pebs-shadow", X86CPU, pmu_options.pebs_shadow, false),
	DEFINE_PROP_BOOL("pmu-tsx-force-abort", X86CPU, pmu_options.tsx_force_abort, false),
};

void x86_pmu_add_properties(X86CPU *cpu)
{
	for (size_t i = 0; i < ARRAY_SIZE(properties); i++)
		qdev_property_add_static(DEVICE(cpu), &properties[i]);
}

/* Firmware that uses a counter leaves it counting cycles. */
static void hold_for_firmware(struct x86_pmu *pmu, int n)
{
	if (n >= PMU_FIRST_FIXED) {
		pmu->fixed_ctrl |= (FIXED_OS | FIXED_USR) << 4 * (n - PMU_FIRST_FIXED);
	} else {
		pmu->counter[n].select = SELECT_ENABLE | SELECT_OS | SELECT_USR |
					 (pmu->model->amd ? AMD_CYCLES : INTEL_CYCLES);
	}
	pmu->global_ctrl |= BIT_ULL(n);
}

static void pmu_reset(void *opaque)
{
	struct x86_pmu *pmu = opaque;
	int n;

	memset(&pmu->start_reset_fields, 0,
	       sizeof(*pmu) - offsetof(struct x86_pmu, start_reset_fields));
	memset(pmu->env->pmu_report.tally, 0, sizeof(pmu->env->pmu_report.tally));
	pmu->global_ctrl = BIT_ULL(pmu->num_general) - 1;
	for_each_counter(n, pmu->options->firmware)
		hold_for_firmware(pmu, n);
	pmu_decode(pmu);
	pmu_choose_mode(pmu);
}

/* INIT leaves the PMU alone, but it has cleared hflags and EFER. */
void x86_pmu_after_init(CPUX86State *env)
{
	pmu_fold_tallies(env->pmu);
	env->pmu->has_svm = false;
	pmu_decode(env->pmu);
	pmu_choose_mode(env->pmu);
}

static bool same_core(const X86CPU *a, const X86CPU *b)
{
	return a->socket_id == b->socket_id && a->die_id == b->die_id && a->core_id == b->core_id;
}

/* The core's registers are kept by the first of its threads. */
static void join_core(X86CPU *cpu, struct x86_pmu *pmu)
{
	pmu->core = &pmu->own_core;
	for (int index = 0; index < CPU(cpu)->cpu_index && !pmu->sibling; index++) {
		X86CPU *other = X86_CPU(qemu_get_cpu(index));

		if (other && other->env.pmu && same_core(cpu, other))
			pmu->sibling = other->env.pmu;
	}
	if (!pmu->sibling)
		return;

	pmu->sibling->sibling = pmu;
	if (pmu->model->core_scope)
		pmu->core = pmu->sibling->core;
}

static const struct pmu_model *find_model(const char *name)
{
	static const struct pmu_model *const vendors[] = { pmu_intel_models, pmu_amd_models };

	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++) {
		for (const struct pmu_model *model = vendors[i]; model->name; model++) {
			if (!strcmp(model->name, name))
				return model;
		}
	}
	return NULL;
}

static bool apply_options(struct x86_pmu *pmu, Error **errp)
{
	const struct x86_pmu_options *options = pmu->options;
	const struct pmu_model *model = find_model(options->model);

	if (!model) {
		error_setg(errp, "unknown pmu-model '%s'", options->model);
		return false;
	}
	pmu->model = model;
	pmu->value_mask = MAKE_64BIT_MASK(0, model->width);

	pmu->num_general = options->counters ?: model->counters;
	if (pmu->num_general != model->counters && pmu->num_general != model->max_counters) {
		error_setg(errp, "pmu-model '%s' cannot have %u counters", model->name,
			   pmu->num_general);
		return false;
	}
	pmu->present = MAKE_64BIT_MASK(0, pmu->num_general);
	if (model->version >= 2)
		pmu->present |= MAKE_64BIT_MASK(PMU_FIRST_FIXED, PMU_NUM_FIXED);
	if (options->firmware & ~pmu->present) {
		error_setg(errp, "pmu-firmware names a counter that '%s' lacks", model->name);
		return false;
	}

	if (!options->lbr || !strcmp(options->lbr, "on")) {
		pmu->lbr_presence = LBR_WORKS;
	} else if (!strcmp(options->lbr, "fault")) {
		pmu->lbr_presence = LBR_FAULTS;
	} else if (!strcmp(options->lbr, "zero")) {
		pmu->lbr_presence = LBR_READS_ZERO;
	} else {
		error_setg(errp, "pmu-lbr must be 'on', 'fault' or 'zero'");
		return false;
	}
	return true;
}

bool x86_pmu_realize(X86CPU *cpu, Error **errp)
{
	struct x86_pmu *pmu;

	if (!cpu->pmu_options.model)
		return true;
	if (!tcg_enabled()) {
		error_setg(errp, "pmu-model needs TCG");
		return false;
	}

	pmu = g_new0(struct x86_pmu, 1);
	pmu->env = &cpu->env;
	pmu->options = &cpu->pmu_options;
	if (!apply_options(pmu, errp)) {
		g_free(pmu);
		return false;
	}
	join_core(cpu, pmu);
	pmu_wake_after_sleep();

	pmu_reset(pmu);
	qemu_register_reset(pmu_reset, pmu);
	cpu->env.pmu = pmu;
	return true;
}

void x86_pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
		   uint32_t *edx)
{
	struct x86_pmu *pmu = env->pmu;
	const struct pmu_model *model = pmu->model;

	if (leaf == 1 && model->version >= 2) {
		*ecx |= CPUID_EXT_PDCM | CPUID_EXT_DTES64;
		*edx |= CPUID_DTS;
	} else if (leaf == 7 && pmu->options->tsx_force_abort) {
		*edx |= CPUID_TSX_FORCE_ABORT;
	} else if (leaf == 0xa && model->version) {
		*eax = model->version | pmu->num_general << 8 | model->width << 16 |
		       ARCHITECTURAL_EVENTS << 24;
		*ebx = model->absent_events;
		*edx = model->version >= 2 ? PMU_NUM_FIXED | model->width << 5 : 0;
	} else if (leaf == 0x80000001 && model->amd && pmu->num_general > 4) {
		*ecx |= CPUID_EXT3_PERFCORE;
	}
}
