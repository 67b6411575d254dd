/* SPDX-License-Identifier: GPL-2.0 */
/* Find the faults in a table. The kernel and `xpmu check` both go by this. */
#ifndef XPMU_CHECK_H
#define XPMU_CHECK_H

#include "map.h"

/**
 * struct xpmu_check - the check of one table (too big for a kernel stack)
 * @table: the table, enlisted or not
 * @report: called with each fault, as "TABLE: what is wrong"
 * @faults: how many there were
 * @branches: the most options with different claims that any event can have
 * @fault: room for the text of a fault
 * @refusal: room for the mapper's part of it
 * @unit: the table's
 * @attr: the event being checked
 * @request: its mapping
 * @options: room for the request's
 *
 * The caller fills in the first two.
 */
struct xpmu_check {
	const struct xpmu_table *table;
	void (*report)(struct xpmu_check *check, const char *fault);

	unsigned int faults;
	unsigned int branches;

	struct xpmu_reason fault;
	struct xpmu_reason refusal;
	struct xpmu_unit unit;
	struct perf_event_attr attr;
	struct xpmu_request request;
	struct xpmu_option options[XPMU_MAX_OPTIONS];
};

/* Whether the table is sound. No other code may be given one that is not. */
bool xpmu_check_table(struct xpmu_check *check);

/* For a sound table: the most options that one xpmu_solve() can try. */
u64 xpmu_search_bound(const struct xpmu_check *check);

#endif /* XPMU_CHECK_H */
