// SPDX-License-Identifier: GPL-2.0
/*
 *	list:	item { "," item } [ "," ]
 *	item:	event | [ word ] "{" event { "," event } [ "," ] "}" [ ":" modifiers ]
 *	event:	word [ ":" modifiers ] | word "/" terms "/" [ [ ":" ] modifiers ]
 */
#include "lookup.h"
#include "parse.h"
#include "terms.h"

struct parser {
	const struct xpmu_model *model;
	struct xpmu_scanner scanner;
	struct xpmu_spec *specs;
	unsigned int nr_specs;
	unsigned int nr_groups;
};

static bool expected(struct parser *parser, const char *what)
{
	xpmu_expected(&parser->scanner, what);
	return false;
}

/* Give them to every event from @first on. */
static bool read_modifiers(struct parser *parser, unsigned int first)
{
	struct xpmu_error *error = parser->scanner.error;
	struct xpmu_word word;

	if (!xpmu_expect_word(&parser->scanner, &word, "modifiers, such as u or k"))
		return false;

	for (int at = 0; word.text[at]; at++) {
		char letter = word.text[at];

		if (!strchr(XPMU_MODIFIERS, letter))
			return xpmu_fail(error, word.position + at,
					 "unknown modifier '%c'; perf's are the letters %s", letter,
					 XPMU_MODIFIERS);
		if (letter != 'p' && memchr(word.text, letter, at))
			return xpmu_fail(error, word.position + at,
					 "the modifier %c is given twice", letter);

		for (unsigned int i = first; i < parser->nr_specs; i++)
			if (!xpmu_add_modifier(&parser->specs[i], letter))
				return xpmu_fail(error, word.position + at,
						 "no event is more precise than :ppp");
	}
	return true;
}

/* "sched:sched_switch" and "mem:0x1000" deserve better than "unknown event". */
static void explain_other_pmu(struct parser *parser, const struct xpmu_word *name)
{
	struct xpmu_scanner ahead = { parser->scanner.text, parser->scanner.at, NULL };
	struct xpmu_word rest;

	if (xpmu_accept(&ahead, ':') && xpmu_expect_word(&ahead, &rest, "") &&
	    rest.text[strspn(rest.text, XPMU_MODIFIERS)])
		xpmu_error_set(parser->scanner.error, name->position,
			       "'%s:%s' is no event of the CPU; leave tracepoints and the like out",
			       name->text, rest.text);
}

/* Beside a software PMU, "cpu" and a bare raw code mean the hardware. */
static bool check_addressee(struct parser *parser, const struct xpmu_word *name,
			    const struct xpmu_spec *spec)
{
	const struct xpmu_table *table = parser->model->caps.table;
	const struct xpmu_named_event *named = xpmu_table_event(table, spec->attr.config);

	if (!table->family->is_software || spec->attr.type != PERF_TYPE_RAW ||
	    !strcasecmp(name->text, table->pmu_name) ||
	    (named && !strcasecmp(name->text, named->name)))
		return true;

	return xpmu_fail(parser->scanner.error, name->position,
			 "'%s' is for the hardware's PMU; on %s, xpmu has only %s/.../", name->text,
			 table->name, table->pmu_name);
}

static bool read_event(struct parser *parser, const struct xpmu_word *name, unsigned int group)
{
	struct xpmu_scanner *scanner = &parser->scanner;
	unsigned int index = parser->nr_specs;
	struct xpmu_spec *spec = &parser->specs[index];
	bool has_terms = xpmu_accept(scanner, '/');

	if (index == XPMU_LIST_LIMIT)
		return xpmu_fail(scanner->error, name->position,
				 "too many events: the limit is %d", XPMU_LIST_LIMIT);

	parser->nr_specs++;
	spec->attr.size = sizeof(spec->attr);
	spec->group = group;
	if (has_terms && !xpmu_parse_terms(parser->model, scanner, name, spec))
		return false;
	if (!has_terms &&
	    !xpmu_look_up(parser->model, name->text, spec, name->position, scanner->error)) {
		explain_other_pmu(parser, name);
		return false;
	}
	if (!check_addressee(parser, name, spec))
		return false;

	if (!(has_terms && isalpha((u8)*scanner->at)) && !xpmu_accept(scanner, ':'))
		return true;
	if (!read_modifiers(parser, index))
		return false;
	spec->must_lead = strpbrk(spec->modifiers, XPMU_LEADER_MODIFIERS);
	return true;
}

/* After the brace. */
static bool read_group(struct parser *parser)
{
	struct xpmu_scanner *scanner = &parser->scanner;
	unsigned int first = parser->nr_specs, group = ++parser->nr_groups;
	struct xpmu_word name;

	do {
		if (xpmu_peek(scanner) == '{')
			return xpmu_fail(scanner->error, xpmu_position(scanner),
					 "a group cannot be inside another");
		if (!xpmu_expect_word(scanner, &name, "an event") ||
		    !read_event(parser, &name, group))
			return false;
	} while (xpmu_accept(scanner, ',') && xpmu_peek(scanner) != '}');

	if (!xpmu_accept(scanner, '}'))
		return expected(parser, "',' or '}'");
	return !xpmu_accept(scanner, ':') || read_modifiers(parser, first);
}

static bool read_item(struct parser *parser)
{
	struct xpmu_scanner *scanner = &parser->scanner;
	struct xpmu_spec unused = {};
	struct xpmu_word name;

	if (xpmu_accept(scanner, '{'))
		return read_group(parser);
	if (!xpmu_expect_word(scanner, &name, "an event or '{'"))
		return false;

	/* A group can have a name, but "cycles{...}" is more likely a comma short. */
	if (xpmu_peek(scanner) == '{' && !xpmu_look_up(parser->model, name.text, &unused, 0, NULL))
		return xpmu_accept(scanner, '{') && read_group(parser);
	return read_event(parser, &name, 0);
}

unsigned int xpmu_parse(const struct xpmu_model *model, const char *text, struct xpmu_spec *specs,
			struct xpmu_error *error)
{
	struct parser parser = { .model = model, .scanner = { text, text, error }, .specs = specs };

	do {
		if (!read_item(&parser))
			return 0;
	} while (xpmu_accept(&parser.scanner, ',') && xpmu_peek(&parser.scanner));

	return !xpmu_peek(&parser.scanner) || expected(&parser, "','") ? parser.nr_specs : 0;
}
