// SPDX-License-Identifier: GPL-2.0-or-later
/* Putting the model's registers in the place of QEMU's own. */
#include "qemu/osdep.h"
#include "cp15.h"

static int id_of(const ARMCPRegInfo *info)
{
	return info->crn << 8 | info->crm << 4 | info->opc2;
}

static uint64_t read_register(CPUARMState *env, const ARMCPRegInfo *info)
{
	const struct pmu_register_set *set = info->opaque;
	struct arm_pmu *pmu = env_archcpu(env)->pmu_model;

	pmu_resume(pmu, pmu_pause(pmu));
	return set->read(pmu, id_of(info));
}

static void write_register(CPUARMState *env, const ARMCPRegInfo *info, uint64_t value)
{
	const struct pmu_register_set *set = info->opaque;
	struct arm_pmu *pmu = env_archcpu(env)->pmu_model;
	int64_t now = pmu_pause(pmu);

	set->write(pmu, id_of(info), value);
	pmu_resume(pmu, now);
}

/* PMUSERENR stays QEMU's own register. */
static CPAccessResult check_access(CPUARMState *env, const ARMCPRegInfo *info, bool isread)
{
	if (arm_current_el(env) == 0 && !(env->cp15.c9_pmuserenr & 1))
		return CP_ACCESS_TRAP;
	return CP_ACCESS_OK;
}

static void define_set(ARMCPU *cpu, const struct pmu_register_set *set)
{
	for (const struct pmu_register *reg = set->registers; reg->name; reg++) {
		const ARMCPRegInfo info = {
			.name = reg->name,
			.cp = 15,
			.crn = extract32(reg->id, 8, 4),
			.crm = extract32(reg->id, 4, 4),
			.opc2 = extract32(reg->id, 0, 4),
			.type = ARM_CP_OVERRIDE | ARM_CP_NO_RAW | ARM_CP_IO,
			.access = reg->access,
			.accessfn = check_access,
			.readfn = read_register,
			.writefn = write_register,
		};

		define_one_arm_cp_reg_with_opaque(cpu, &info, (void *)set);
	}
}

void arm_pmu_define_registers(ARMCPU *cpu)
{
	const struct arm_pmu *pmu = cpu->pmu_model;

	if (!pmu)
		return;

	if (pmu->model->version == PMU_ARM11)
		define_set(cpu, &pmu_arm11_registers);
	else
		define_set(cpu, &pmu_v1_registers);
	if (pmu->model->version == PMU_V2)
		define_set(cpu, &pmu_v2_registers);
	if (pmu->secure_debug == DEBUG_BY_SDER || pmu->secure_debug == DEBUG_USER)
		define_set(cpu, &pmu_secure_registers);
}
