// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/wait.h>

#include "blocker.h"
#include "watch.h"

static void print_age(u64 seconds)
{
	if (seconds < 120)
		printf("%llu s ago", seconds);
	else if (seconds < 7200)
		printf("%llu min ago", seconds / 60);
	else
		printf("%llu h ago", seconds / 3600);
}

/* perf list, for one, is refused dozens of events for one reason. */
static bool share_a_line(const struct log_entry *a, const struct log_entry *b)
{
	return a->pid == b->pid && a->standing == b->standing && !strcmp(a->verdict, b->verdict) &&
	       !strcmp(a->reason, b->reason);
}

static void print_verdict(const struct log_entry *entry)
{
	printf(": %s", entry->verdict);
	if (entry->error)
		printf(" with %s", error_name(entry->error));
	printf(": %s  [pid %d, ", entry->reason, entry->pid);
	print_age(entry->age);
	if (entry->standing > 1)
		printf(", %llu times", entry->standing);
	puts("]");
}

static bool print_log(void)
{
	struct log log = {};
	bool any = false;

	if (!read_log(&log))
		die_of_reading(LOG_FILE);

	for (size_t i = 0; i < log.nr; i++) {
		const struct log_entry *entry = &log.item[i];

		if (!entry->standing)
			continue;
		if (!any)
			puts("Recently, oldest first:");
		any = true;

		printf("%s%s", i && share_a_line(entry - 1, entry) ? ", " : "  ", entry->event);
		if (i + 1 == log.nr || !share_a_line(entry, entry + 1))
			print_verdict(entry);
	}
	free(log.item);
	return any;
}

/* Whether @first is the first member of a group that is enabled, and is not getting its turn. */
static bool leads_stuck_group(const struct event_list *list, const struct open_event *first)
{
	bool stuck = false;

	for (const struct open_event *event = list->item; event < end_of(list); event++) {
		if (event->group != first->group)
			continue;
		if (event < first)
			return false;
		/* An unused event of a task may just be asleep with it. */
		stuck |= event->state >= STATE_STARVED ||
			 (event->state == STATE_WAITING && event->past < PAST_RAN &&
			  (!event->per_task || event->past == PAST_WAITED));
	}
	return stuck;
}

static void print_group(const struct xpmu_machine *machine, const struct event_list *list,
			const struct open_event *first, const char *blocker)
{
	for (const struct open_event *event = first; event < end_of(list); event++) {
		struct xpmu_reason name = {};

		say_name(&name, table_of_pmu(machine, event->pmu), &event->attr);
		if (event->group == first->group)
			printf("%s%s", event == first ? "  {" : ",", name.text);
	}

	printf("}%s: starved: %s  [pid %d", first->pinned ? ":D" : "", blocker, first->pid);
	if (first->cpu >= 0)
		printf(", CPU %d", first->cpu);
	puts("]");
}

static bool print_stuck_groups(const struct xpmu_machine *machine)
{
	struct event_list list = {};
	bool any = false;

	if (!read_event_list(&list))
		die_of_reading(EVENTS_FILE);

	for (const struct open_event *event = list.item; event < end_of(&list); event++) {
		struct xpmu_reason blocker = {};

		if (!leads_stuck_group(&list, event) ||
		    !say_blocker(&blocker, machine, &list, event))
			continue;
		if (!any)
			puts("Open now, and kept off the PMU:");
		any = true;
		print_group(machine, &list, event, blocker.text);
	}
	free(list.item);
	return any;
}

static bool print_defects(const struct xpmu_machine *machine)
{
	bool any = false;

	for (unsigned int i = 0; i < machine->nr_pmus; i++) {
		const struct xpmu_pmu *pmu = &machine->pmu[i];

		if (pmu->dead_counters)
			printf("xpmu: %s: %u counters do not move; the kernel log names them\n",
			       pmu->name, hweight32(pmu->dead_counters));
		if (*pmu->polled_list)
			printf("xpmu: %s: no interrupt on CPU %s; samples are timer-driven\n",
			       pmu->name, pmu->polled_list);
		any |= pmu->dead_counters || *pmu->polled_list;
	}
	return any;
}

static enum status explain_machine(const struct xpmu_machine *machine)
{
	bool any = print_defects(machine);

	any |= print_log();
	if (!print_stuck_groups(machine) && !any)
		puts("Nothing to report.");
	return YES;
}

static bool is_problem(const struct finding *finding)
{
	return !finding->dismissed && finding->diagnosis.kind != EVENT_COUNTED;
}

/* Those that read alike get one line, at the first of them. */
static void print_problem(const struct outcome *outcome, size_t first)
{
	const struct finding *finding = &outcome->findings.item[first];
	unsigned int count = 0;

	for (size_t i = 0; i < outcome->findings.nr; i++) {
		const struct finding *other = &outcome->findings.item[i];

		if (!is_problem(other) || strcmp(other->name.text, finding->name.text) != 0 ||
		    strcmp(other->diagnosis.text.text, finding->diagnosis.text.text) != 0)
			continue;
		if (i < first)
			return;
		count++;
	}

	if (count > 1)
		printf("  %u x %s: %s\n", count, finding->name.text, finding->diagnosis.text.text);
	else
		printf("  %s: %s\n", finding->name.text, finding->diagnosis.text.text);
}

static void print_outcome(const struct outcome *outcome)
{
	unsigned int nr_events = 0, nr_problems = 0;
	bool broken_group = false;

	for (size_t i = 0; i < outcome->findings.nr; i++) {
		const struct finding *finding = &outcome->findings.item[i];

		nr_events += !finding->dismissed;
		nr_problems += is_problem(finding);
		broken_group |= is_problem(finding) && finding->attempt.error && finding->is_member;
	}

	if (!nr_events)
		puts(outcome->missed_calls ? "xpmu: no hardware event could be watched" :
					     "xpmu: the command used no hardware event");
	else if (!nr_problems)
		printf("xpmu: all is well: %u hardware event%s counted\n", nr_events,
		       nr_events == 1 ? "" : "s");
	else
		printf("xpmu: %u of %u hardware event%s gave no result:\n", nr_problems, nr_events,
		       nr_events == 1 ? "" : "s");

	for (size_t i = 0; i < outcome->findings.nr; i++)
		if (is_problem(&outcome->findings.item[i]))
			print_problem(outcome, i);
	if (broken_group)
		puts("xpmu: with a member refused, perf shows no count for the rest of its group");
}

/* perf record asks for the highest precise_ip by itself, which is nothing to tell its user. */
static bool user_chose_precision(const struct perf_event_attr *attr, char **argv)
{
	if (attr->precise_ip < XPMU_MOST_PRECISE)
		return attr->precise_ip;

	while (*argv && !strstr(*argv, "ppp"))
		argv++;
	return *argv;
}

static bool is_imprecise(const struct finding *finding, char **argv)
{
	const struct perf_event_attr *attr = &finding->attempt.attr;
	struct xpmu_reason unused;
	struct xpmu_mapping mapped;
	struct xpmu_model *model;
	bool imprecise;

	if (finding->dismissed || finding->attempt.error || !user_chose_precision(attr, argv))
		return false;

	model = xpmu_open_pmu(finding->pmu, NULL);
	imprecise = model && !xpmu_model_map(model, attr, true, &mapped, &unused) &&
		    mapped.imprecise;
	xpmu_close(model);
	return imprecise;
}

static bool is_first_of_its_name(const struct outcome *outcome, const struct finding *finding)
{
	for (const struct finding *other = outcome->findings.item; other < finding; other++)
		if (!other->dismissed && !other->attempt.error &&
		    !strcmp(other->name.text, finding->name.text))
			return false;
	return true;
}

static void print_imprecise(const struct outcome *outcome, char **argv)
{
	for (size_t i = 0; i < outcome->findings.nr; i++) {
		const struct finding *finding = &outcome->findings.item[i];

		if (is_first_of_its_name(outcome, finding) && is_imprecise(finding, argv))
			printf("xpmu: %s: %s cannot sample it precisely; no sample is exact\n",
			       finding->name.text, finding->pmu->table_name);
	}
}

static enum status explain_command(const struct xpmu_machine *machine, char **argv)
{
	struct outcome outcome = {};

	watch_command(machine, argv, &outcome);
	print_outcome(&outcome);
	print_imprecise(&outcome, argv);
	print_defects(machine);
	free(outcome.findings.item);

	if (outcome.missed_calls)
		puts("xpmu: a process that is not dumpable opened events, which could not be read");
	if (outcome.saw_foreign_code)
		puts("xpmu: programs built for another ABI, such as 32-bit ones, were not watched");
	if (WIFSIGNALED(outcome.wait_status))
		printf("xpmu: %s was ended by signal %d\n", argv[0], WTERMSIG(outcome.wait_status));
	else if (outcome.wait_status)
		printf("xpmu: %s exited with status %d\n", argv[0],
		       WEXITSTATUS(outcome.wait_status));
	return outcome.wait_status ? NO : YES;
}

static enum status run(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, { } };
	struct xpmu_machine machine;

	next_option(&why_command, argc, argv, "+:h", options);
	if (optind == argc && !strcmp(argv[argc - 1], "--"))
		die_of_usage(&why_command, "no command follows --");

	xpmu_read_machine(&machine);
	if (!machine.nr_pmus) {
		puts("xpmu is not driving any PMU of this machine, and so has no reasons to give.");
		puts("If it is built into the kernel, `dmesg | grep xpmu` says why.");
		if (optind < argc)
			printf("%s was not started.\n", argv[optind]);
		return NO;
	}
	return optind < argc ? explain_command(&machine, argv + optind) : explain_machine(&machine);
}

const struct command why_command = {
	.name = "why",
	.arguments = "[-- COMMAND...]",
	.summary = "explain events that were refused, or read zero",
	.help = "Alone: show your recent refusals, and your groups that are open but cannot get\n"
		"onto the PMU, with what is in their way. Root sees everybody's.\n\n"
		"With a command: run it, and explain each of its hardware events that failed or\n"
		"read zero. It needs no root. The command is traced, which slows its system calls.\n\n"
		"    xpmu why -- perf stat -e r108,cycles true\n\n"
		"A refusal that perf overcame by retrying is not shown. The exit status is 1 if\n"
		"xpmu is not driving, or if the command fails.\n",
	.run = run,
};
