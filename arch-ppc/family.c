// SPDX-License-Identifier: GPL-2.0
#include "family.h"

const char *const ppc_counter_names[XPMU_MAX_COUNTERS] = {
	"PMC1", "PMC2", "PMC3", "PMC4", "PMC5", "PMC6", "PMC7", "PMC8",
};

void ppc_build_image(struct ppc_image *image, const struct xpmu_unit *unit,
		     const struct xpmu_plan *plan, u32 running)
{
	const struct ppc_family *family = ppc_family_of(unit);

	*image = family->idle;
	for (u32 todo = ppc_in_force(plan, running) & plan->contested; todo;) {
		unsigned int resource = xpmu_pop_bit(&todo);
		const struct ppc_field *field = &family->fields[resource];

		image->mmcr[field->mmcr] |= xpmu_deposit(field->mask, plan->claims.value[resource]);
	}

	for (u32 todo = running; todo && family->select;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		family->select(image, unit, counter, plan->config[counter]);
	}
	if (family->finish)
		family->finish(image, unit, plan, running);
}

u64 ppc_shared_filter(const struct xpmu_mapping *mapping)
{
	u64 kernel = ppc_kernel_is_hypervisor(mapping->unit) ? PPC_FCH : PPC_FCS;
	u64 freeze = (mapping->excluded & XPMU_USER ? PPC_FCP : 0) |
		     (mapping->excluded & XPMU_KERNEL ? kernel : 0) |
		     (mapping->excluded & XPMU_HV ? PPC_FCH : 0);

	return xpmu_extract(PPC_FCS | PPC_FCP | PPC_FCH, freeze);
}
