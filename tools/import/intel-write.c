// SPDX-License-Identifier: GPL-2.0
/* The parts of an Intel table that other vendors' lack. */
#include "intel.h"

#define COLUMNS		100

static const char *const resource_names[INTEL_NR_RESOURCES] = {
	[INTEL_OFFCORE_0] = "INTEL_OFFCORE_0",
	[INTEL_OFFCORE_1] = "INTEL_OFFCORE_1",
	[INTEL_LATENCY] = "INTEL_LATENCY",
	[INTEL_FRONTEND] = "INTEL_FRONTEND",
};

static const char *const kind_names[] = {
	[INTEL_PEBS_LOAD_LATENCY] = "INTEL_PEBS_LOAD_LATENCY",
	[INTEL_PEBS_PRECISE_STORE] = "INTEL_PEBS_PRECISE_STORE",
	[INTEL_PEBS_LOAD_ADDRESS] = "INTEL_PEBS_LOAD_ADDRESS",
	[INTEL_PEBS_STORE_ADDRESS] = "INTEL_PEBS_STORE_ADDRESS",
};

static const char *const source_names[] = {
	[INTEL_SOURCES_NEHALEM] = "INTEL_SOURCES_NEHALEM",
	[INTEL_SOURCES_SANDYBRIDGE] = "INTEL_SOURCES_SANDYBRIDGE",
	[INTEL_SOURCES_SKYLAKE] = "INTEL_SOURCES_SKYLAKE",
};

static const char *counters_text(struct import *im, u32 counters)
{
	u32 general = counters >> INTEL_FIRST_PMC, first = __ffs(general);
	u32 last = 31 - __builtin_clz(general);
	const char *fixed = counters & INTEL_FIXED ? "INTEL_FIXED | " : "";

	if (first == last)
		return import_format(im, "%sINTEL_PMC(%u)", fixed, first);
	if (general == GENMASK(last, first))
		return import_format(im, "%sINTEL_PMCS(%u, %u)", fixed, first, last);
	return import_format(im, "%s0x%x << INTEL_FIRST_PMC", fixed, general);
}

static const char *match_text(struct import *im, const struct xpmu_rule *rule)
{
	if (rule->mask == INTEL_IN_TX_CP)
		return "INTEL_IN_TX_CP, INTEL_IN_TX_CP";
	if (rule->mask == EVTSEL_EVENT)
		return import_format(im, "0x%02llx, EVTSEL_EVENT", rule->code);
	return import_format(im, "0x%04llx, %s", rule->code,
			     rule->mask == X86_CODE ? "X86_CODE" : "~0ULL");
}

static void write_rule(struct import *im, const struct xpmu_rule *rule, const char *name)
{
	const char *text = import_format(im, "XPMU_ONLY_ON(%s, %s),", match_text(im, rule),
					 counters_text(im, rule->value));
	size_t width = (strlen(text) / 8 + 2) * 8 + strlen("/*  */");

	if (rule->mask == EVTSEL_EVENT)
		name = import_trim(im, name, strcspn(name, "."));
	if (width + strlen(name) <= COLUMNS)
		fprintf(im->out, "\t%s\t/* %s */\n", text, name);
	else
		fprintf(im->out, "\t/* %s */\n\t%s\n", name, text);
}

static void write_rules(const struct draft *draft)
{
	const struct intel *intel = draft->own;

	fputs("\nstatic const struct xpmu_rule rules[] = {\n", draft->im->out);
	for (unsigned int i = 0; i < draft->table.rules.nr; i++)
		write_rule(draft->im, &draft->table.rules.item[i], intel->rule_names[i]);
	fputs("};\n", draft->im->out);
}

static void write_extras(const struct intel_model *model, FILE *out)
{
	fputs("\nstatic const struct intel_extra extras[] = {\n", out);
	for (enum intel_resource resource = 0; resource < INTEL_NR_RESOURCES; resource++) {
		for (unsigned int i = 0; i < model->extras.nr; i++) {
			const struct intel_extra *extra = &model->extras.item[i];

			if (extra->resource == resource)
				fprintf(out, "\t{ 0x%04llx, %s, 0x%llx },\n", extra->code,
					resource_names[resource], extra->valid);
		}
	}
	fputs("};\n", out);
}

static void write_precise(const struct intel_model *model, FILE *out)
{
	fputs("\nstatic const struct intel_precise precise[] = {\n", out);
	for (unsigned int i = 0; i < model->precise.nr; i++) {
		const struct intel_precise *row = &model->precise.item[i];
		bool is_one_code = row->mask & EVTSEL_UMASK;

		fprintf(out, "\tINTEL_PEBS_%s(0x%0*llx%s%s),\n", is_one_code ? "CODE" : "EVENT",
			is_one_code ? 4 : 2, row->code, row->kind ? ", " : "",
			kind_names[row->kind] ?: "");
	}
	fputs("};\n", out);
}

static bool has_latency(const struct intel_model *model)
{
	for (unsigned int i = 0; i < model->extras.nr; i++)
		if (model->extras.item[i].resource == INTEL_LATENCY)
			return true;
	return false;
}

void intel_write_lists(const struct draft *draft)
{
	const struct intel_model *model = draft->table.detail;
	FILE *out = draft->im->out;

	if (draft->table.rules.nr)
		write_rules(draft);
	if (model->extras.nr)
		write_extras(model, out);
	if (model->precise.nr)
		write_precise(model, out);

	fputs("\nstatic const struct intel_model model = {\n", out);
	if (model->extras.nr)
		write_field(draft, "extras", "XPMU_LIST(extras)");
	if (model->precise.nr) {
		write_field(draft, "pebs_counters", "%s",
			    counters_text(draft->im, model->pebs_counters));
		write_field(draft, "precise", "XPMU_LIST(precise)");
	}
	if (has_latency(model))
		write_field(draft, "sources", "%s", source_names[model->sources]);
	fputs("};\n", out);
}

static void write_features(const struct draft *draft)
{
	u32 features = draft->table.features;
	const char *names[3], *text;
	size_t nr = 0;

	if (features & INTEL_HAS_EVENTING_IP)
		names[nr++] = "INTEL_HAS_PEBS | INTEL_HAS_EVENTING_IP";
	else if (features & INTEL_HAS_PEBS)
		names[nr++] = "INTEL_HAS_PEBS";
	if (features & INTEL_HAS_ANY_THREAD)
		names[nr++] = "INTEL_HAS_ANY_THREAD";
	if (features & INTEL_HAS_TSX)
		names[nr++] = "INTEL_HAS_TSX";
	if (!nr)
		return;

	text = names[0];
	for (size_t i = 1; i < nr; i++)
		text = import_format(draft->im, "%s |%s%s", text, i == 2 ? "\n\t\t\t  " : " ",
				     names[i]);
	write_field(draft, "features", "%s", text);
}

void intel_write_fields(const struct draft *draft)
{
	const struct xpmu_table *table = &draft->table;
	const struct intel *intel = draft->own;

	write_field(draft, "pmu_name", "\"%s\"", table->pmu_name);
	write_field(draft, "family", "&%s", intel->family);
	write_field(draft, "counters", "INTEL_COUNTERS(%u)",
		    hweight32(table->counters & ~INTEL_FIXED));
	write_features(draft);
	write_field(draft, "resources", "XPMU_LIST(xpmu_intel_per_%s)",
		    table->resources.item == xpmu_intel_per_core ? "core" : "thread");
	if (table->rules.nr)
		write_field(draft, "rules", "XPMU_LIST(rules)");
	write_field(draft, "detail", "&model");
	write_field(draft, "more_events", "true");
}
