// SPDX-License-Identifier: GPL-2.0
/* From a schedule to the image of the MMCRs, for the backend and for libxpmu. */
#include "arch-ppc/family.h"

const char *const ppc_counter_names[XPMU_MAX_COUNTERS] = {
	"PMC1", "PMC2", "PMC3", "PMC4", "PMC5", "PMC6", "PMC7", "PMC8",
};

void ppc_build_image(struct ppc_image *image, const struct xpmu_caps *caps,
		     const struct xpmu_schedule *sched, u32 running)
{
	const struct ppc_family *family = ppc_family_of(caps);

	*image = family->idle;
	image->mmcr[PPC_MMCR0] = ppc_idle_mmcr0(caps);
	for (u32 todo = ppc_in_force(sched, running) & sched->usage.nonzero; todo;) {
		unsigned int resource = xpmu_pop_bit(&todo);
		const struct ppc_field *field = &family->fields[resource];

		image->mmcr[field->mmcr] |= xpmu_deposit(field->mask, sched->usage.value[resource]);
	}

	for (u32 todo = running; todo && family->select;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		family->select(image, caps, counter, sched->config[counter]);
	}
	if (family->finish)
		family->finish(image, caps, sched, running);
}

unsigned int ppc_list_registers(const struct xpmu_caps *caps, const struct xpmu_schedule *sched,
				struct xpmu_register_value *list)
{
	static const char *const names[] = { "MMCR0", "MMCR1", "MMCR2", "MMCR3", "MMCRA" };
	struct ppc_image image;
	unsigned int nr = 0;

	if (!XPMU_IS_HOST)
		return 0;

	ppc_build_image(&image, caps, sched, xpmu_schedule_used(sched));
	for (u32 todo = ppc_family_of(caps)->mmcrs; todo;) {
		unsigned int i = xpmu_pop_bit(&todo);

		list[nr++] = (struct xpmu_register_value){ names[i], image.mmcr[i] };
	}
	return nr;
}

u64 ppc_shared_filter(const struct xpmu_mapping *mapping)
{
	unsigned int states = ppc_frozen_states(mapping->caps, mapping->excluded);
	u64 freeze = (states & XPMU_USER ? PPC_FCP : 0) | (states & XPMU_KERNEL ? PPC_FCS : 0) |
		     (states & XPMU_HV ? PPC_FCH : 0);

	return xpmu_extract(PPC_FCS | PPC_FCP | PPC_FCH, freeze);
}
