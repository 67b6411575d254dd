// SPDX-License-Identifier: GPL-2.0
/* The faults that a table can have, and the bound on its searches. */
#include "check.h"

static __printf(2, 3) void fault(struct xpmu_check *check, const char *format, ...)
{
	va_list args;

	xpmu_reason_clear(&check->fault);
	xpmu_say(&check->fault, "%s: ", xpmu_table_name(check->table));
	va_start(args, format);
	xpmu_vsay(&check->fault, format, args);
	va_end(args);

	check->faults++;
	check->report(check, check->fault.text);
}

/* Letters, digits and @punctuation, as command lines and sysfs can take them. */
static bool is_word(const char *name, const char *punctuation)
{
	if (!name || !isalnum((u8)*name))
		return false;

	for (; *name; name++)
		if (!isalnum((u8)*name) && !strchr(punctuation, *name))
			return false;
	return true;
}

static bool has_capitals(const char *name)
{
	while (*name && !isupper((u8)*name))
		name++;
	return *name;
}

static void check_counters(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;

	if (!table->counters || table->counters & ~GENMASK(XPMU_MAX_COUNTERS - 1, 0)) {
		fault(check, ".counters must have 1 to %d counters", XPMU_MAX_COUNTERS);
		return;
	}

	for (unsigned long counters = table->counters; counters;) {
		unsigned int counter = xpmu_pop_bit(&counters);

		if (!table->family->counter_names[counter])
			fault(check, ".counters has counter %u, which the family lacks", counter);
	}
	if ((table->no_sampling | table->no_filter) & ~table->counters)
		fault(check, ".no_sampling or .no_filter has a counter that .counters lacks");
}

static void check_header(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;

	if (!is_word(table->name, "+-.") || has_capitals(table->name))
		fault(check, ".name must be lower-case letters, digits, '+', '-' and '.'");
	if (!is_word(table->pmu_name, "_"))
		fault(check, ".pmu_name must be letters, digits and '_'");
	if (!table->source)
		fault(check, ".source must say where the facts come from");

	if (table->family)
		check_counters(check);
	else
		fault(check, ".family is missing");
}

static void check_rivalry(struct xpmu_check *check, const struct xpmu_id *id,
			  const struct xpmu_table *rival)
{
	if (!xpmu_table_is_for(rival, check->table->family->backend))
		return;

	for (unsigned int i = 0; i < rival->ids.nr; i++) {
		const struct xpmu_id *theirs = &rival->ids.item[i];

		if (id->core_type == theirs->core_type &&
		    !((id->value ^ theirs->value) & id->mask & theirs->mask))
			fault(check, "identity 0x%08x matches %s too", id->value | theirs->value,
			      xpmu_table_name(rival));
	}
}

static void check_identity(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;

	for (unsigned int i = 0; i < table->ids.nr; i++)
		if (table->ids.item[i].value & ~table->ids.item[i].mask)
			fault(check, "identity 0x%08x has bits outside its mask, so never matches",
			      table->ids.item[i].value);

	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		if (link->table == table)
			continue;
		if (!strcmp(link->name, table->name))
			fault(check, "another table has the same name");
		for (unsigned int i = 0; i < table->ids.nr; i++)
			check_rivalry(check, &table->ids.item[i], link->table);
	}
}

static void check_names(struct xpmu_check *check)
{
	const struct xpmu_named_event *event, *other;

	for (unsigned int i = 0; (event = xpmu_table_event_at(check->table, i)); i++) {
		if (!is_word(event->name, "_.-")) {
			fault(check, "the name of event 0x%llx must be letters, digits and _.-",
			      event->code);
			continue;
		}

		for (unsigned int k = 0; k < i; k++) {
			other = xpmu_table_event_at(check->table, k);
			if (other->name && !strcasecmp(other->name, event->name))
				fault(check, "duplicate name %s, for events 0x%llx and 0x%llx",
				      event->name, other->code, event->code);
		}
	}
}

static void check_missing(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;
	const struct xpmu_event_list *shared = &table->family->events;

	for (unsigned int i = 0; i < table->missing.nr; i++) {
		unsigned int k = 0;

		while (k < shared->nr && shared->item[k].code != table->missing.item[i])
			k++;
		if (k == shared->nr)
			fault(check, ".missing has 0x%llx, which is no event of the family",
			      table->missing.item[i]);
	}
}

static void check_claim(struct xpmu_check *check, const struct xpmu_rule *rule, unsigned int row)
{
	const struct xpmu_resource *resource = &check->table->resources.item[rule->resource];
	bool is_service = resource->kind == XPMU_SERVICE, is_claim = rule->kind == XPMU_RULE_CLAIMS;
	struct xpmu_claims nothing = {};

	if (is_service == is_claim)
		fault(check, "rule %u: %s is %s", row, resource->name,
		      is_service ? "a service" : "not a service");
	else if (resource->by_key && (!rule->value || rule->value >> XPMU_KEY_BITS))
		fault(check, "rule %u: a key of %s has %d bits, and is not 0", row, resource->name,
		      XPMU_KEY_BITS);
	else if (resource->kind == XPMU_ISOLATION && rule->value != 1)
		fault(check, "rule %u: a claim on %s is 1", row, resource->name);
	else if (is_claim && !xpmu_claim(&nothing, resource, 0, rule->value))
		fault(check, "rule %u: %s can never meet a claim of %llu", row, resource->name,
		      rule->value);
}

static void check_constraints(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;
	unsigned int shared = 0, isolations = 0;

	if (table->resources.nr > XPMU_MAX_RESOURCES)
		fault(check, ".resources has more than %d rows", XPMU_MAX_RESOURCES);
	for (unsigned int i = 0; i < table->resources.nr; i++) {
		const struct xpmu_resource *resource = &table->resources.item[i];

		if (!resource->name)
			fault(check, "resource %u has no name", i);
		if (resource->by_key && (resource->kind != XPMU_POOL || resource->capacity != 1))
			fault(check, "resource %u is kept by key, but is no pool for 1", i);
		if (resource->shared && resource->kind == XPMU_SERVICE)
			fault(check, "resource %u is a service, which CPUs cannot share", i);
		if (resource->kind == XPMU_ISOLATION && !(resource->shared && resource->counters))
			fault(check, "resource %u is isolation, but lacks .shared or .counters", i);
		shared += resource->shared;
		isolations += resource->kind == XPMU_ISOLATION;
	}
	if (isolations > 1)
		fault(check, "more than one resource is isolation");
	if (shared > XPMU_MAX_CLAIMS)
		fault(check, "more than %d resources are shared", XPMU_MAX_CLAIMS);

	for (unsigned int i = 0; i < table->rules.nr; i++) {
		const struct xpmu_rule *rule = &table->rules.item[i];

		if (rule->code & ~rule->mask)
			fault(check, "rule %u: 0x%llx has bits outside its mask, so never matches",
			      i, rule->code);

		if (rule->kind == XPMU_RULE_ONLY_ON || rule->kind == XPMU_RULE_MIN_PERIOD)
			continue;
		if (rule->resource >= table->resources.nr)
			fault(check, "rule %u: there is no resource %u", i, rule->resource);
		else if (table->resources.item[rule->resource].name)
			check_claim(check, rule, i);
	}

	for (unsigned int i = 0; i < table->synonyms.nr; i++)
		if (table->synonyms.item[i].nr > XPMU_MAX_OPTIONS)
			fault(check, "synonyms %u: more than %d codes", i, XPMU_MAX_OPTIONS);
}

static void note_branches(struct xpmu_check *check, const struct xpmu_constraint *event)
{
	if (hweight32(event->branches) > check->branches)
		check->branches = hweight32(event->branches);

	for (unsigned int todo = event->branches; todo;) {
		const struct xpmu_option *branch = &event->options[xpmu_pop_bit(&todo)];
		unsigned long footprint = xpmu_footprint(branch, branch->reach);

		check->edges |= footprint ^ footprint << 1;
		if (branch->is_pair)
			check->pairs |= branch->reach;
	}
}

static bool maps_for(struct xpmu_check *check, bool per_task)
{
	struct xpmu_mapping *mapping = &check->mapping;

	xpmu_reason_clear(&check->refusal);
	if (xpmu_map(mapping, &check->caps, &check->attr, NULL, per_task, &check->refusal))
		return false;

	/* The mapper ignores this in a program's event, but in a table it is a mistake. */
	if (mapping->config1 != check->attr.config1) {
		xpmu_say(&check->refusal, "config1: this event has no use for it");
		return false;
	}

	note_branches(check, &mapping->constraint);
	return true;
}

/* Filters and sampling only take options away, so a plain event has the most. */
static bool maps(struct xpmu_check *check, u64 code, u64 config1)
{
	check->attr.type = PERF_TYPE_RAW;
	check->attr.config = code;
	check->attr.config1 = config1;
	return maps_for(check, true) && maps_for(check, false);
}

static void check_codes(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;
	const struct xpmu_named_event *event;

	for (unsigned int i = 0; (event = xpmu_table_event_at(table, i)); i++)
		if (!xpmu_table_misses(table, event->code) &&
		    !maps(check, event->code, event->config1))
			fault(check, "event %s (0x%llx): %s", event->name, event->code,
			      check->refusal.text);

	for (unsigned int i = 0; i < table->synonyms.nr; i++) {
		const struct xpmu_synonyms *synonyms = &table->synonyms.item[i];

		for (unsigned int k = 0; k < synonyms->nr; k++)
			if (!maps(check, synonyms->code[k], 0))
				fault(check, "synonym 0x%llx: %s", synonyms->code[k],
				      check->refusal.text);
	}
}

static void check_map_entry(struct xpmu_check *check, unsigned int number)
{
	const struct xpmu_map_entry *entry;

	xpmu_generic_event(number, &check->attr);
	entry = xpmu_map_entry(check->table, &check->attr);
	if (!entry->present)
		return;

	if (maps(check, entry->code, entry->config1)) {
		/* An event that config1 defines has too many forms to name. */
		if (entry->config1 || xpmu_named_event(&check->mapping))
			return;
		/* The name may be in a list that only libxpmu has. */
		if (!XPMU_IS_HOST && check->table->more_events)
			return;
		xpmu_say(&check->refusal, "the CPU has no such event");
	}

	xpmu_generic_event(number, &check->attr);
	xpmu_say(&check->refusal, " (the map entry for ");
	xpmu_say_config(&check->refusal, &check->attr);
	fault(check, "code 0x%llx: %s)", entry->code, check->refusal.text);
}

bool xpmu_check_table(struct xpmu_check *check)
{
	const struct xpmu_table *table = check->table;

	check->faults = 0;
	check_header(check);
	if (!table->family)
		return false;

	/* xpmu_map() trusts the resources and rules, so stop here if they are faulty. */
	check_constraints(check);
	if (check->faults)
		return false;

	check_identity(check);
	check_names(check);
	check_missing(check);

	/* A raw code that the table does not mention has just the decoder's options. */
	check->branches = table->resources.nr ? table->family->max_offers ?: 1 : 1;
	check->pairs = 0;
	check->edges = 0;
	for (unsigned int i = 0; i < table->rules.nr; i++)
		if (table->rules.item[i].kind == XPMU_RULE_ONLY_ON)
			check->edges |= table->rules.item[i].value ^
					table->rules.item[i].value << 1;

	memset(&check->attr, 0, sizeof(check->attr));
	xpmu_caps_init(&check->caps, table);
	check_codes(check);
	for (unsigned int i = 0; i < XPMU_GENERIC_EVENTS; i++)
		check_map_entry(check, i);
	return !check->faults;
}

/*
 * If the places of pairs do not overlap, and each option can have either all of their counters
 * or none, then any place is as good as another, and the solver's first guess is right.
 */
static unsigned int guesses_for_a_pair(const struct xpmu_check *check)
{
	unsigned long pairs = check->pairs, counters = pairs | pairs << 1;
	unsigned long inside = pairs ? GENMASK(__fls(counters), __ffs(counters) + 1) : 0;

	return pairs & pairs << 1 || check->edges & inside ? hweight_long(pairs) : 1;
}

/* At worst the search tries each choice of each event, for one event more than can fit. */
u64 xpmu_search_bound(const struct xpmu_check *check)
{
	u64 choices = (u64)check->branches * guesses_for_a_pair(check), bound = 0;

	for (unsigned int level = 0; level <= hweight_long(check->table->counters); level++)
		if (check_mul_overflow(bound + 1, choices, &bound))
			return ~0ULL;
	return bound;
}

bool xpmu_check_for_kernel(struct xpmu_check *check)
{
	if (xpmu_check_table(check) && !check->table->family->is_plan_only &&
	    xpmu_search_bound(check) > XPMU_MAX_SEARCH_BOUND)
		fault(check,
		      "its search bound is over %d steps: an event can have %u choices, on %lu counters",
		      XPMU_MAX_SEARCH_BOUND, check->branches * guesses_for_a_pair(check),
		      hweight_long(check->table->counters));
	return !check->faults;
}
