// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "tools/lib/fit.h"
#include "tools/lib/model.h"
#include "obstacle.h"

/* The roster does not say which tasks an event follows; one process's are likely the same. */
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

/* An exclusive group keeps everybody off, but itself waits only for its equals. */
static bool excludes(const struct open_event *other, const struct open_event *event)
{
	return other->exclusive || (event->exclusive && event->per_task == other->per_task &&
				    event->pinned == other->pinned);
}

static const struct open_event *find_obstacle(const struct roster *roster,
					      const struct open_event *event)
{
	const struct open_event *other;

	for (other = roster->item; other < end_of(roster); other++)
		if (other->group == event->group && *other->reason)
			return other;

	/* The driver never sees the rest: perf keeps them back. */
	for (other = roster->item; other < end_of(roster); other++)
		if (may_meet(event, other) && excludes(other, event) &&
		    (holds_counter(other) || (other->per_task && other->past >= PAST_RAN)))
			return other;

	for (other = roster->item; other < end_of(roster); other++)
		if (may_meet(event, other) && *other->reason && !other->stranded &&
		    other->past < PAST_RAN)
			return other;
	return NULL;
}

bool say_obstacle(struct xpmu_reason *text, const struct xpmu_machine *machine,
		  const struct roster *roster, const struct open_event *event)
{
	const struct open_event *other = find_obstacle(roster, event);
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
	struct xpmu_mapped mapped[2 * XPMU_MAX_COUNTERS];
	struct xpmu_request *request[2 * XPMU_MAX_COUNTERS];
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
	if (!other->per_task)
		return (other->pinned || event->per_task) && holds_counter(other);
	return other->pinned && other->task > 0 && other->task == event->task &&
	       is_enabled(other) && other->past >= PAST_RAN;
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
		contest->request[contest->nr++] = &contest->mapped[at].request;
}

static struct xpmu_conflict conflict_in(struct contest *contest)
{
	return xpmu_smallest_conflict(&contest->fitter, contest->request, contest->nr);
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

void foresee_obstacle(struct xpmu_reason *text, const struct xpmu_machine *machine,
		      const struct roster *roster, const struct open_event *event, int cpu)
{
	const struct xpmu_model *model = model_of(machine, pmu_named(machine, event->pmu));
	struct xpmu_conflict conflict = {};
	const struct open_event *other;
	struct contest *contest;

	xpmu_reason_clear(text);
	if (!model || cpu < 0 || event->pinned)
		return;

	contest = allocated(calloc(1, sizeof(*contest)));
	contest->fitter.table = model->unit.table;
	for (other = roster->item; other < end_of(roster); other++)
		if (outranks(other, event, cpu))
			enter(contest, model, other);

	/* If even those do not fit, the roster does not show which of them give way. */
	if (contest->nr && !conflict_in(contest).events) {
		for (other = roster->item; other < end_of(roster); other++)
			if (other->group == event->group && is_enabled(other))
				enter(contest, model, other);
		conflict = conflict_in(contest);
	}

	if (conflict.events)
		xpmu_say_conflict(text, model->unit.table, &contest->fitter.problem, &conflict);
	free(contest);
}
