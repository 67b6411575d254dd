// SPDX-License-Identifier: GPL-2.0
/* From a TLB-miss event to the slots that the miss handler counts it in. */
#include "core/family.h"
#include "swtlb.h"

int swtlb_decode(struct xpmu_mapping *mapping, u64 code)
{
	unsigned int side = code & SWTLB_INSTRUCTION;
	struct xpmu_option option = { .code = side, .counters = SWTLB_COUNTERS };

	if (!(mapping->excluded & XPMU_KERNEL))
		option.config |= BIT(SWTLB_SLOT(side, false));
	if (!(mapping->excluded & XPMU_USER))
		option.config |= BIT(SWTLB_SLOT(side, true));
	return xpmu_offer(mapping, &option);
}
