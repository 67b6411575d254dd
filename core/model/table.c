// SPDX-License-Identifier: GPL-2.0
/* The list of tables, and what can be looked up in one. */
#include "core/table.h"

struct xpmu_table_link *xpmu_tables;

void __init xpmu_table_enlist(struct xpmu_table_link *link)
{
	struct xpmu_table_link **at = &xpmu_tables;

	link->name = link->table->name ?: link->name;
	while (*at && strcmp((*at)->name, link->name) < 0)
		at = &(*at)->next;
	link->next = *at;
	*at = link;
}

const struct xpmu_table *xpmu_table_by_name(const char *name)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		if (!strcmp(link->name, name))
			return link->table;
	return NULL;
}

static bool has_id(const struct xpmu_table *table, u32 id, u32 core_type)
{
	for (unsigned int i = 0; i < table->ids.nr; i++)
		if (xpmu_id_matches(&table->ids.item[i], id) &&
		    table->ids.item[i].core_type == core_type)
			return true;
	return false;
}

const struct xpmu_table *xpmu_table_by_id(const char *backend, u32 id, u32 core_type)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		if (xpmu_table_is_for(link->table, backend) && has_id(link->table, id, core_type))
			return link->table;
	return NULL;
}

const struct xpmu_named_event *xpmu_table_event_at(const struct xpmu_table *table, unsigned int i)
{
	const struct xpmu_event_list *lists[] = {
		&table->family->events, &table->perf_events, &table->events,
	};

	for (unsigned int k = 0; k < ARRAY_SIZE(lists); k++) {
		if (i < lists[k]->nr)
			return &lists[k]->item[i];
		i -= lists[k]->nr;
	}
	return NULL;
}

bool xpmu_table_misses(const struct xpmu_table *table, u64 code)
{
	const u64 *missing = table->missing.item;

	for (unsigned int left = table->missing.nr; left; left--)
		if (*missing++ == code)
			return true;
	return false;
}

#if IS_ENABLED(CONFIG_XPMU_DIAG)
const struct xpmu_named_event *xpmu_table_event(const struct xpmu_table *table, u64 code)
{
	const struct xpmu_named_event *event;

	if (xpmu_table_misses(table, code))
		return NULL;

	/* A name that has a config1 is for one form of the code, and not for the code as such. */
	for (unsigned int i = 0; (event = xpmu_table_event_at(table, i)); i++)
		if (event->code == code && !event->config1)
			break;
	return event;
}

const char *xpmu_table_name(const struct xpmu_table *table)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		if (link->table == table)
			return link->name;
	return table->name;
}
#endif

void xpmu_range_init(struct xpmu_range *range, unsigned int width, unsigned int overflow_bit)
{
	range->top_bit = BIT_ULL(width - 1);
	range->mask = 2 * range->top_bit - 1;
	range->overflow_at = overflow_bit < width ? range->top_bit : 0;
	xpmu_range_limit(range, range->top_bit - 1);
}

void xpmu_caps_init(struct xpmu_caps *caps, const struct xpmu_table *table)
{
	const struct xpmu_family *family = table->family;

	*caps = (struct xpmu_caps){
		.table		= table,
		.optional_levels = family->optional_levels,
		.features	= table->features,
		.min_period	= table->min_period ?: 1,
		.counters	= table->counters,
	};
	xpmu_range_init(&caps->range, family->width, family->overflow_bit);

	memset(caps->reserved, 0xff, sizeof(caps->reserved));
	for (unsigned int i = 0; i < family->format.nr; i++)
		caps->reserved[family->format.item[i].word] &= ~family->format.item[i].mask;

	for (unsigned int i = 0; i < table->resources.nr; i++) {
		if (table->resources.item[i].shared)
			caps->shared |= BIT(i);
		if (IS_ENABLED(CONFIG_XPMU_SHARED_RESOURCES) &&
		    table->resources.item[i].kind == XPMU_ISOLATION)
			caps->isolation = BIT(i);
	}
}
