// SPDX-License-Identifier: GPL-2.0-or-later
/* The CPU's properties, and the PMU's creation and reset. */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "state.h"

#define CORTEX_A7_MIDR		0x410fc075
#define EVENT_CPU_CYCLES	0x11

static Property properties[] = {
	DEFINE_PROP_BOOL("pmu-model", ARMCPU, pmu_options.model, false),
	DEFINE_PROP_BOOL("pmu-power-loss", ARMCPU, pmu_options.power_loss, false),
	DEFINE_PROP_STRING("pmu-secure-debug", ARMCPU, pmu_options.secure_debug),
	DEFINE_PROP_UINT32("pmu-no-irq", ARMCPU, pmu_options.no_irq_cpus, 0),
	DEFINE_PROP_UINT32("pmu-little-cpus", ARMCPU, pmu_options.little_cpus, 0),
	DEFINE_PROP_UINT32("pmu-irq-delay", ARMCPU, pmu_options.irq_delay, 0),
	DEFINE_PROP_UINT32("pmu-drop-overflow", ARMCPU, pmu_options.drop_overflow, 0),
	DEFINE_PROP_UINT32("pmu-healthy-overflows", ARMCPU, pmu_options.healthy_overflows, 0),
};

void arm_pmu_add_properties(struct Object *cpu)
{
	for (size_t i = 0; i < ARRAY_SIZE(properties); i++)
		qdev_property_add_static(DEVICE(cpu), &properties[i]);
}

/*
 * A reset clears PMCR.E and leaves most else unknown. With pmu-power-loss,
 * unknown is the worst case: every counter is on, flagged and about to overflow.
 */
void arm_pmu_reset(ARMCPU *cpu)
{
	struct arm_pmu *pmu = cpu->pmu_model;
	uint32_t junk;
	int n;

	if (!pmu)
		return;

	junk = pmu->options->power_loss ? pmu->present : 0;
	pmu->control = 0;
	pmu->sder = 0;
	pmu->selected = junk ? 1 : 0;
	pmu->irq_enabled = junk;
	pmu->flags = junk;
	/* The ARM11 cannot stop one counter alone. */
	pmu->enabled = pmu->model->version == PMU_ARM11 ? pmu->present : junk;
	memset(pmu->counter, 0, sizeof(pmu->counter));
	for_each_counter(n, junk) {
		pmu->counter[n].value = -1000 - n;
		pmu->counter[n].type = (PMXEVTYPER_U | EVENT_CPU_CYCLES) & pmu_type_mask(pmu, n);
	}
	timer_del(pmu->timer);
	pmu_resume(pmu, 0);
}

void arm_pmu_power_down(ARMCPU *cpu)
{
	if (cpu->pmu_options.power_loss)
		arm_pmu_reset(cpu);
}

static bool is_among(ARMCPU *cpu, uint32_t cpus)
{
	int index = CPU(cpu)->cpu_index;

	return index < 32 && (cpus & BIT(index));
}

static bool choose_model(struct arm_pmu *pmu, Error **errp)
{
	ARMCPU *cpu = pmu->cpu;

	if (pmu->options->little_cpus && strcmp(cpu->dtb_compatible, "arm,cortex-a15") != 0) {
		error_setg(errp, "pmu-little-cpus needs a Cortex-A15");
		return false;
	}
	/* To software, an A7 differs from an A15 in little but its name and its PMU. */
	if (is_among(cpu, pmu->options->little_cpus)) {
		cpu->dtb_compatible = "arm,cortex-a7";
		cpu->midr = CORTEX_A7_MIDR;
	}

	pmu->model = pmu_find_model(cpu->dtb_compatible);
	if (!pmu->model) {
		error_setg(errp, "pmu-model: there is none for this CPU");
		return false;
	}
	return true;
}

static bool choose_secure_debug(struct arm_pmu *pmu, Error **errp)
{
	static const char *const names[] = {
		[DEBUG_ON] = "on",
		[DEBUG_OFF] = "off",
		[DEBUG_BY_SDER] = "sder",
		[DEBUG_USER] = "user",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(names[i], pmu->options->secure_debug ?: "on")) {
			pmu->secure_debug = i;
			return true;
		}
	}
	error_setg(errp, "pmu-secure-debug must be on, off, sder or user");
	return false;
}

bool arm_pmu_realize(ARMCPU *cpu, Error **errp)
{
	struct arm_pmu *pmu;

	if (!cpu->pmu_options.model)
		return true;

	pmu = g_new0(struct arm_pmu, 1);
	pmu->cpu = cpu;
	pmu->options = &cpu->pmu_options;
	if (!choose_model(pmu, errp) || !choose_secure_debug(pmu, errp)) {
		g_free(pmu);
		return false;
	}
	pmu->present = MAKE_64BIT_MASK(0, pmu->model->counters) | BIT(CCNT);
	pmu->irq_wired = !is_among(cpu, pmu->options->no_irq_cpus);
	pmu_init_counters(pmu);
	cpu->pmu_model = pmu;
	return true;
}
