// SPDX-License-Identifier: GPL-2.0
/*
 * From an ARM11 event to the value of PMNC. The layout is from "c15, Performance Monitor
 * Control Register" in the ARM1176JZF-S TRM (DDI 0301H).
 */
#include "armv6.h"

int armv6_decode(struct xpmu_mapping *mapping, u64 code)
{
	struct xpmu_option option = {
		.code = code,
		.config = code,
		.counters = ARMV6_COUNTERS & ~(code == ARMV6_CYCLES ? 0 : BIT(ARMV6_CCNT)),
	};

	return xpmu_offer(mapping, &option);
}

u32 armv6_settings(const struct xpmu_schedule *sched, u32 counters)
{
	u32 interrupts = counters >> ARMV6_PMN0 | (counters & BIT(ARMV6_CCNT)) << 2;
	u32 pmnc = interrupts << PMNC_INTERRUPT_SHIFT;

	for (unsigned int i = ARMV6_PMN0; i <= ARMV6_PMN1; i++)
		pmnc |= (counters & BIT(i) ? sched->config[i] : ARMV6_IDLE_EVENT)
			<< PMNC_EVENT_SHIFT(i);
	return pmnc;
}

unsigned int armv6_list_registers(const struct xpmu_caps *caps __always_unused,
				  const struct xpmu_schedule *sched,
				  struct xpmu_register_value *list)
{
	u32 used = xpmu_schedule_used(sched);

	list->name = "PMNC";
	list->value = armv6_settings(sched, used) | (used ? PMNC_E : 0);
	return 1;
}
