// SPDX-License-Identifier: GPL-2.0
/* For libxpmu: the image that counters.c writes while a plan's events count. */
#include "family.h"

unsigned int ppc_list_registers(const struct xpmu_unit *unit, const struct xpmu_plan *plan,
				struct xpmu_register_value *list)
{
	static const char *const names[] = { "MMCR0", "MMCR1", "MMCR2", "MMCR3", "MMCRA" };
	struct ppc_image image;
	unsigned int nr = 0;

	ppc_build_image(&image, unit, plan, xpmu_plan_held(plan));
	for (u32 todo = ppc_family_of(unit)->mmcrs; todo;) {
		unsigned int i = xpmu_pop_bit(&todo);

		list[nr++] = (struct xpmu_register_value){ names[i], image.mmcr[i] };
	}
	return nr;
}
