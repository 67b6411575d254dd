// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "tools/why/driver.h"
#include "plan.h"

static __printf(2, 3) void note(struct plan_report *report, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		die("out of memory");
	va_end(args);
	*APPEND(&report->notes) = text;
}

static bool is_holder(const struct open_event *event, const struct xpmu_pmu *pmu)
{
	return (event->pinned || event->exclusive) && !event->per_task && event->counter >= 0 &&
	       !strcmp(event->pmu, pmu->name);
}

static bool hold_alike(const struct open_event *a, const struct open_event *b)
{
	return a->counter == b->counter && a->exclusive == b->exclusive &&
	       !memcmp(&a->attr, &b->attr, sizeof(a->attr));
}

/* One note for all the CPUs on which the likes of @first hold a counter. */
static void note_holder(struct plan_report *report, const struct xpmu_pmu *pmu,
			const struct event_list *list, const struct open_event *first)
{
	const struct xpmu_table *table = report->model->caps.table;
	struct xpmu_reason name = {};
	unsigned int nr_cpus = 0;

	for (const struct open_event *event = list->item; event < end_of(list); event++) {
		if (!is_holder(event, pmu) || !hold_alike(event, first))
			continue;
		if (event < first)
			return;
		nr_cpus++;
	}

	say_name(&name, table, &first->attr);
	xpmu_say(&name, " holds %s on ", table->family->counter_names[first->counter]);
	if (nr_cpus == 1)
		xpmu_say(&name, "CPU %d", first->cpu);
	else
		xpmu_say(&name, "%u CPUs", nr_cpus);
	note(report, "the %s event %s%s", first->exclusive ? "exclusive" : "pinned", name.text,
	     first->exclusive ? "; nothing runs beside it" : "");
}

static bool note_if_starved(struct plan_report *report, const struct xpmu_pmu *pmu,
			    const struct event_list *list, unsigned int number, int cpu)
{
	const struct xpmu_pass *pass = report->answer->passes[number];
	const struct perf_event_attr *attrs[XPMU_LIST_LIMIT];
	struct perf_event_attr own[XPMU_MAX_COUNTERS];
	struct xpmu_answer *together;
	unsigned int nr = 0, nr_own = 0;
	bool starved;

	for (const struct open_event *event = list->item; event < end_of(list); event++)
		if (is_holder(event, pmu) && event->cpu == cpu && nr < XPMU_MAX_COUNTERS)
			attrs[nr++] = &event->attr;
	if (!nr)
		return false;

	for (unsigned int i = 0; i < pass->nr_events; i++) {
		if (pass->events[i]->attr->type != PERF_TYPE_SOFTWARE) {
			own[nr_own] = *pass->events[i]->attr;
			attrs[nr++] = &own[nr_own++];
		}
	}

	together = allocated(xpmu_ask_group(report->model, attrs, nr, report->flags, NULL));
	starved = !together->fits;
	if (starved)
		note(report, "'%s' would open, but not run on CPU %d while that lasts: %s",
		     pass->group, cpu, together->reason);
	xpmu_answer_free(together);
	return starved;
}

/* The software PMU that stands beside the CPU's own, if xpmu drives both; otherwise NULL. */
static const struct xpmu_pmu *software_beside(const struct xpmu_machine *machine)
{
	for (unsigned int i = 1; i < machine->nr_pmus; i++)
		if (xpmu_software_table(&machine->pmu[i]))
			return &machine->pmu[i];
	return NULL;
}

enum suitability { NOT_UNDERSTOOD, UNDERSTOOD, FITS };

static enum suitability suitability(const struct xpmu_model *model, const char *events,
				    unsigned int flags)
{
	struct xpmu_answer *answer = model ? xpmu_ask(model, events, flags, NULL) : NULL;
	enum suitability result = !answer ? NOT_UNDERSTOOD : answer->fits ? FITS : UNDERSTOOD;

	xpmu_answer_free(answer);
	return result;
}

struct xpmu_model *open_running_model(const char *events, unsigned int flags)
{
	struct xpmu_model *hardware = open_model(NULL), *software;
	struct xpmu_machine machine;
	enum suitability suits;

	xpmu_read_machine(&machine);
	if (!software_beside(&machine))
		return hardware;

	/* The kernel gives the software PMU an event that both could count. */
	software = xpmu_open_pmu(software_beside(&machine), NULL);
	suits = suitability(software, events, flags);
	if (suits == FITS || suits > suitability(hardware, events, flags)) {
		xpmu_close(hardware);
		return software;
	}
	xpmu_close(software);
	return hardware;
}

/* Modifiers may follow the name in the answer. */
static bool mentions(const struct xpmu_answer *answer, const char *name)
{
	for (unsigned int i = 0; i < answer->nr_conflict; i++)
		if (!strncmp(answer->conflict[i], name, strlen(name)))
			return true;
	for (unsigned int i = 0; i < answer->nr_passes; i++)
		if (strstr(answer->passes[i]->group, name))
			return true;
	return false;
}

static void note_software_events(struct plan_report *report, const struct xpmu_pmu *pmu)
{
	struct xpmu_model *software = xpmu_open_pmu(pmu, NULL);

	for (unsigned int i = 0; software && i < software->nr_generic; i++)
		if (mentions(report->answer, software->listed[i].name))
			note(report, "%s goes to %s, except after a hardware event in a group",
			     software->listed[i].name, pmu->name);
	xpmu_close(software);
}

void note_machine(struct plan_report *report)
{
	const struct xpmu_pmu *pmu = NULL;
	struct xpmu_machine machine;
	struct event_list list = {};

	xpmu_read_machine(&machine);
	for (unsigned int i = 0; i < machine.nr_pmus; i++)
		if (!strcmp(machine.pmu[i].table_name, xpmu_model_name(report->model)))
			pmu = &machine.pmu[i];

	if (!pmu) {
		note(report, "xpmu is not driving this CPU; the stock driver may decide otherwise");
		return;
	}
	if (software_beside(&machine) && software_beside(&machine) != pmu)
		note_software_events(report, software_beside(&machine));
	if (!pmu->everywhere)
		note(report, "only CPUs %s have this PMU", pmu->cpu_list);
	if (!read_event_list(&list))
		note(report, "pinned events are not known: %s: %s", EVENTS_FILE, strerror(errno));

	for (const struct open_event *event = list.item; event < end_of(&list); event++)
		if (is_holder(event, pmu))
			note_holder(report, pmu, &list, event);

	for (unsigned int pass = 0; pass < report->answer->nr_passes; pass++)
		for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
			if (CPU_ISSET(cpu, &pmu->cpus) &&
			    note_if_starved(report, pmu, &list, pass, cpu))
				break;
	free(list.item);
}
