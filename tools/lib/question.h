/* SPDX-License-Identifier: GPL-2.0 */
/* A question on its way to an answer: ask.c poses it, vet.c checks it, pass.c lays it out. */
#ifndef XPMU_QUESTION_H
#define XPMU_QUESTION_H

#include "model.h"
#include "spec.h"
#include "split.h"

/**
 * struct xpmu_entry - one event of a question
 * @mapped: its options
 * @spec: the event, as vetting has left it
 * @index: its place in the question, or -1
 * @left_out: nothing can make it count
 * @item: which of the split's it is in, or goes with; -1 for none
 */
struct xpmu_entry {
	struct xpmu_mapping mapped;
	struct xpmu_spec spec;
	int index;
	bool left_out;
	int item;
};

/* @arena holds the answer and what it points to, but not the question. */
struct xpmu_question {
	const struct xpmu_model *model;
	bool per_task;
	struct xpmu_answer *answer;
	struct xpmu_arena arena;

	struct xpmu_fitter fitter;
	struct xpmu_split split;
	unsigned int nr_entries;
	unsigned int most_entries;
	struct xpmu_entry entry[];
};

static inline struct xpmu_entry *xpmu_entry_of(struct xpmu_constraint *constraint)
{
	return (void *)((char *)constraint - offsetof(struct xpmu_entry, mapped.constraint));
}

static inline bool xpmu_takes_a_counter(const struct xpmu_entry *entry)
{
	return !entry->left_out && entry->spec.attr.type != PERF_TYPE_SOFTWARE;
}

/* Give the verdict. Mend whatever does not fit, and leave the items in the split. */
void xpmu_vet(struct xpmu_question *question);

/* Turn the split's bins into the answer's passes. */
void xpmu_lay_out(struct xpmu_question *question);

#endif /* XPMU_QUESTION_H */
