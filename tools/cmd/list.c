// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <sys/param.h>

#include "command.h"

static bool matches(const struct xpmu_event_info *event, const char *pattern)
{
	if (strpbrk(pattern, "*?["))
		return !fnmatch(pattern, event->name, FNM_CASEFOLD);
	return strcasestr(event->name, pattern);
}

struct widths {
	int name;
	int code;
};

static void print_event(const struct xpmu_model *model, const struct xpmu_event_info *event,
			struct widths widths)
{
	const struct xpmu_named_event *named = xpmu_table_event(model->caps.table, event->code);

	printf("%-*s  0x%-*llx  %s", widths.name, event->name, widths.code,
	       (u64)event->code, event->counter);
	if (named && event->attr->type != PERF_TYPE_RAW)
		printf("  = %s", named->name);
	if (event->approximation)
		printf("  (approximate: %s)", event->approximation);
	putchar('\n');
}

static enum status list(const struct xpmu_model *model, const char *pattern)
{
	struct xpmu_guess guess = { .word = pattern };
	const struct xpmu_event_info *event;
	struct xpmu_error hint = {};
	struct widths widths = {};

	for (unsigned int i = 0; (event = xpmu_list(model, i)); i++) {
		xpmu_guess_offer(&guess, event->name);
		if (matches(event, pattern)) {
			widths.name = MAX(widths.name, (int)strlen(event->name));
			widths.code = MAX(widths.code, snprintf(NULL, 0, "%llx", (u64)event->code));
		}
	}

	if (!widths.name) {
		xpmu_guess_tell(&guess, &hint);
		fprintf(stderr, "xpmu: no event of %s matches '%s'%s\n", xpmu_model_name(model),
			pattern, hint.message);
		return NO;
	}

	for (unsigned int i = 0; (event = xpmu_list(model, i)); i++)
		if (matches(event, pattern))
			print_event(model, event, widths);
	return YES;
}

static enum status run(int argc, char **argv)
{
	static const struct option options[] = { CPU_OPTION, HELP_OPTION, { } };
	struct xpmu_model *model;
	const char *cpu = NULL;
	enum status status;

	while (next_option(&list_command, argc, argv, ":c:h", options) != -1)
		cpu = optarg;
	if (optind + 1 < argc)
		die_of_usage(&list_command, "unexpected argument '%s'", argv[optind + 1]);

	model = open_model(cpu);
	status = list(model, argv[optind] ?: "");
	xpmu_close(model);
	return status;
}

const struct command list_command = {
	.name = "list",
	.arguments = "[--cpu NAME] [PATTERN]",
	.summary = "list a CPU's events",
	.help = "List a CPU's events, one a line: the name, the raw code and the counters that\n"
		"can count it. perf's generic events come first, each with the event that stands\n"
		"for it; where that is only approximate, the line says how.\n\n"
		"PATTERN is part of a name, or a whole one with * ? [ ], in any letter case.\n"
		"If nothing matches, the exit status is 1.\n\n"
		CPU_HELP,
	.run = run,
};
