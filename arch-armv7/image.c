// SPDX-License-Identifier: GPL-2.0
/* For libxpmu: what the backends leave in the registers while a plan's events count. */
#include "armv6.h"
#include "core/plan.h"
#include "core/unit.h"
#include "family.h"

/* ARMv7 reaches these through PMSELR and PMXEVTYPER; the names are Arm's later ones. */
static const char *const type_names[XPMU_MAX_COUNTERS] = {
	"PMCCFILTR", "PMEVTYPER0", "PMEVTYPER1", "PMEVTYPER2", "PMEVTYPER3", "PMEVTYPER4",
	"PMEVTYPER5", "PMEVTYPER6", "PMEVTYPER7", "PMEVTYPER8", "PMEVTYPER9", "PMEVTYPER10",
	"PMEVTYPER11", "PMEVTYPER12", "PMEVTYPER13", "PMEVTYPER14",
};

unsigned int armv7_list_registers(const struct xpmu_unit *unit, const struct xpmu_plan *plan,
				  struct xpmu_register_value *list)
{
	u32 held = xpmu_plan_held(plan), typed = held;
	u32 interrupting = armv7_to_hardware(unit->counters);
	unsigned int nr = 0;

	list[nr++] = (struct xpmu_register_value){ "PMCR", held ? PMCR_E : 0 };
	list[nr++] = (struct xpmu_register_value){ "PMCNTENSET", armv7_to_hardware(held) };
	list[nr++] = (struct xpmu_register_value){ "PMINTENSET", interrupting };

	if (!unit->table->family->filters)
		typed &= ~BIT(ARMV7_CYCLE_COUNTER);
	while (typed) {
		unsigned int i = xpmu_pop_bit(&typed);

		list[nr++] = (struct xpmu_register_value){ type_names[i], plan->config[i] };
	}
	return nr;
}

unsigned int armv6_list_registers(const struct xpmu_unit *unit __always_unused,
				  const struct xpmu_plan *plan, struct xpmu_register_value *list)
{
	u32 held = xpmu_plan_held(plan);

	list->name = "PMNC";
	list->value = armv6_settings(plan, held) | (held ? PMNC_E : 0);
	return 1;
}
