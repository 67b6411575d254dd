// SPDX-License-Identifier: GPL-2.0
#include "core/diag/model/check.h"
#include "core/model/reason.h"
#include "machine.h"
#include "model.h"

struct first_fault {
	struct xpmu_check check;
	struct xpmu_error *error;
};

const char *xpmu_version(void)
{
	return XPMU_VERSION;
}

const char *xpmu_cpu_name(unsigned int index)
{
	const struct xpmu_table_link *link = xpmu_tables;

	while (link && index--)
		link = link->next;
	return link ? link->name : NULL;
}

const struct xpmu_table *xpmu_find_table(const char *name, struct xpmu_error *error)
{
	struct xpmu_guess guess = { .word = name };

	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		if (!strcasecmp(link->name, name))
			return link->table;
		xpmu_guess_offer(&guess, link->name);
	}

	xpmu_error_set(error, XPMU_NO_POSITION, "there is no table for a CPU '%.64s'", name);
	xpmu_guess_tell(&guess, error);
	return NULL;
}

static const struct xpmu_table *running_table(const struct xpmu_pmu *pmu, struct xpmu_error *error)
{
	const struct xpmu_table *table = pmu ? xpmu_table_by_name(pmu->table_name) :
					       xpmu_stock_table();

	if (!table && pmu)
		xpmu_error_set(error, XPMU_NO_POSITION,
			       "the kernel uses a table, %s, that libxpmu was built without",
			       pmu->table_name);
	else if (!table)
		xpmu_error_set(error, XPMU_NO_POSITION,
			       "xpmu is not driving this machine, so the CPU must be named");
	return table;
}

static void keep_first_fault(struct xpmu_check *check, const char *fault)
{
	if (check->faults == 1)
		xpmu_error_set(((struct first_fault *)check)->error, XPMU_NO_POSITION,
			       "the table is faulty: %s", fault);
}

static bool is_sound(const struct xpmu_table *table, struct xpmu_error *error)
{
	struct first_fault first = { { .table = table, .report = keep_first_fault }, error };

	return xpmu_check_table(&first.check);
}

int xpmu_model_map(const struct xpmu_model *model, const struct perf_event_attr *attr,
		   bool per_task, struct xpmu_mapping *mapped, struct xpmu_reason *reason)
{
	xpmu_reason_clear(reason);
	return xpmu_map(mapped, &model->caps, attr, NULL, per_task, reason);
}

/* @attr is the model's, and goes into the list if this CPU can count it. */
static void list_event(struct xpmu_model *model, const char *name, struct perf_event_attr *attr)
{
	const struct xpmu_table *table = model->caps.table;
	const struct xpmu_map_entry *entry = xpmu_map_entry(table, attr);
	struct xpmu_mapping mapped;
	struct xpmu_reason text;

	attr->size = sizeof(*attr);
	if (xpmu_model_map(model, attr, false, &mapped, &text))
		return;

	xpmu_say_counters(&text, table, mapped.constraint.counters);
	model->listed[model->nr_listed++] = (struct xpmu_event_info){
		.name = xpmu_arena_keep(&model->arena, name),
		.attr = attr,
		.code = entry ? entry->code : attr->config,
		.counter = xpmu_arena_keep(&model->arena, text.text),
		.approximation = entry ? entry->approximation : NULL,
		.index = -1,
	};
}

static void list_events(struct xpmu_model *model)
{
	const struct xpmu_table *table = model->caps.table;
	size_t most = XPMU_GENERIC_EVENTS + xpmu_table_nr_events(table);
	struct perf_event_attr *attr = xpmu_arena_alloc(&model->arena, most, sizeof(*attr));
	const struct xpmu_named_event *event;
	struct xpmu_reason name;

	model->listed = xpmu_arena_alloc(&model->arena, most, sizeof(*model->listed));
	if (!attr || !model->listed)
		return;

	for (unsigned int i = 0; i < XPMU_GENERIC_EVENTS; i++, attr++) {
		xpmu_generic_event(i, attr);
		xpmu_reason_clear(&name);
		xpmu_say_event(&name, table, attr);
		if (xpmu_perf_can_name(attr))
			list_event(model, name.text, attr);
	}
	model->nr_generic = model->nr_listed;

	for (unsigned int i = 0; (event = xpmu_table_event_at(table, i)); i++, attr++) {
		attr->type = PERF_TYPE_RAW;
		attr->config = event->code;
		attr->config1 = event->config1;
		if (!xpmu_table_misses(table, event->code) &&
		    !xpmu_caps_lack_event(&model->caps, event->code))
			list_event(model, event->name, attr);
	}
}

static void correct_caps(struct xpmu_caps *caps, const struct xpmu_pmu *pmu)
{
	caps->id = pmu->cpu_id;
	caps->optional_levels = pmu->optional_levels;
	caps->features = pmu->features;
	caps->counters = pmu->counters;
	caps->dead = pmu->dead_counters;
}

static struct xpmu_model *open_table(const struct xpmu_table *table, const struct xpmu_pmu *pmu,
				     struct xpmu_error *error)
{
	struct xpmu_arena arena = {};
	struct xpmu_model *model;

	if (!table || !is_sound(table, error))
		return NULL;

	model = xpmu_arena_alloc(&arena, 1, sizeof(*model));
	if (model) {
		model->arena = arena;
		xpmu_caps_init(&model->caps, table);
		if (pmu)
			correct_caps(&model->caps, pmu);
		list_events(model);
		if (!model->arena.exhausted)
			return model;
	}

	xpmu_close(model);
	xpmu_error_set(error, XPMU_NO_POSITION, "out of memory");
	return NULL;
}

struct xpmu_model *xpmu_open_pmu(const struct xpmu_pmu *pmu, struct xpmu_error *error)
{
	return open_table(running_table(pmu, error), pmu, error);
}

struct xpmu_model *xpmu_open(const char *cpu, struct xpmu_error *error)
{
	struct xpmu_machine machine;

	if (cpu)
		return open_table(xpmu_find_table(cpu, error), NULL, error);

	xpmu_read_machine(&machine);
	return xpmu_open_pmu(xpmu_nearest_pmu(&machine), error);
}

void xpmu_close(struct xpmu_model *model)
{
	if (model)
		xpmu_arena_free(model->arena);
}

const char *xpmu_model_name(const struct xpmu_model *model)
{
	return model->caps.table->name;
}

const struct xpmu_event_info *xpmu_list(const struct xpmu_model *model, unsigned int index)
{
	return index < model->nr_listed ? &model->listed[index] : NULL;
}
