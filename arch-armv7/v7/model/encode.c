// SPDX-License-Identifier: GPL-2.0
/*
 * From an ARMv7 event to the values of registers. The layout is as in Arm's description of
 * the PMEVTYPER<n> registers.
 */
#include "armv7.h"

u32 armv7_event_type(const struct xpmu_family *family, u8 number, unsigned int excluded)
{
	unsigned int counted = family->filters & ~excluded;

	return number | (excluded & XPMU_KERNEL ? ARMV7_TYPE_P : 0) |
	       (excluded & XPMU_USER ? ARMV7_TYPE_U : 0) | (counted & XPMU_HV ? ARMV7_TYPE_NSH : 0);
}

static int offer(struct xpmu_mapping *mapping, u8 code)
{
	bool cycle_counter = code == ARMV7_CCNT;
	unsigned long counters = cycle_counter ? BIT(ARMV7_CYCLE_COUNTER) : ARMV7_EVENT_COUNTERS;
	u32 type = armv7_event_type(mapping->caps->table->family, cycle_counter ? 0 : code,
				    mapping->excluded);

	return xpmu_offer(mapping, xpmu_new_option(mapping, code, type, counters));
}

/* Where event 0x11 exists, cycles can be counted on any counter. */
int armv7_decode(struct xpmu_mapping *mapping, u64 code)
{
	bool cycles = code == ARMV7_CCNT || code == ARMV7_CPU_CYCLES;
	int err = offer(mapping, code);

	if (err || !cycles || xpmu_table_misses(mapping->caps->table, ARMV7_CPU_CYCLES))
		return err;

	/* With only SUNIDEN set, no counter but the cycle counter counts the kernel. */
	if (mapping->caps->features & ARMV7_SECURE_USER && !(mapping->excluded & XPMU_KERNEL))
		return 0;
	return offer(mapping, code == ARMV7_CCNT ? ARMV7_CPU_CYCLES : ARMV7_CCNT);
}

/* ARMv7 reaches these through PMSELR and PMXEVTYPER; the names are Arm's later ones. */
static const char *const type_names[XPMU_MAX_COUNTERS] = {
	"PMCCFILTR", "PMEVTYPER0", "PMEVTYPER1", "PMEVTYPER2", "PMEVTYPER3", "PMEVTYPER4",
	"PMEVTYPER5", "PMEVTYPER6", "PMEVTYPER7", "PMEVTYPER8", "PMEVTYPER9", "PMEVTYPER10",
	"PMEVTYPER11", "PMEVTYPER12", "PMEVTYPER13", "PMEVTYPER14",
};

unsigned int armv7_list_registers(const struct xpmu_caps *caps, const struct xpmu_schedule *sched,
				  struct xpmu_register_value *list)
{
	u32 used = xpmu_schedule_used(sched), typed = used;
	unsigned int nr = 0;

	if (!XPMU_IS_HOST)
		return 0;

	list[nr++] = (struct xpmu_register_value){ "PMCR", used ? PMCR_E : 0 };
	list[nr++] = (struct xpmu_register_value){ "PMCNTENSET", armv7_to_hardware(used) };
	list[nr++] = (struct xpmu_register_value){ "PMINTENSET", armv7_interrupt_enables(sched) };

	if (!caps->table->family->filters)
		typed &= ~BIT(ARMV7_CYCLE_COUNTER);
	while (typed) {
		unsigned int i = xpmu_pop_bit(&typed);

		list[nr++] = (struct xpmu_register_value){ type_names[i], sched->config[i] };
	}
	return nr;
}
