/* SPDX-License-Identifier: GPL-2.0 */
/* Find the faults in a table. The kernel and `xpmu check` both go by this. */
#ifndef XPMU_CHECK_H
#define XPMU_CHECK_H

#include "core/model/map.h"

/*
 * The solver runs with interrupts off. Real searches stay far below their bound, but one that
 * is over this can hold a CPU for seconds.
 */
#define XPMU_MAX_SEARCH_BOUND	100000

/**
 * struct xpmu_check - the check of one table. It is too big for a kernel stack.
 * @table: the table, enlisted or not
 * @report: called with each fault, as "TABLE: what is wrong"
 * @faults: how many there were
 * @branches: the most options with different claims that any event can have
 * @pairs: the counters on which a pair can begin
 * @edges: a bit for each counter n such that some option can use only one of n and n - 1
 * @fault: room for the text of a fault
 * @refusal: room for the mapper's part of it
 * @caps: the table's
 * @attr: the event being checked
 * @mapping: and what it maps to
 *
 * The caller fills in the first two.
 */
struct xpmu_check {
	const struct xpmu_table *table;
	void (*report)(struct xpmu_check *check, const char *fault);

	unsigned int faults;
	unsigned int branches;
	unsigned long pairs;
	unsigned long edges;

	struct xpmu_reason fault;
	struct xpmu_reason refusal;
	struct xpmu_caps caps;
	struct perf_event_attr attr;
	struct xpmu_mapping mapping;
};

/* Whether the table is sound. No other code may be given one that is not. */
bool xpmu_check_table(struct xpmu_check *check);

/* The same, and the table's search bound must be short enough for the kernel too. */
bool xpmu_check_for_kernel(struct xpmu_check *check);

/* For a sound table: the most steps that one xpmu_solve() can take; U64_MAX for more than that. */
u64 xpmu_search_bound(const struct xpmu_check *check);

#endif /* XPMU_CHECK_H */
