// SPDX-License-Identifier: GPL-2.0
/* docs/pages.md describes the keys. Add to them, but change none. */
#include <sys/wait.h>

#include "tools/cmd/json.h"
#include "report.h"

static json_t *number(u64 value)
{
	return json_integer((json_int_t)value);
}

/* A file's or a symbol's name need not be UTF-8. */
static json_t *name_string(const char *name)
{
	json_t *string = json_string(name);
	char *ascii;

	if (string || !name)
		return string ?: json_null();

	ascii = allocated(strdup(name));
	for (char *letter = ascii; *letter; letter++)
		if (!isascii(*letter))
			*letter = '?';
	string = json_string(ascii);
	free(ascii);
	return string;
}

static void add_ranges(json_t *array, const struct ranges *set, const char *kind)
{
	for_each(range, set)
		json_array_append_new(array, json_pack("{s:o, s:o, s:s*}",
						       "start", hexadecimal(range->start),
						       "end", hexadecimal(range->end),
						       "kind", kind));
}

static json_t *symbol_array(struct mapping *mapping, enum mode mode)
{
	struct places symbols = used_symbols(mapping, mode);
	json_t *array = json_array();

	for_each(symbol, &symbols)
		json_array_append_new(array, json_pack("{s:o, s:o, s:o, s:o, s:o*}",
						       "name", name_string(symbol->symbol),
						       "start", hexadecimal(symbol->range.start),
						       "end", hexadecimal(symbol->range.end),
						       "pages", number(symbol->pages), "samples",
						       mode == HOT ? number(symbol->weight) :
								     NULL));
	free(symbols.item);
	return array;
}

static json_t *mapping_object(struct mapping *mapping, enum mode mode)
{
	json_t *ranges = json_array(), *uncertain = json_array();
	const struct area *area = &mapping->area;
	char permissions[5];

	add_ranges(ranges, &mapping->used, NULL);
	for (int doubt = 0; doubt < NR_DOUBTS; doubt++)
		add_ranges(uncertain, &mapping->uncertain[doubt], explanations[doubt].kind);

	return json_pack("{s:o, s:o, s:o, s:o, s:s, s:o, s:b, s:o, s:o*, s:o, s:o, s:o}",
			 "name", name_string(area->name), "start", hexadecimal(area->range.start),
			 "end", hexadecimal(area->range.end), "offset", hexadecimal(area->offset),
			 "permissions", permissions_of(mapping, permissions),
			 "page_size", number(area->page_size), "unmapped", !mapping->live,
			 "pages", number(count_pages(&mapping->used)), "samples",
			 mode == HOT ? number(tally_within(&mapping->data, EVERYWHERE)) : NULL,
			 "ranges", ranges, "uncertain", uncertain,
			 "symbols", symbol_array(mapping, mode));
}

static json_t *ranking_array(struct places places)
{
	json_t *array = json_array();

	for_each(place, &places)
		json_array_append_new(array, json_pack("{s:o, s:o, s:o, s:o}",
						       "address", hexadecimal(place->range.start),
						       "samples", number(place->weight),
						       "symbol", name_string(place->symbol),
						       "mapping",
						       name_string(place->mapping->area.name)));
	free(places.item);
	return array;
}

static json_t *process_object(const struct space *space, enum mode mode)
{
	json_t *mappings = json_array();

	for_each(mapping, &space->mappings)
		json_array_append_new(mappings, mapping_object(*mapping, mode));

	return json_pack("{s:i, s:i, s:o, s:o, s:o*, s:o*, s:o}", "pid", space->pid,
			 "parent", space->parent, "command", name_string(space->command),
			 "pages", number(pages_of(space)), "hot_instructions",
			 mode == HOT ? ranking_array(hot_instructions(space)) : NULL,
			 "hot_pages", mode == HOT ? ranking_array(hot_pages(space)) : NULL,
			 "mappings", mappings);
}

static json_t *missed_array(const struct report *report)
{
	json_t *array = json_array();

	for (int kind = 0; kind < NR_MISSED; kind++) {
		const struct explanation *why = &explanations[kind];

		if (report->missed[kind])
			json_array_append_new(array, json_pack("{s:s, s:o, s:s, s:s, s:s}",
							       "kind", why->kind,
							       "count",
							       number(report->missed[kind]),
							       "unit", why->unit,
							       "reason", why->reason,
							       "remedy", remedy_for(kind)));
	}
	return array;
}

void print_pages_json(FILE *to, const struct report *report)
{
	enum mode mode = report->request.mode;
	int status = report->wait_status;
	json_t *processes, *object;
	u64 pages = 0;

	json_set_alloc_funcs(allocate_or_die, free);
	processes = json_array();
	for_each(space, &report->spaces) {
		json_array_append_new(processes, process_object(*space, mode));
		pages += pages_of(*space);
	}

	object = json_pack("{s:s, s:s, s:b, s:b, s:o, s:o, s:o, s:o}", "mode", mode_names[mode],
			   "method", report->method, "complete", mode != HOT && !missed_any(report),
			   "statistical", mode == HOT, "missed", missed_array(report),
			   "interval_ms", number(report->interval_ms),
			   "page_size", number(BASE_PAGE), "pages", number(pages));
	if (mode == HOT) {
		json_object_set_new(object, "events", json_string(report->events));
		json_object_set_new(object, "period", number(report->period));
		json_object_set_new(object, "samples", number(report->samples));
	}
	if (report->command_ended && WIFSIGNALED(status))
		json_object_set_new(object, "signal", number(WTERMSIG(status)));
	else if (report->command_ended)
		json_object_set_new(object, "exit_status", number(WEXITSTATUS(status)));
	json_object_set_new(object, "processes", processes);

	json_dumpf(object, to, 0);
	fputc('\n', to);
	json_decref(object);
}
