// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "tools/trace/stop.h"
#include "descriptors.h"
#include "interval.h"

/* For each mode, the best comes first. */
static const struct method *const methods[] = {
	&swtlb_method, &write_protect_method, &soft_dirty_method, &idle_method, &pebs_method, NULL
};

struct choices {
	const char *method;
	const char *output;
	bool json;
};

static u64 parse_number(const char *option, u64 least)
{
	u64 value;
	char *end;

	value = strtoull(optarg, &end, 10);
	if (!isdigit((unsigned char)*optarg) || *end || value < least || value > INT_MAX)
		die_of_usage(&pages_command, "%s takes a whole number from %llu to %d, not '%s'",
			     option, least, INT_MAX, optarg);
	return value;
}

static enum mode parse_mode(const char *word)
{
	struct xpmu_guess guess = { .word = word };
	struct xpmu_error hint = {};

	if (!word)
		die_of_usage(&pages_command, "say which pages: touched, dirty or hot");

	for (enum mode mode = 0; mode < NR_MODES; mode++) {
		if (!strcmp(word, mode_names[mode]))
			return mode;
		xpmu_guess_offer(&guess, mode_names[mode]);
	}
	xpmu_guess_tell(&guess, &hint);
	die_of_usage(&pages_command, "'%s' is not touched, dirty or hot%s", word, hint.message);
}

/* Up to the first word that is no option. */
static void parse_options(int argc, char **argv, struct request *request, struct choices *choices)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "output", required_argument, NULL, 'o' },
		{ "pid", required_argument, NULL, 'p' },
		{ "delay", required_argument, NULL, 'D' },
		{ "duration", required_argument, NULL, 'T' },
		{ "method", required_argument, NULL, 'M' },
		{ "period", required_argument, NULL, 'P' },
		HELP_OPTION,
		{ }
	};

	for (;;) {
		switch (next_option(&pages_command, argc, argv, "+:hjo:p:", options)) {
		case 'j':
			choices->json = true;
			break;
		case 'o':
			choices->output = optarg;
			break;
		case 'M':
			choices->method = optarg;
			break;
		case 'p':
			request->pid = (pid_t)parse_number("--pid", 1);
			break;
		case 'D':
			request->delay_ms = parse_number("--delay", 0);
			break;
		case 'T':
			request->duration_ms = parse_number("--duration", 1);
			break;
		case 'P':
			request->period = parse_number("--period", 1);
			break;
		default:
			return;
		}
	}
}

static void check_process(struct request *request)
{
	struct threads threads = {};

	request->pid = process_of(request->pid);
	list_threads(request->pid, &threads);
	free(threads.item);
	if (!threads.nr)
		die("there is no running process %d", request->pid);
	if (request->pid == getpid())
		die("process %d is xpmu itself", request->pid);
}

static void parse_arguments(int argc, char **argv, struct request *request, struct choices *choices)
{
	int mode_at;

	parse_options(argc, argv, request, choices);
	mode_at = optind;
	request->mode = parse_mode(!strcmp(argv[mode_at - 1], "--") ? NULL : argv[mode_at]);

	optind = 0;
	parse_options(argc - mode_at, argv + mode_at, request, choices);
	if (mode_at + optind < argc)
		request->command = argv + mode_at + optind;

	if (request->command && request->pid)
		die_of_usage(&pages_command, "give --pid or a command, not both");
	if (!request->command && !request->pid)
		die_of_usage(&pages_command, "give --pid, or a command after --");
	if (request->period && request->mode != HOT)
		die_of_usage(&pages_command, "--period is only for hot");
}

static bool serves(const struct method *method, const struct request *request, const char *wanted)
{
	return (method->modes & BIT(request->mode)) && (!wanted || !strcmp(method->name, wanted));
}

static void check_method_name(const struct request *request, const char *wanted)
{
	struct xpmu_reason names = {};

	for (size_t i = 0; methods[i]; i++) {
		if (serves(methods[i], request, wanted))
			return;
		if (serves(methods[i], request, NULL))
			xpmu_say(&names, "%s%s", names.length ? " and " : "", methods[i]->name);
	}
	die_of_usage(&pages_command, "the methods for %s are %s, not '%s'",
		     mode_names[request->mode], names.text, wanted);
}

static const struct method *choose_method(const struct request *request, const char *wanted)
{
	struct xpmu_reason why_not[ARRAY_SIZE(methods)] = {};

	for (size_t i = 0; methods[i]; i++)
		if (serves(methods[i], request, wanted) && methods[i]->works(request, &why_not[i]))
			return methods[i];

	fprintf(stderr, "xpmu: cannot find %s pages here:\n", mode_names[request->mode]);
	for (size_t i = 0; methods[i]; i++)
		if (serves(methods[i], request, wanted))
			fprintf(stderr, "  %s: %s\n", methods[i]->name, why_not[i].text);
	if (request->command)
		fprintf(stderr, "%s was not started.\n", request->command[0]);
	return NULL;
}

/* An earlier report stays in the file until there is a new one. */
static FILE *open_output(const char *path)
{
	FILE *file = path ? fopen(path, "ae") : stdout;

	if (!file)
		die("cannot write to %s: %s", path, strerror(errno));
	return file;
}

static void print_report(FILE *to, const struct report *report, const struct choices *choices)
{
	/* EINVAL is for a pipe or a device. */
	bool failed = choices->output && ftruncate(fileno(to), 0) && errno != EINVAL;

	if (choices->json)
		print_pages_json(to, report);
	else
		print_pages_text(to, report);

	failed |= fflush(to) || ferror(to);
	if (choices->output && (fclose(to) || failed))
		die("cannot write to %s: %s", choices->output, strerror(errno));
}

static enum status run(int argc, char **argv)
{
	const struct method *method;
	struct choices choices = {};
	struct report report = {};
	FILE *output;

	parse_arguments(argc, argv, &report.request, &choices);
	check_method_name(&report.request, choices.method);
	prepare_descriptors();
	if (report.request.pid)
		check_process(&report.request);

	method = choose_method(&report.request, choices.method);
	if (!method)
		return NO;

	output = open_output(choices.output);
	report.method = method->name;
	method->run(&report);
	finish_report(&report);
	print_report(output, &report, &choices);

	wait_for_command(&report);
	free_report(&report);
	return report.command_ended && report.wait_status ? NO : YES;
}

const struct command pages_command = {
	.name = "pages",
	.arguments = "touched|dirty|hot [OPTION]... (--pid PID | -- COMMAND...)",
	.summary = "show which pages a program uses, writes, or misses in the TLB",
	.help = "Report by process, mapping and symbol on a program that is not modified.\n\n"
		"  touched            the pages read, written or run, resident ones included\n"
		"  dirty              the pages written; on x86-64, and without root\n"
		"  hot                the instructions and pages that miss the TLB most\n\n"
		"  -p, --pid PID      watch this process, until it ends or Ctrl-C\n"
		"      --delay MS     begin after so many milliseconds\n"
		"      --duration MS  report after so many more; the program goes on\n"
		"  -j, --json         print one JSON object\n"
		"  -o, --output FILE  write the report there, apart from the command's output\n"
		"      --period N     for hot: sample one miss in N\n"
		"      --method NAME  swtlb or idle; write-protect or soft-dirty; swtlb or pebs\n\n"
		"Each report says whether it is complete or statistical, and what it has missed.\n"
		"The exit status is 1 if no method works here, or if the command fails.\n",
	.run = run,
};
