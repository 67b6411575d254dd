// SPDX-License-Identifier: GPL-2.0
/*
 * From what a list says of each event to a few rules. A rule is for an event number if all
 * of its events agree, else for a unit mask if those do, and else for the very code.
 */
#include <stdlib.h>

#include "intel.h"

#define EXACT		(~0ULL)
/* The events that count at retirement start here. */
#define FIRST_RETIRED	0xc0

/* A run of facts that are equal under a mask. */
struct run {
	const struct intel_fact *first, *end;
};

static u64 sort_key(const struct intel_fact *fact)
{
	return (fact->code & EVTSEL_EVENT) << 48 | (fact->code & EVTSEL_UMASK) << 32 | fact->code;
}

static int by_event(const void *one, const void *other)
{
	const struct intel_fact *a = one, *b = other;

	if (sort_key(a) != sort_key(b))
		return sort_key(a) < sort_key(b) ? -1 : 1;
	return strcmp(a->name, b->name);
}

static struct run run_from(const struct intel_fact *first, const struct intel_fact *limit, u64 mask)
{
	struct run run = { first, first };

	while (run.end < limit && !((run.end->code ^ first->code) & mask))
		run.end++;
	return run;
}

/* A rule for these must not reach the architectural events, which a list may leave out. */
static bool covers_common_event(const struct draft *draft, u64 code, u64 mask)
{
	const struct xpmu_event_list *common = &draft->table.family->events;

	for (unsigned int i = 0; i < common->nr; i++)
		if (!((common->item[i].code ^ code) & mask))
			return true;
	return false;
}

static void add_rule(struct draft *draft, const char *name, struct xpmu_rule rule)
{
	struct intel *intel = draft->own;

	intel->rule_names[draft->table.rules.nr] = name;
	((struct xpmu_rule *)draft->table.rules.item)[draft->table.rules.nr++] = rule;
}

static void draw_counters(struct draft *draft, struct run run, u64 mask)
{
	const struct intel *intel = draft->own;
	u32 all = intel->all_counters, some = 0, every = all;
	u64 code = run.first->code & mask, finer = mask == EVTSEL_EVENT ? X86_CODE : EXACT;
	bool is_common = covers_common_event(draft, code, mask);

	for (const struct intel_fact *fact = run.first; fact < run.end; fact++) {
		some |= fact->counters ?: all;
		every &= fact->counters ?: all;
		if (mask == EXACT && !every)
			import_fail(draft->im, &fact->record->place,
				    "Counter: %s has the same code as %s, and none of its counters",
				    fact->name, run.first->name);
	}

	if (every == all)
		return;
	if (mask == EXACT || (every == some && !is_common)) {
		add_rule(draft, run.first->name,
			 (struct xpmu_rule)XPMU_ONLY_ON(code, mask, every << INTEL_FIRST_PMC |
							(is_common ? INTEL_FIXED : 0)));
		return;
	}

	for (struct run part = { .end = run.first }; part.end < run.end;) {
		part = run_from(part.end, run.end, finer);
		draw_counters(draft, part, finer);
	}
}

static void add_precise(struct intel *intel, struct intel_precise row)
{
	((struct intel_precise *)intel->model.precise.item)[intel->model.precise.nr++] = row;
}

/* The lists have PEBS for some unit masks of instructions and branches, but perf asks with none. */
static bool lacks_generic_row(const struct draft *draft, struct run run)
{
	u64 number = run.first->code & EVTSEL_EVENT;
	bool any = false;

	for (const struct intel_fact *fact = run.first; fact < run.end; fact++) {
		if (fact->is_precise && fact->code == number)
			return false;
		any |= fact->is_precise;
	}
	return any && number >= FIRST_RETIRED && covers_common_event(draft, number, EXACT);
}

static void draw_precise(struct draft *draft, struct run run)
{
	bool alike = run.first->code != run.end[-1].code;
	struct intel *intel = draft->own;
	const struct intel_fact *last = NULL;

	for (const struct intel_fact *fact = run.first; fact < run.end; fact++)
		alike &= fact->is_precise && fact->kind == run.first->kind &&
			 fact->code <= X86_CODE;
	if (alike) {
		add_precise(intel, (struct intel_precise)
			    INTEL_PEBS_EVENT(run.first->code & EVTSEL_EVENT, run.first->kind));
		return;
	}

	if (lacks_generic_row(draft, run))
		add_precise(intel, (struct intel_precise)
			    INTEL_PEBS_CODE(run.first->code & EVTSEL_EVENT));
	for (const struct intel_fact *fact = run.first; fact < run.end; fact++) {
		if (!fact->is_precise || (last && last->code == fact->code))
			continue;
		add_precise(intel, (struct intel_precise)INTEL_PEBS_CODE(fact->code, fact->kind));
		last = fact;
	}
}

/* Where a code is listed again for PEBS alone, the fewer counters are those that have PEBS. */
static void overrule_precise_twins(struct intel *intel)
{
	const struct intel_fact *end = intel->facts + intel->nr_facts;

	for (struct run run = { .end = intel->facts }; run.end < end;) {
		const struct intel_fact *plain = NULL;

		run = run_from(run.end, end, EXACT);
		for (const struct intel_fact *fact = run.first; fact < run.end; fact++)
			plain = fact->is_only_precise ? plain : fact;
		for (const struct intel_fact *fact = run.first; plain && fact < run.end; fact++)
			if (fact->is_only_precise)
				intel->facts[fact - intel->facts].counters = plain->counters;
	}
}

void intel_draw_rules(struct draft *draft)
{
	struct intel *intel = draft->own;
	const struct intel_fact *end = intel->facts + intel->nr_facts;
	/* At most one of each for a fact; and in_tx_cp's rule, or a row for a generic event. */
	size_t room = intel->nr_facts + INTEL_NR_ARCH_EVENTS;

	draft->table.rules.item = import_alloc(draft->im, room, sizeof(struct xpmu_rule));
	intel->rule_names = import_alloc(draft->im, room, sizeof(*intel->rule_names));
	intel->model.precise.item = import_alloc(draft->im, room, sizeof(struct intel_precise));

	qsort(intel->facts, intel->nr_facts, sizeof(*intel->facts), by_event);
	overrule_precise_twins(intel);
	for (struct run run = { .end = intel->facts }; run.end < end;) {
		run = run_from(run.end, end, EVTSEL_EVENT);
		draw_counters(draft, run, EVTSEL_EVENT);
		draw_precise(draft, run);
	}

	if (draft->table.features & INTEL_HAS_TSX)
		add_rule(draft, "in_tx_cp", (struct xpmu_rule)
			 XPMU_ONLY_ON(INTEL_IN_TX_CP, INTEL_IN_TX_CP, INTEL_PMC(2)));
}
