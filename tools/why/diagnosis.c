// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "core/model/reason.h"
#include "tools/trace/process.h"
#include "blocker.h"
#include "diagnosis.h"

#define PARANOID	"/proc/sys/kernel/perf_event_paranoid"

/* A software PMU takes the generic events in its table, and leaves the rest to the hardware's. */
static bool is_taken_by_software(const struct xpmu_pmu *pmu, const struct perf_event_attr *attr)
{
	const struct xpmu_table *table = xpmu_software_table(pmu);
	const struct xpmu_map_entry *entry = table ? xpmu_map_entry(table, attr) : NULL;

	return entry && entry->present;
}

const struct xpmu_pmu *pmu_for(const struct xpmu_machine *machine, struct perf_event_attr *attr,
			       int cpu)
{
	u32 type = attr->type;

	if (!xpmu_is_raw(attr)) {
		type = attr->config >> PERF_PMU_TYPE_SHIFT ?: PERF_TYPE_RAW;
		attr->config &= PERF_HW_EVENT_MASK;
	}
	for (unsigned int i = 0; type == PERF_TYPE_RAW && i < machine->nr_pmus; i++)
		if (is_taken_by_software(&machine->pmu[i], attr))
			return &machine->pmu[i];

	/* If a software PMU comes first, the hardware's has another driver. */
	if (type == PERF_TYPE_RAW && xpmu_software_table(machine->pmu))
		return NULL;

	for (unsigned int i = 0; i < machine->nr_pmus; i++) {
		const struct xpmu_pmu *pmu = &machine->pmu[i];
		bool on_the_cpu = cpu < 0 || CPU_ISSET(cpu, &pmu->cpus);

		if (type == PERF_TYPE_RAW ? on_the_cpu : type == pmu->type)
			return pmu;
	}
	return type == PERF_TYPE_RAW ? machine->pmu : NULL;
}

/* Append what an event takes more rights for, if kernel.perf_event_paranoid explains it. */
static bool say_paranoia(struct xpmu_reason *text, const struct perf_event_attr *attr, pid_t task)
{
	const char *what = "any counting";
	int allowed = 1;
	char level[16];

	if (task < 0) {
		what = "counting on a whole CPU";
		allowed = 0;
	} else if (!attr->exclude_kernel) {
		what = "counting in the kernel";
	} else if (attr->sample_type & PERF_SAMPLE_CALLCHAIN && !attr->exclude_callchain_kernel) {
		what = "a call chain without --user-callchains";
	} else if (attr->sample_type & PERF_SAMPLE_PHYS_ADDR) {
		what = "sampling physical addresses";
	} else {
		allowed = 2;
	}

	if (!xpmu_read_line(PARANOID, level, sizeof(level)) || strtol(level, NULL, 10) <= allowed)
		return false;

	xpmu_say(text, "kernel.perf_event_paranoid is %s; %s takes %d or less, or CAP_PERFMON",
		 level, what, allowed);
	return true;
}

void say_refusal(struct xpmu_reason *text, const struct xpmu_pmu *pmu,
		 const struct xpmu_attempt *attempt, pid_t task, int cpu, const char *reason)
{
	const struct perf_event_attr *attr = &attempt->attr;
	int error = -attempt->error;

	if (error == ENOENT && cpu >= 0 && !CPU_ISSET(cpu, &pmu->cpus)) {
		xpmu_say(text, "on the wrong cluster: it is for CPU %d, but %s is on CPUs %s", cpu,
			 pmu->name, pmu->cpu_list);
		return;
	}

	xpmu_say(text, "refused with %s: ", error_name(error));
	if (reason)
		xpmu_say(text, "%s", reason);
	else if (error == EINVAL && attempt->group && (attr->pinned || attr->exclusive))
		xpmu_say(text, "only a group's leader can be pinned or exclusive");
	else if (error != EACCES || !say_paranoia(text, attr, task))
		xpmu_say(text, "%s; that came from perf's core, not from xpmu", strerror(error));
}

static bool is_on_the_cpu(const struct xpmu_pmu *pmu, const struct perf_event_attr *attr)
{
	struct xpmu_model *model = xpmu_open(pmu->table_name, NULL);
	struct xpmu_mapping mapped;
	struct xpmu_reason unused;
	bool known;

	known = !model || model->caps.table->more_events ||
		xpmu_model_map(model, attr, false, &mapped, &unused) ||
		xpmu_named_event(&mapped);
	xpmu_close(model);
	return known;
}

static void say_zero(struct xpmu_reason *text, const struct xpmu_pmu *pmu,
		     const struct open_event *event)
{
	if (is_on_the_cpu(pmu, &event->attr))
		xpmu_say(text, "ran and saw nothing");
	else
		xpmu_say(text, "a code that this CPU does not have: 0x%llx is not in the %s table",
			 event->attr.config, pmu->table_name);
}

static void say_never_enabled(struct xpmu_reason *text, const struct perf_event_attr *attr)
{
	xpmu_say(text, "never enabled: ");
	if (!attr->disabled)
		xpmu_say(text, "its group's leader stayed disabled");
	else if (attr->enable_on_exec)
		xpmu_say(text, "it waited for an exec that did not come");
	else
		xpmu_say(text, "it was opened disabled, and stayed so");
}

/* For an event that has been enabled, but has not run. */
static enum diagnosis_kind diagnose_waiting(struct xpmu_reason *text, struct xpmu_reason *forecast,
					    const struct xpmu_machine *machine,
				    const struct event_list *list, const struct open_event *event)
{
	const struct xpmu_pmu *pmu = pmu_named(machine, event->pmu);
	int cpu = event->task > 0 ? last_cpu_of(event->task) : -1;
	struct xpmu_reason blocker = {};

	if (cpu >= 0 && !CPU_ISSET(cpu, &pmu->cpus) && !*event->reason) {
		xpmu_say(text, "on the wrong cluster: its task ran on CPU %d, but %s is on CPUs %s",
			 cpu, pmu->name, pmu->cpu_list);
		return EVENT_WRONG_CLUSTER;
	}
	if (cpu >= 0 && event->cpu >= 0 && cpu != event->cpu && !*event->reason) {
		xpmu_say(text, "never ran: it is for CPU %d, and its task ran on CPU %d",
			 event->cpu, cpu);
		return EVENT_TASK_ELSEWHERE;
	}

	if (event->state == STATE_WAITING)
		foresee_blocker(forecast, machine, list, event,
				event->per_task ? cpu : event->cpu);
	if (!say_blocker(&blocker, machine, list, event) && event->past == PAST_WAITED)
		blocker = *forecast;
	if (*blocker.text) {
		if (event->per_task)
			xpmu_say(text, "starved: %s", blocker.text);
		else
			xpmu_say(text, "starved on CPU %d: %s", event->cpu, blocker.text);
		return EVENT_STARVED;
	}

	if (event->per_task && event->past == PAST_UNUSED) {
		xpmu_say(text, "never ran: nor did its task, while it was enabled");
		return EVENT_TASK_IDLE;
	}
	/* Once the task is gone, there is no telling where it ran. */
	if (event->per_task && cpu < 0 && (event->cpu >= 0 || !pmu->everywhere)) {
		xpmu_say(text, "never ran: it got no turn, or its task kept to other CPUs");
		return EVENT_TASK_ELSEWHERE;
	}
	xpmu_say(text, "never got its turn: too many events, and too little time to multiplex");
	return EVENT_NO_TURN;
}

static enum diagnosis_kind diagnose(struct xpmu_reason *text, struct xpmu_reason *forecast,
				    const struct xpmu_machine *machine,
				    const struct event_list *list, const struct open_event *event,
				    const struct perf_event_attr *attr)
{
	if (event->stranded) {
		xpmu_say(text, "stopped when an event that it needs left: %s", event->reason);
		return EVENT_CUT_SHORT;
	}
	if (event->state == STATE_FAILED && event->past >= PAST_RAN) {
		xpmu_say(text, "stopped when it lost its counter: ");
		if (!say_blocker(text, machine, list, event))
			xpmu_say(text, "an earlier pinned group did not fit");
		return EVENT_CUT_SHORT;
	}
	if (event->past == PAST_COUNTED)
		return EVENT_COUNTED;
	if (event->past == PAST_RAN) {
		say_zero(text, pmu_named(machine, event->pmu), event);
		return EVENT_SAW_NOTHING;
	}
	if (event->past == PAST_UNUSED && event->state == STATE_OFF && !*event->reason) {
		say_never_enabled(text, attr);
		return EVENT_NEVER_ENABLED;
	}
	return diagnose_waiting(text, forecast, machine, list, event);
}

void update_diagnosis(struct diagnosis *diagnosis, const struct xpmu_machine *machine,
		      const struct event_list *list,
		 const struct open_event *event, const struct perf_event_attr *attr)
{
	struct xpmu_reason text = {};
	enum diagnosis_kind kind;

	if (diagnosis->kind == EVENT_SAW_NOTHING && event->past == PAST_RAN && !event->stranded &&
	    event->state != STATE_FAILED)
		return;

	kind = diagnose(&text, &diagnosis->forecast, machine, list, event, attr);
	if (kind > diagnosis->kind) {
		diagnosis->kind = kind;
		diagnosis->text = text;
	}
}
