// SPDX-License-Identifier: GPL-2.0
#include <sys/wait.h>

#include "report.h"

#define CELLS		32
#define SHADES		"-+*#"
#define TOP_SYMBOLS	4
#define TOP_PLACES	10
#define FEW_SAMPLES	100

static const char *plural(u64 count, const char *noun)
{
	if (count == 1)
		return "";
	return noun[strlen(noun) - 1] == 's' ? "es" : "s";
}

static void print_count(FILE *to, u64 count, const char *noun)
{
	fprintf(to, "%llu %s%s", count, noun, plural(count, noun));
}

/* The names are the program's, and must not be able to drive the terminal. */
static void print_name(FILE *to, const char *name)
{
	for (; *name; name++)
		fputc(iscntrl((unsigned char)*name) ? '?' : *name, to);
}

static void print_size(FILE *to, u64 bytes)
{
	const char *unit = "KMGT";
	double size = (double)bytes / 1024;

	for (; size >= 1024 && unit[1]; unit++)
		size /= 1024;
	fprintf(to, "%.4g %ciB", size, *unit);
}

static u64 nr_cells(const struct mapping *mapping)
{
	return lesser(CELLS, size_of(mapping->area.range) / BASE_PAGE);
}

static struct range cell(const struct mapping *mapping, u64 index)
{
	u64 pages = size_of(mapping->area.range) / BASE_PAGE, start = mapping->area.range.start;

	return (struct range){ start + pages * index / nr_cells(mapping) * BASE_PAGE,
			       start + pages * (index + 1) / nr_cells(mapping) * BASE_PAGE };
}

/* Only the whole gets the darkest shade. */
static char shade(u64 part, u64 whole)
{
	return SHADES[whole ? part * (strlen(SHADES) - 1) / whole : 0];
}

/* With a @hottest cell, it shows samples; otherwise the share of the pages that were used. */
static void print_heat(FILE *to, struct mapping *mapping, u64 hottest)
{
	char heat[CELLS + 1] = "";

	for (u64 i = 0; i < nr_cells(mapping); i++) {
		struct range range = cell(mapping, i);
		u64 part = hottest ? tally_within(&mapping->data, range) :
				     ranges_within(&mapping->used, range);

		if (uncertain_within(mapping, range))
			heat[i] = '?';
		else if (part)
			heat[i] = shade(part, hottest ?: size_of(range));
		else
			heat[i] = '.';
	}
	fprintf(to, "%-*s", CELLS, heat);
}

static void print_symbols(FILE *to, struct mapping *mapping, enum mode mode)
{
	struct places symbols = used_symbols(mapping, mode);

	for (size_t i = 0; i < lesser(symbols.nr, TOP_SYMBOLS); i++) {
		const struct place *symbol = &symbols.item[i];

		fprintf(to, "  %12s %8llu %8llu    ", "",
			mode == HOT ? symbol->weight : symbol->pages,
			mode == HOT ? symbol->pages :
				      size_of(widen(symbol->range, BASE_PAGE)) / BASE_PAGE);
		print_name(to, symbol->symbol);
		if (i + 1 == TOP_SYMBOLS && symbols.nr > TOP_SYMBOLS)
			fprintf(to, ", and %zu more", symbols.nr - TOP_SYMBOLS);
		fputc('\n', to);
	}
	free(symbols.item);
}

static void print_mapping(FILE *to, struct mapping *mapping, enum mode mode, u64 hottest)
{
	u64 uncertain = uncertain_within(mapping, EVERYWHERE), pages = count_pages(&mapping->used);
	char permissions[5];

	if (!pages && !uncertain)
		return;

	fprintf(to, "  %12llx %8llu %8llu  ", mapping->area.range.start,
		mode == HOT ? tally_within(&mapping->data, EVERYWHERE) : pages,
		mode == HOT ? pages : size_of(mapping->area.range) / BASE_PAGE);
	print_heat(to, mapping, hottest);
	fprintf(to, "  %s ", permissions_of(mapping, permissions));
	print_name(to, mapping->area.name);

	if (is_hugetlb(mapping)) {
		fputs(", in whole pages of ", to);
		print_size(to, mapping->area.page_size);
	}
	if (!mapping->live)
		fputs(", unmapped", to);
	if (uncertain)
		fprintf(to, ", %llu more uncertain", uncertain);
	fputc('\n', to);
	print_symbols(to, mapping, mode);
}

static void print_ranking(FILE *to, const char *title, struct places places, u64 samples)
{
	if (places.nr)
		fprintf(to, "  %12s %8s %8s  WHERE\n", title, "SAMPLES", "SHARE");

	for (size_t i = 0; i < lesser(places.nr, TOP_PLACES); i++) {
		const struct place *place = &places.item[i];

		fprintf(to, "  %12llx %8llu %7.1f%%  ", place->range.start, place->weight,
			100.0 * (double)place->weight / (double)samples);
		if (place->symbol) {
			print_name(to, place->symbol);
			if (place->range.start > place->symbol_start)
				fprintf(to, "+0x%llx", place->range.start - place->symbol_start);
			fputs(" in ", to);
		}
		print_name(to, place->mapping->area.name);
		fputc('\n', to);
	}
	if (places.nr)
		fputc('\n', to);
	free(places.item);
}

static void print_space(FILE *to, const struct report *report, const struct space *space)
{
	enum mode mode = report->request.mode;
	u64 hottest = 0;

	fprintf(to, "\nProcess %d (", space->pid);
	print_name(to, space->command);
	fputs("): ", to);
	print_count(to, pages_of(space), "page");
	fputc('\n', to);
	if (!space->mappings.nr)
		return;

	if (mode == HOT) {
		print_ranking(to, "INSTRUCTION", hot_instructions(space), report->samples);
		print_ranking(to, "PAGE", hot_pages(space), report->samples);
	}

	for_each(mapping, &space->mappings)
		for (u64 i = 0; i < nr_cells(*mapping); i++)
			hottest = greater(hottest,
					  tally_within(&(*mapping)->data, cell(*mapping, i)));

	fprintf(to, "  %12s %8s %8s  %-*s  MAPPING\n", "START", mode == HOT ? "SAMPLES" : "PAGES",
		mode == HOT ? "PAGES" : "OF", CELLS, "HEAT");
	for_each(mapping, &space->mappings)
		print_mapping(to, *mapping, mode, hottest);
}

static void print_headline(FILE *to, const struct report *report)
{
	u64 pages = 0;

	for_each(space, &report->spaces)
		pages += pages_of(*space);

	fprintf(to, "%s: ", mode_names[report->request.mode]);
	if (report->request.mode == HOT) {
		print_count(to, report->samples, "sample");
		fprintf(to, ", one in %llu %s,", report->period, report->events);
	} else {
		print_count(to, pages, "page");
		fputs(" (", to);
		print_size(to, pages * BASE_PAGE);
		fputc(')', to);
	}
	fprintf(to, " in %llu ms, by %s\n", report->interval_ms, report->method);
}

static void print_verdict(FILE *to, const struct report *report)
{
	bool hot = report->request.mode == HOT;

	if (missed_any(report))
		fprintf(to, "This report is %sincomplete:\n", hot ? "statistical, and " : "");
	else
		fprintf(to, "This report is %s.\n", hot ? "statistical" : "complete");

	for (int kind = 0; kind < NR_MISSED; kind++) {
		if (!report->missed[kind])
			continue;
		fputs("  ", to);
		print_count(to, report->missed[kind], explanations[kind].unit);
		fprintf(to, " %s\n    To mend: %s\n", explanations[kind].reason,
			remedy_for(kind));
	}
	if (hot && report->samples < FEW_SAMPLES && report->period > 1)
		fputs("So few samples say little; a shorter --period gives more.\n", to);
}

void print_pages_text(FILE *to, const struct report *report)
{
	print_headline(to, report);
	print_verdict(to, report);
	if (report->command_ended && WIFSIGNALED(report->wait_status))
		fprintf(to, "The command was ended by signal %d.\n", WTERMSIG(report->wait_status));
	else if (report->command_ended && report->wait_status)
		fprintf(to, "The command exited with status %d.\n",
			WEXITSTATUS(report->wait_status));

	for_each(space, &report->spaces)
		print_space(to, report, *space);

	if (report->request.mode == HOT)
		fputs("\nHeat: . no sample  - + * by thirds of the hottest  # the hottest\n", to);
	else
		fputs("\nHeat: . no page  - + * by thirds  # every page  ? uncertain\n", to);
}
