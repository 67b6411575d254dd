// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "plan.h"

/* How much of a long list is shown on each side of a mistake. */
#define CONTEXT		36

#define STRING(number)		#number
#define STRING_OF(macro)	STRING(macro)

struct request {
	const char *cpu;
	unsigned int flags;
	bool json;
	char *events;
	int nr_words;
};

static void add_events(struct request *request, const char *separator, const char *more)
{
	size_t length = request->events ? strlen(request->events) : 0;

	request->events = allocated(realloc(request->events, length + strlen(more) + 2));
	sprintf(request->events + length, "%s%s", length ? separator : "", more);
}

static void read_arguments(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "system-wide", no_argument, NULL, 'a' },
		{ "event", required_argument, NULL, 'e' },
		{ "json", no_argument, NULL, 'j' },
		CPU_OPTION, HELP_OPTION, { }
	};
	int option;

	while ((option = next_option(&plan_command, argc, argv, ":ac:e:jh", options)) != -1) {
		if (option == 'a')
			request->flags |= XPMU_SYSTEM_WIDE;
		else if (option == 'c')
			request->cpu = optarg;
		else if (option == 'e')
			add_events(request, ",", optarg);
		else
			request->json = true;
	}

	/* Not by commas: the shell makes two words of an unquoted {a,b}, and the group is lost. */
	for (; optind < argc; optind++, request->nr_words++)
		add_events(request, " ", argv[optind]);
	if (!request->events)
		die_of_usage(&plan_command, "no events given");
}

static void point_at(const char *text, int position)
{
	int from = position > CONTEXT ? position - CONTEXT : 0, at = from;
	int indent = fprintf(stderr, "    %s", from ? "..." : "");

	for (; text[at] && at < position + CONTEXT; at++)
		fputc(isprint((u8)text[at]) ? text[at] : isspace((u8)text[at]) ? ' ' : '?', stderr);
	fprintf(stderr, "%s\n%*s^\n", text[at] ? "..." : "", indent + position - from, "");
}

static void report_mistake(const struct request *request, const struct xpmu_error *error)
{
	if (error->position < 0) {
		fprintf(stderr, "xpmu: %s\n", error->message);
		return;
	}

	fprintf(stderr, "xpmu: column %d: %s\n", error->position + 1, error->message);
	point_at(request->events, error->position);
	if (request->nr_words > 1)
		fputs("Put the list in quotes: the shell takes {a,b} apart.\n", stderr);
}

static enum status plan(const struct request *request, const struct xpmu_model *model)
{
	struct plan_report report = { .model = model, .flags = request->flags };
	struct xpmu_answer *answer;
	struct xpmu_error error;
	enum status status;

	answer = xpmu_ask(model, request->events, request->flags, &error);
	if (!answer) {
		report_mistake(request, &error);
		return BAD_INPUT;
	}

	report.answer = answer;
	if (!request->cpu)
		note_machine(&report);
	if (request->json)
		print_plan_json(&report);
	else
		print_plan_text(&report);

	status = answer->fits ? YES : NO;
	while (report.notes.nr)
		free(report.notes.item[--report.notes.nr]);
	free(report.notes.item);
	xpmu_answer_free(answer);
	return status;
}

static enum status run(int argc, char **argv)
{
	struct request request = {};
	struct xpmu_model *model;
	enum status status;

	read_arguments(&request, argc, argv);
	model = request.cpu ? open_model(request.cpu) :
			      open_running_model(request.events, request.flags);
	status = plan(&request, model);
	xpmu_close(model);
	free(request.events);
	return status;
}

const struct command plan_command = {
	.name = "plan",
	.arguments = "[--cpu NAME] [--system-wide] [--json] EVENTS",
	.summary = "show whether and how events fit the counters",
	.help = "Show which counter each event gets, and what the driver would write. EVENTS is\n"
		"a list as for perf -e:\n\n"
		"    xpmu plan --cpu cortex-a15 '{cycles:u,L1-dcache-loads},inst_retired,r17'\n\n"
		"A list that does not fit at once is split into passes. They are the fewest for\n"
		"up to " STRING_OF(XPMU_EXACT_LIMIT) " events; the limit is "
		STRING_OF(XPMU_LIST_LIMIT) " events. If an event or a {group} cannot be\n"
		"counted, it says why and what would fit, and the exit status is 1.\n\n"
		CPU_HELP
		"  -a, --system-wide  the events follow CPUs, as with perf stat -a\n"
		"  -j, --json         print one JSON object\n"
		"  -e, --event EVENTS as in perf; it can be repeated\n",
	.run = run,
};
