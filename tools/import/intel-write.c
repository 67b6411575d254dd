// SPDX-License-Identifier: GPL-2.0
/* The parts of an Intel table that other vendors' lack. */
#include "intel.h"

#define COLUMNS		100
#define TAB		8UL

static const struct intel_model *model_of(const struct draft *draft)
{
	return draft->table.detail;
}

static const char *match_text(struct import *im, u64 code, u64 mask)
{
	if (code == INTEL_IN_TX_CP && mask == code)
		return "INTEL_IN_TX_CP, INTEL_IN_TX_CP";
	if (mask == EVTSEL_EVENT)
		return import_format(im, "0x%02llx, EVTSEL_EVENT", code);
	if (mask == X86_CODE)
		return import_format(im, "0x%04llx, X86_CODE", code);
	if (mask & BIT_ULL(63))
		return import_format(im, "0x%04llx, ~%#llxULL", code, ~mask);
	return import_format(im, "0x%04llx, 0x%llx", code, mask);
}

static const char *rule_text(struct import *im, const struct xpmu_rule *rule)
{
	const char *match = match_text(im, rule->code, rule->mask);

	if (rule->kind == XPMU_RULE_ONLY_ON)
		return import_format(im, "XPMU_ONLY_ON(%s, %s),", match,
				     intel_counters_text(im, rule->value));
	if (rule->kind == XPMU_RULE_MIN_PERIOD)
		return import_format(im, "XPMU_MIN_PERIOD(%s, %llu),", match, rule->value);
	return import_format(im, "{ %s, %d, %u, 0x%llx },", match, rule->kind, rule->resource,
			     rule->value);
}

/* The name of an event that @rule is for; NULL if the list has none. */
static const char *example_of(const struct draft *draft, const struct xpmu_rule *rule)
{
	const struct intel *intel = draft->own;

	for (size_t i = 0; i < intel->nr_facts; i++) {
		const char *name = intel->facts[i].name;

		if ((intel->facts[i].code & rule->mask) != rule->code)
			continue;
		if (rule->mask & EVTSEL_UMASK)
			return name;
		return import_trim(draft->im, name, strcspn(name, "."));
	}
	return NULL;
}

/* A long sum of counters goes on in further lines, each after a '|'. */
static void write_row(FILE *out, const char *text)
{
	size_t column = TAB;

	fputc('\t', out);
	while (*text) {
		size_t length = strcspn(text, "|");

		if (text[length])
			length++;
		if (column > TAB && column + length > COLUMNS) {
			fputs("\n\t\t", out);
			column = 2 * TAB;
			/* The line's indent stands in for the space after the '|'. */
			text++;
			length--;
		}
		fwrite(text, 1, length, out);
		column += length;
		text += length;
	}
	fputc('\n', out);
}

static void write_rule(const struct draft *draft, unsigned int i)
{
	const struct xpmu_rule *rule = &draft->table.rules.item[i];
	const char *text = rule_text(draft->im, rule), *name = example_of(draft, rule);
	size_t width = (strlen(text) / TAB + 2) * TAB + strlen("/*  */");
	FILE *out = draft->im->out;

	if (name && width + strlen(name) <= COLUMNS) {
		fprintf(out, "\t%s\t/* %s */\n", text, name);
		return;
	}

	if (name)
		fprintf(out, "\t/* %s */\n", name);
	write_row(out, text);
}

static void write_range(const struct draft *draft, unsigned int i)
{
	const struct intel_range *range = &model_of(draft)->on_first_four.item[i];

	fprintf(draft->im->out, "\t{ 0x%02x, 0x%02x },\n", range->first, range->last);
}

static void write_wider(const struct draft *draft, unsigned int i)
{
	const struct intel_wider_event *event = &model_of(draft)->wider.item[i];
	struct import *im = draft->im;

	write_row(im->out, import_format(im, "{ 0x%04llx, %s },", event->code,
					 intel_counters_text(im, event->counters)));
}

static void write_extra(const struct draft *draft, unsigned int i)
{
	const struct intel_extra *extra = &model_of(draft)->extras.item[i];

	fprintf(draft->im->out, "\t{ 0x%04llx, %s, 0x%llx },\n", extra->code,
		intel_msr_text(draft->im, extra->resource), extra->valid);
}

static void write_precise(const struct draft *draft, unsigned int i)
{
	const struct intel_precise *row = &model_of(draft)->precise.item[i];
	const struct intel_precise everything = INTEL_PEBS_EVERYTHING;
	struct import *im = draft->im;
	const char *rest = "", *text;

	if (row->kind)
		rest = import_format(im, ", %s", intel_kind_text(im, row->kind));
	if (row->counters)
		rest = import_format(im, "%s, .counters = %s", rest,
				     intel_counters_text(im, row->counters));

	if (row->mask == ~0ULL)
		text = import_format(im, "INTEL_PEBS_CODE(0x%04llx%s),", row->code, rest);
	else if (row->mask == ~EVTSEL_UMASK)
		text = import_format(im, "INTEL_PEBS_EVENT(0x%02llx%s),", row->code, rest);
	else if (row->mask == everything.mask && row->code == everything.code && !*rest)
		text = "INTEL_PEBS_EVERYTHING,";
	else
		text = import_format(im, "{ %s%s },", match_text(im, row->code, row->mask), rest);
	write_row(im->out, text);
}

static void write_defect(const struct draft *draft, unsigned int i)
{
	const struct intel_defect *defect = &model_of(draft)->defects.item[i];

	fprintf(draft->im->out, "\t{ %s, %s, 0x%x },\n", intel_id_text(draft->im, &defect->id),
		intel_features_text(draft->im, defect->features), defect->fixed_in);
}

static void write_revision(const struct draft *draft, unsigned int i)
{
	const struct intel_revision *revision = &model_of(draft)->keeps_pebs_from_guests.item[i];

	fprintf(draft->im->out, "\t{ %s, 0x%x },\n", intel_id_text(draft->im, &revision->id),
		revision->microcode);
}

/* An array of struct @type, unless it would have no rows */
static void write_rows(const struct draft *draft, const char *type, const char *name,
		       unsigned int nr,
		       void (*write_row)(const struct draft *draft, unsigned int i))
{
	if (!nr)
		return;

	fprintf(draft->im->out, "\nstatic const struct %s %s%s[] = {\n", type, draft->prefix, name);
	for (unsigned int i = 0; i < nr; i++)
		write_row(draft, i);
	fputs("};\n", draft->im->out);
}

static void write_hex(const struct draft *draft, const char *field, u64 value)
{
	if (value)
		write_field(draft, field, "0x%04llx", value);
}

static void write_decimal(const struct draft *draft, const char *field, unsigned int value)
{
	if (value)
		write_field(draft, field, "%u", value);
}

static void write_counters(const struct draft *draft, const char *field, u64 counters)
{
	if (counters)
		write_sum(draft, field, intel_counters_text(draft->im, counters));
}

static void write_pebs(const struct draft *draft, const struct intel_model *model)
{
	write_counters(draft, "pebs_counters", model->pebs_counters);
	write_list_field(draft, "precise", model->precise.nr);
	write_hex(draft, "precise_cycles", model->precise_cycles);
	write_hex(draft, "ppp_cycles", model->ppp_cycles);
	write_counters(draft, "ppp_counters", model->ppp_counters);
	write_counters(draft, "ppp_instructions", model->ppp_instructions);
	write_decimal(draft, "ppp_min_period", model->ppp_min_period);
	write_counters(draft, "pdist_counters", model->pdist_counters);
	if (model->sources || intel_find_extra(draft->own, INTEL_LATENCY))
		write_field(draft, "sources", "%s", intel_sources_text(draft->im, model->sources));
	if (model->has_pmem.mask)
		write_field(draft, "has_pmem", "%s", intel_id_text(draft->im, &model->has_pmem));
}

static void write_model(const struct draft *draft, const struct intel_model *model)
{
	fprintf(draft->im->out, "\nstatic const struct intel_model %smodel = {\n", draft->prefix);
	if (model->stock_name)
		write_field(draft, "stock_name", "\"%s\"", model->stock_name);
	if (model->quirks)
		write_sum(draft, "quirks", intel_quirks_text(draft->im, model->quirks));
	write_list_field(draft, "on_first_four", model->on_first_four.nr);
	write_list_field(draft, "wider", model->wider.nr);
	write_decimal(draft, "nr_metrics", model->nr_metrics);
	write_list_field(draft, "extras", model->extras.nr);
	write_pebs(draft, model);
	write_decimal(draft, "lbr_depth", model->lbr_depth);
	write_hex(draft, "lbr_from", model->lbr_from);
	write_hex(draft, "lbr_to", model->lbr_to);
	write_hex(draft, "other_branch_misses", model->other_branch_misses);
	write_decimal(draft, "topdown_slots", model->topdown_slots);
	write_hex(draft, "topdown_recovery", model->topdown_recovery);
	write_list_field(draft, "defects", model->defects.nr);
	write_list_field(draft, "keeps_pebs_from_guests", model->keeps_pebs_from_guests.nr);
	fputs("};\n", draft->im->out);
}

void intel_write_lists(const struct draft *draft)
{
	const struct intel_model *model = model_of(draft);

	write_rows(draft, "intel_range", "on_first_four", model->on_first_four.nr, write_range);
	write_rows(draft, "intel_wider_event", "wider", model->wider.nr, write_wider);
	write_rows(draft, "xpmu_rule", "rules", draft->table.rules.nr, write_rule);
	write_rows(draft, "intel_extra", "extras", model->extras.nr, write_extra);
	write_rows(draft, "intel_precise", "precise", model->precise.nr, write_precise);
	write_rows(draft, "intel_defect", "defects", model->defects.nr, write_defect);
	write_rows(draft, "intel_revision", "keeps_pebs_from_guests",
		   model->keeps_pebs_from_guests.nr, write_revision);
	write_model(draft, model);
}

void intel_write_fields(const struct draft *draft)
{
	const struct xpmu_table *table = &draft->table;

	write_field(draft, "pmu_name", "\"%s\"", table->pmu_name);
	write_field(draft, "family", "&%s", intel_variable_name(table->family));
	write_counters(draft, "counters", table->counters);
	write_decimal(draft, "min_period", table->min_period);
	if (table->features)
		write_sum(draft, "features", intel_features_text(draft->im, table->features));
	write_field(draft, "resources", "XPMU_LIST(%s)",
		    intel_variable_name(table->resources.item));
	write_list_field(draft, "rules", table->rules.nr);
	write_field(draft, "detail", "&%smodel", draft->prefix);
	write_field(draft, "more_events", "true");
}
