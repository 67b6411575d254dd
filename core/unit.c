// SPDX-License-Identifier: GPL-2.0
#include "unit.h"

/* What each open would otherwise look for in the table's lists. */
static void summarise(struct xpmu_unit *unit, const struct xpmu_table *table)
{
	const struct xpmu_family *family = table->family;

	memset(unit->reserved, 0xff, sizeof(unit->reserved));
	for (unsigned int i = 0; i < family->format.nr; i++)
		unit->reserved[family->format.item[i].word] &= ~family->format.item[i].mask;

	for (unsigned int i = 0; i < table->resources.nr; i++)
		if (table->resources.item[i].shared)
			unit->shared |= BIT(i);

	for (unsigned int i = 0; i < table->missing.nr; i++)
		xpmu_sieve_add(&unit->flawed, table->missing.item[i]);
	for (unsigned int i = 0; i < table->errata.nr; i++)
		xpmu_sieve_add(&unit->flawed, table->errata.item[i].code);

	for (unsigned int i = 0; i < table->synonyms.nr; i++)
		for (unsigned int k = 0; k < table->synonyms.item[i].nr; k++)
			xpmu_sieve_add(&unit->synonymous, table->synonyms.item[i].code[k]);
}

void xpmu_unit_init(struct xpmu_unit *unit, const struct xpmu_table *table)
{
	const struct xpmu_family *family = table->family;

	*unit = (struct xpmu_unit){ .table = table };
	unit->optional_levels = family->optional_levels;
	unit->features = table->features;
	unit->counters = table->counters;
	unit->value_mask = GENMASK_ULL(family->width - 1, 0);
	unit->overflow_at = (GENMASK_ULL(family->overflow_bit - 1, 0) + 1) & unit->value_mask;
	unit->min_period = table->min_period ?: 1;
	unit->shortest_run = table->min_period ?: family->period_floor ?: 1;
	/* With half the range to spare, an interrupt can be that late and lose nothing. */
	unit->max_period = unit->value_mask >> 1;
	summarise(unit, table);
}
