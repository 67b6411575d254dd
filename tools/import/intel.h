/* SPDX-License-Identifier: GPL-2.0 */
/* What reading an Intel list leaves for the rules to be drawn from. */
#ifndef XPMU_IMPORT_INTEL_H
#define XPMU_IMPORT_INTEL_H

#include "arch-x86/intel.h"
#include "draft.h"

/* One code of one event. @counters has a bit for each general one, from 0. */
struct intel_fact {
	u64 code;
	const struct record *record;
	const char *name;
	u32 counters;
	bool is_precise;
	bool is_only_precise;
	enum intel_pebs_kind kind;
};

#define INTEL_MOST_EXTRAS	16

/**
 * struct intel - what the list says of the CPU
 * @model: the table's detail
 * @family: the name of its variable
 * @facts: in the order of their event numbers, once the rules are drawn
 * @nr_facts: their number
 * @counters: the general ones, as in a fact
 * @all_counters: the same with SMT off, if the list tells
 * @has_adaptive_pebs: its records are of a kind that the family cannot read
 * @extras: room for the model's
 * @rule_names: an event that each rule is for
 */
struct intel {
	struct intel_model model;
	const char *family;
	struct intel_fact *facts;
	size_t nr_facts;
	u32 counters;
	u32 all_counters;
	bool has_adaptive_pebs;
	struct intel_extra extras[INTEL_MOST_EXTRAS];
	const char **rule_names;
};

/* Give the table its rules, and the model its precise events. */
void intel_draw_rules(struct draft *draft);

void intel_write_lists(const struct draft *draft);
void intel_write_fields(const struct draft *draft);

#endif /* XPMU_IMPORT_INTEL_H */
