/* SPDX-License-Identifier: GPL-2.0 */
/* One PMU: its table, and the facts that the hardware can overrule. */
#ifndef XPMU_UNIT_H
#define XPMU_UNIT_H

#include "table.h"

/**
 * struct xpmu_unit - a table, as it applies to one machine
 * @table: the CPU
 * @id: its identity register, or 0 for no revision in particular
 * @optional_levels: which of XPMU_HV and XPMU_GUEST exist on this machine
 * @features: what this machine has, in the family's terms
 * @counters: the counters that xpmu may use
 * @dead: those of them that did not move in the self-test
 * @value_mask: the bits of a counter
 * @overflow_at: the value, within @value_mask, at which a counter interrupts
 * @min_period: the fewest events that a counter is ever armed for; a rule can raise it
 * @max_period: the most; a longer period takes several interrupts
 */
struct xpmu_unit {
	const struct xpmu_table *table;
	u32 id;
	unsigned int optional_levels;
	u32 features;
	u32 counters;
	u32 dead;
	u64 value_mask;
	u64 overflow_at;
	u64 min_period;
	u64 max_period;
};

/* The unit that the table describes. A backend then corrects it from the hardware. */
static inline void xpmu_unit_init(struct xpmu_unit *unit, const struct xpmu_table *table)
{
	const struct xpmu_family *family = table->family;

	unit->table = table;
	unit->id = 0;
	unit->optional_levels = family->optional_levels;
	unit->features = table->features;
	unit->counters = table->counters;
	unit->dead = 0;
	unit->value_mask = GENMASK_ULL(family->width - 1, 0);
	unit->overflow_at = (GENMASK_ULL(family->overflow_bit - 1, 0) + 1) & unit->value_mask;
	unit->min_period = table->min_period ?: 1;
	/* With half the range to spare, an interrupt can be that late and lose nothing. */
	unit->max_period = unit->value_mask >> 1;
}

static inline const char *xpmu_why_dead(const struct xpmu_unit *unit)
{
	return unit->table->family->why_dead ?: "the firmware or a hypervisor may hold them";
}

#endif /* XPMU_UNIT_H */
