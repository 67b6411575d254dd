// SPDX-License-Identifier: GPL-2.0
/* The first thing that does not fit is the verdict. All are mended, to show what would. */
#include "core/model/reason.h"
#include "question.h"

static void refuse(struct xpmu_question *question, struct xpmu_entry *const *culprits,
		   unsigned int nr, const char *resource, const char *reason)
{
	struct xpmu_answer *answer = question->answer;
	struct xpmu_reason name;
	const char **names;

	if (!answer->fits)
		return;

	answer->fits = false;
	answer->resource = xpmu_arena_keep(&question->arena, resource);
	answer->reason = xpmu_arena_keep(&question->arena, reason);
	names = xpmu_arena_alloc(&question->arena, nr, sizeof(*names));
	answer->conflict = names;

	for (unsigned int i = 0; names && i < nr; i++) {
		xpmu_reason_clear(&name);
		xpmu_say_spec(&name, &culprits[i]->spec, "");
		names[answer->nr_conflict++] = xpmu_arena_keep(&question->arena, name.text);
	}
}

static void say_resources(struct xpmu_reason *text, const struct xpmu_fitter *fitter)
{
	const struct xpmu_table *table = fitter->table;
	unsigned long counters = 0;

	for (unsigned int i = 0; i < fitter->problem.nr_events; i++)
		counters |= xpmu_constraint_footprint(fitter->problem.event[i]);

	if (!fitter->blamed && hweight_long(counters) == 1)
		xpmu_say_counters(text, table, counters);
	else if (!fitter->blamed)
		xpmu_say(text, "counters");

	for (unsigned long resources = fitter->blamed; resources;) {
		const char *name = table->resources.item[xpmu_pop_bit(&resources)].name;

		xpmu_say(text, "%s%s", name, resources ? " and " : "");
	}
}

static void refuse_together(struct xpmu_question *question, struct xpmu_constraint *const *events,
			    unsigned int nr)
{
	struct xpmu_fitter *fitter = &question->fitter;
	const struct xpmu_problem *conflict = &fitter->problem;
	struct xpmu_entry *culprits[XPMU_MAX_EVENTS];
	struct xpmu_reason resource = {}, reason = {};

	if (!question->answer->fits)
		return;

	if (!xpmu_smallest_conflict(fitter, events, nr)) {
		fitter->blamed = xpmu_problem_needs(conflict);
		xpmu_say(&reason, "they fit, but whichever are opened first, ");
	}

	say_resources(&resource, fitter);
	xpmu_say_conflict(&reason, fitter->table, conflict, fitter->blamed);
	for (unsigned int i = 0; i < conflict->nr_events; i++)
		culprits[i] = xpmu_entry_of(conflict->event[i]);
	refuse(question, culprits, conflict->nr_events, resource.text, reason.text);
}

/* For :P, perf comes down from the highest precision. */
static bool maps(const struct xpmu_question *question, struct xpmu_entry *entry,
		 struct xpmu_reason *reason)
{
	struct perf_event_attr *attr = &entry->spec.attr;
	bool best = xpmu_has_modifier(&entry->spec, 'P');

	if (best)
		attr->precise_ip = XPMU_MOST_PRECISE;
	while (xpmu_model_map(question->model, attr, question->per_task, &entry->mapped, reason)) {
		if (!best || !attr->precise_ip)
			return false;
		attr->precise_ip--;
	}
	return true;
}

static bool maps_with_fewer_modifiers(const struct xpmu_question *question,
				      struct xpmu_entry *entry)
{
	static const char *const dispensable[] = {
		XPMU_PRECISE_MODIFIERS, "IGH", XPMU_PRECISE_MODIFIERS "IGH", XPMU_LEVEL_MODIFIERS,
		XPMU_PRECISE_MODIFIERS XPMU_LEVEL_MODIFIERS,
	};
	struct xpmu_spec asked = entry->spec;
	struct xpmu_reason unused;

	for (unsigned int i = 0; i < ARRAY_SIZE(dispensable); i++) {
		entry->spec = asked;
		xpmu_drop_modifiers(&entry->spec, dispensable[i]);
		if (maps(question, entry, &unused))
			return true;
	}
	return false;
}

static void vet_event(struct xpmu_question *question, struct xpmu_entry *entry)
{
	struct xpmu_reason refusal, field = {}, reason = {};

	if (!xpmu_takes_a_counter(entry) || maps(question, entry, &refusal))
		return;

	/* The mapper begins with the field at fault. */
	xpmu_say(&field, "%.*s", (int)strcspn(refusal.text, ":"), refusal.text);
	xpmu_say_spec(&reason, &entry->spec, "");
	xpmu_say(&reason, ": %s", refusal.text);
	refuse(question, &entry, 1, field.text, reason.text);
	entry->left_out = !maps_with_fewer_modifiers(question, entry);
}

/* How many entries, from @first on, were given as one group or as one event. */
static unsigned int span(const struct xpmu_question *question, const struct xpmu_entry *first)
{
	const struct xpmu_entry *end = first + 1;

	while (first->spec.group && end < question->entry + question->nr_entries &&
	       end->spec.group == first->spec.group)
		end++;
	return end - first;
}

static unsigned int constraints_of(struct xpmu_entry *first, unsigned int nr,
				   struct xpmu_constraint **constraints)
{
	unsigned int nr_constraints = 0;

	for (unsigned int i = 0; i < nr; i++)
		if (xpmu_takes_a_counter(&first[i]))
			constraints[nr_constraints++] = &first[i].mapped.constraint;
	return nr_constraints;
}

/* A pass takes these modifiers as a whole, so there is nothing to mend. */
static void vet_leaders(struct xpmu_question *question, struct xpmu_entry *first, unsigned int nr)
{
	struct xpmu_entry *leaders[2];
	unsigned int nr_leaders = 0;

	for (unsigned int i = 0; i < nr && nr_leaders < 2; i++)
		if (first[i].spec.must_lead)
			leaders[nr_leaders++] = &first[i];

	if (nr_leaders == 2)
		refuse(question, leaders, 2, leaders[1]->spec.attr.pinned ? "pinned" : "exclusive",
		       "only a group's leader can be pinned or exclusive; put :D or :e after the }");
	else if (nr_leaders && leaders[0] != first)
		question->answer->reordered = true;
}

static void vet_group(struct xpmu_question *question, struct xpmu_entry *first, unsigned int nr)
{
	struct xpmu_constraint *constraints[XPMU_LIST_LIMIT];
	unsigned int nr_constraints = constraints_of(first, nr, constraints);
	struct xpmu_set set;

	vet_leaders(question, first, nr);
	if (!first->spec.group || !nr_constraints)
		return;

	if (nr_constraints <= XPMU_MAX_COUNTERS) {
		set.nr = constraints_of(first, nr, set.event);
		if (xpmu_arrange(&question->fitter, &set)) {
			for (unsigned int i = 0; i < nr_constraints; i++)
				question->answer->reordered |= set.event[i] != constraints[i];
			/* A software event cannot lead if others need something of the leader. */
			if (!xpmu_takes_a_counter(first) &&
			    xpmu_set_needs_of_leader(question->fitter.table, &set))
				question->answer->reordered = true;
			return;
		}
	}

	/* perf breaks up a weak group by itself. */
	if (!xpmu_has_modifier(&first->spec, 'W'))
		refuse_together(question, constraints, nr_constraints);
	for (unsigned int i = 0; i < nr; i++)
		first[i].spec.group = 0;
}

static void make_items(struct xpmu_question *question)
{
	struct xpmu_split *split = &question->split;
	unsigned int nr;

	memset(split, 0, sizeof(*split));
	split->fitter = &question->fitter;

	for (unsigned int at = 0; at < question->nr_entries; at += nr) {
		struct xpmu_entry *first = &question->entry[at];
		struct xpmu_set item;

		nr = span(question, first);
		item.nr = constraints_of(first, nr, item.event);
		for (unsigned int i = 0; i < nr; i++)
			first[i].item = item.nr ? (int)split->nr_items : -1;
		if (item.nr)
			xpmu_split_add(split, &item);
	}
}

/*
 * Add to the question the first of the CPU's named events beside which @needy runs. It gets those
 * of the @modifiers that @needy has.
 */
static bool add_provider(struct xpmu_question *question, const struct xpmu_set *needy,
			 const char *modifiers)
{
	const struct xpmu_spec *like = &xpmu_entry_of(needy->event[0])->spec;
	const struct xpmu_model *model = question->model;
	struct xpmu_entry *entry = &question->entry[question->nr_entries];
	const struct xpmu_set provider = { 1, { &entry->mapped.constraint } };
	struct xpmu_reason unused;

	if (question->nr_entries == question->most_entries)
		return false;

	for (unsigned int i = model->nr_generic; i < model->nr_listed; i++) {
		struct xpmu_set both = *needy;

		*entry = (struct xpmu_entry){ .spec.attr = *model->listed[i].attr, .index = -1 };
		snprintf(entry->spec.base, sizeof(entry->spec.base), "%s", model->listed[i].name);
		for (const char *letter = modifiers; *letter; letter++)
			if (xpmu_has_modifier(like, *letter))
				xpmu_add_modifier(&entry->spec, *letter);
		if (maps(question, entry, &unused) && xpmu_set_join(&both, &provider) &&
		    xpmu_arrange(&question->fitter, &both)) {
			question->nr_entries++;
			return true;
		}
	}
	return false;
}

/* A single event can share a pass with one that it needs. True if one was mended. */
static bool mend_a_need(struct xpmu_question *question)
{
	for (unsigned int i = 0; i < question->split.nr_items; i++) {
		const struct xpmu_set *item = &question->split.item[i];
		struct xpmu_bin alone = { 1, { i } };

		if (xpmu_complete(&question->split, &alone))
			continue;

		refuse_together(question, item->event, item->nr);
		if (!add_provider(question, item, "") && !add_provider(question, item, "ukhGH"))
			xpmu_entry_of(item->event[0])->left_out = true;
		return true;
	}
	return false;
}

void xpmu_vet(struct xpmu_question *question)
{
	unsigned int nr;

	question->answer->fits = true;
	for (unsigned int i = 0; i < question->nr_entries; i++)
		vet_event(question, &question->entry[i]);

	for (unsigned int at = 0; at < question->nr_entries; at += nr) {
		nr = span(question, &question->entry[at]);
		vet_group(question, &question->entry[at], nr);
	}

	do {
		make_items(question);
	} while (mend_a_need(question));
}
