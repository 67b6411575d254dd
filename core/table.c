// SPDX-License-Identifier: GPL-2.0
#include "table.h"

struct xpmu_table_link *xpmu_tables;

void xpmu_table_enlist(struct xpmu_table_link *link)
{
	struct xpmu_table_link **at = &xpmu_tables;

	while (*at && strcmp((*at)->table->name, link->table->name) < 0)
		at = &(*at)->next;
	link->next = *at;
	*at = link;
}

const struct xpmu_table *xpmu_table_by_name(const char *name)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		if (!strcmp(link->table->name, name))
			return link->table;
	return NULL;
}

static bool has_id(const struct xpmu_table *table, u32 id)
{
	for (unsigned int i = 0; i < table->ids.nr; i++)
		if ((id & table->ids.item[i].mask) == table->ids.item[i].value)
			return true;
	return false;
}

const struct xpmu_table *xpmu_table_by_id(const char *backend, u32 id)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		if (!strcmp(link->table->family->backend, backend) && has_id(link->table, id))
			return link->table;
	return NULL;
}

static const struct xpmu_named_event *find_code(const struct xpmu_event_list *events, u64 code)
{
	for (unsigned int i = 0; i < events->nr; i++)
		if (events->item[i].code == code)
			return &events->item[i];
	return NULL;
}

bool xpmu_table_misses(const struct xpmu_table *table, u64 code)
{
	for (unsigned int i = 0; i < table->missing.nr; i++)
		if (table->missing.item[i] == code)
			return true;
	return false;
}

const struct xpmu_named_event *xpmu_table_event(const struct xpmu_table *table, u64 code)
{
	if (xpmu_table_misses(table, code))
		return NULL;

	return find_code(&table->family->events, code) ?: find_code(&table->events, code);
}
