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
		    (other->counter >= 0 || (other->per_task && other->past >= PAST_RAN)))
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

/* A group, and the pinned events that perf schedules before it. */
struct contest {
	unsigned int nr;
	struct perf_event_attr attr[2 * XPMU_MAX_COUNTERS];
	struct xpmu_mapped mapped[2 * XPMU_MAX_COUNTERS];
	struct xpmu_request *request[2 * XPMU_MAX_COUNTERS];
	struct xpmu_fitter fitter;
};

static bool is_pinned_before(const struct open_event *other, const struct open_event *event,
			     int cpu)
{
	if (!other->pinned || event->pinned || strcmp(other->pmu, event->pmu) != 0 ||
	    (other->cpu >= 0 && other->cpu != cpu))
		return false;
	if (!other->per_task)
		return other->counter >= 0;
	return other->task > 0 && other->task == event->task && other->past >= PAST_RAN;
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
	contest->attr[at].pinned = event->pinned;
	if (!xpmu_model_map(model, &contest->attr[at], event->per_task, &contest->mapped[at],
			    &unused))
		contest->request[contest->nr++] = &contest->mapped[at].request;
}

static bool say_conflict_on(struct xpmu_reason *text, const struct xpmu_model *model,
			    const struct roster *roster, const struct open_event *event, int cpu)
{
	struct contest *contest = allocated(calloc(1, sizeof(*contest)));
	struct xpmu_conflict conflict = {};
	const struct open_event *other;

	for (other = roster->item; other < end_of(roster); other++)
		if (is_pinned_before(other, event, cpu))
			enter(contest, model, other);

	if (contest->nr) {
		for (other = roster->item; other < end_of(roster); other++)
			if (other->group == event->group)
				enter(contest, model, other);

		contest->fitter.table = model->unit.table;
		conflict = xpmu_smallest_conflict(&contest->fitter, contest->request, contest->nr);
	}

	xpmu_reason_clear(text);
	if (conflict.events)
		xpmu_say_conflict(text, model->unit.table, &contest->fitter.problem, &conflict);
	free(contest);
	return conflict.events;
}

static bool has_pinned_event(const struct roster *roster)
{
	for (const struct open_event *event = roster->item; event < end_of(roster); event++)
		if (event->pinned)
			return true;
	return false;
}

bool foresee_obstacle(struct xpmu_reason *text, const struct xpmu_pmu *pmu,
		      const struct roster *roster, const struct open_event *event)
{
	struct xpmu_model *model = has_pinned_event(roster) ? xpmu_open_pmu(pmu, NULL) : NULL;
	bool blocked = model && CPU_COUNT(&pmu->cpus);

	if (blocked && event->cpu >= 0)
		blocked = say_conflict_on(text, model, roster, event, event->cpu);
	for (int cpu = 0; blocked && event->cpu < 0 && cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &pmu->cpus))
			blocked = say_conflict_on(text, model, roster, event, cpu);

	xpmu_close(model);
	return blocked;
}
