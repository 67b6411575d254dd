// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "core/model/schedule.h"
#include "tools/lib/fit.h"
#include "tools/lib/model.h"
#include "blocker.h"

/* The list does not say which tasks an event follows, so assume the same for the same owner. */
static bool may_meet(const struct open_event *event, const struct open_event *other)
{
	return other->group != event->group && !strcmp(other->pmu, event->pmu) &&
	       (event->cpu < 0 || other->cpu < 0 || other->cpu == event->cpu) &&
	       (!other->per_task || other->exclusive || (other->own && other->pid == event->pid));
}

/* A group that another CPU is trying in vain has counters for a moment. */
static bool holds_counter(const struct open_event *event)
{
	return event->counter >= 0 && (!event->own || event->state == STATE_COUNTING);
}

static enum xpmu_priority priority_of(const struct open_event *event)
{
	return xpmu_priority(event->pinned, event->per_task);
}

/* An exclusive group keeps everybody off, but itself waits only for its equals. */
static bool excludes(const struct open_event *other, const struct open_event *event)
{
	return other->exclusive || (event->exclusive && priority_of(event) == priority_of(other));
}

static const struct open_event *find_blocker(const struct event_list *list,
					     const struct open_event *event)
{
	const struct open_event *other;

	for (other = list->item; other < end_of(list); other++)
		if (other->group == event->group && *other->reason)
			return other;

	/* The driver never sees the rest: perf keeps them back. */
	for (other = list->item; other < end_of(list); other++)
		if (may_meet(event, other) && excludes(other, event) &&
		    (holds_counter(other) || (other->per_task && other->past >= PAST_RAN)))
			return other;

	for (other = list->item; other < end_of(list); other++)
		if (may_meet(event, other) && *other->reason && !other->stranded &&
		    other->past < PAST_RAN)
			return other;
	return NULL;
}

bool say_blocker(struct xpmu_reason *text, const struct xpmu_machine *machine,
		 const struct event_list *list, const struct open_event *event)
{
	const struct open_event *other = find_blocker(list, event);
	struct xpmu_reason name = {};

	if (!other)
		return false;

	say_name(&name, table_of_pmu(machine, other->pmu), &other->attr);
	if (other->group == event->group)
		xpmu_say(text, "%s", other->reason);
	else if (*other->reason && other->past < PAST_RAN)
		xpmu_say(text, "perf got no further than %s, which did not fit: %s", name.text,
			 other->reason);
	else if (other->exclusive)
		xpmu_say(text, "the exclusive event %s has the PMU to itself", name.text);
	else
		xpmu_say(text, "it is exclusive, and %s has a counter", name.text);
	return true;
}

/* A group, and the events that perf schedules before it even at its turn. */
struct contest {
	unsigned int nr;
	struct perf_event_attr attr[2 * XPMU_MAX_COUNTERS];
	struct xpmu_mapping mapped[2 * XPMU_MAX_COUNTERS];
	struct xpmu_constraint *constraint[2 * XPMU_MAX_COUNTERS];
	struct xpmu_fitter fitter;
};

static bool is_enabled(const struct open_event *event)
{
	return event->state != STATE_OFF && event->state != STATE_FAILED;
}

static bool outranks(const struct open_event *other, const struct open_event *event, int cpu)
{
	if (strcmp(other->pmu, event->pmu) != 0 || (other->cpu >= 0 && other->cpu != cpu))
		return false;
	if (priority_of(other) >= priority_of(event))
		return false;
	if (!other->per_task)
		return holds_counter(other);
	return other->task > 0 && other->task == event->task && is_enabled(other) &&
	       other->past >= PAST_RAN;
}

/* An event that cannot be entered only makes room for the others. */
static void enter(struct contest *contest, const struct xpmu_model *model,
		  const struct open_event *event)
{
	unsigned int at = contest->nr;
	struct xpmu_reason unused;

	if (at == ARRAY_SIZE(contest->attr))
		return;

	contest->attr[at] = event->attr;
	contest->attr[at].pinned = event->pinned && event->id == event->group;
	if (!xpmu_model_map(model, &contest->attr[at], event->per_task, &contest->mapped[at],
			    &unused))
		contest->constraint[contest->nr++] = &contest->mapped[at].constraint;
}

static bool has_conflict(struct contest *contest)
{
	return xpmu_smallest_conflict(&contest->fitter, contest->constraint, contest->nr);
}

/* Opening one checks the whole table, which is too slow to do for each event. */
static const struct xpmu_model *model_of(const struct xpmu_machine *machine,
					 const struct xpmu_pmu *pmu)
{
	static struct xpmu_model *models[ARRAY_SIZE(machine->pmu)];
	struct xpmu_model **model = &models[pmu - machine->pmu];

	if (!*model)
		*model = xpmu_open_pmu(pmu, NULL);
	return *model;
}

void foresee_blocker(struct xpmu_reason *text, const struct xpmu_machine *machine,
		     const struct event_list *list, const struct open_event *event, int cpu)
{
	const struct xpmu_model *model = model_of(machine, pmu_named(machine, event->pmu));
	const struct open_event *other;
	struct contest *contest;

	xpmu_reason_clear(text);
	if (!model || cpu < 0 || event->pinned)
		return;

	contest = allocated(calloc(1, sizeof(*contest)));
	contest->fitter.table = model->caps.table;
	for (other = list->item; other < end_of(list); other++)
		if (outranks(other, event, cpu))
			enter(contest, model, other);

	/* If even those do not fit, the list of events does not show which of them give way. */
	if (contest->nr && !has_conflict(contest)) {
		for (other = list->item; other < end_of(list); other++)
			if (other->group == event->group && is_enabled(other))
				enter(contest, model, other);
		if (has_conflict(contest))
			xpmu_say_conflict(text, model->caps.table, &contest->fitter.problem,
					  contest->fitter.blamed);
	}
	free(contest);
}
