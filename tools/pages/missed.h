/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which a report can be incomplete. */
#ifndef XPMU_PAGES_MISSED_H
#define XPMU_PAGES_MISSED_H

/* The first few are doubts about particular pages. */
enum missed {
	DOUBT_HUGE_PAGE,
	DOUBT_HUGETLB,
	DOUBT_SHARED_PAGE,
	DOUBT_FAULT_AROUND,
	DOUBT_UNTRACKED,
	NR_DOUBTS,

	MISSED_LOST = NR_DOUBTS,
	MISSED_UNSAMPLED,
	MISSED_THROTTLED,
	MISSED_KERNEL,
	MISSED_REMAPPED,
	MISSED_NO_ADDRESS,
	MISSED_EVENT,
	MISSED_THREADS,
	MISSED_RECLAIM,
	MISSED_FOREIGN,
	MISSED_HIDDEN,
	MISSED_DESCRIPTORS,
	MISSED_VANISHED,
	MISSED_OUTLIVED,
	MISSED_INTERVAL,
	NR_MISSED
};

/*
 * @kind is for programs, and never changes. @unit is what is counted, in the singular.
 * There is a @remedy_for_root where the other is to become root.
 */
struct explanation {
	const char *kind;
	const char *unit;
	const char *reason;
	const char *remedy;
	const char *remedy_for_root;
};

extern const struct explanation explanations[NR_MISSED];

const char *remedy_for(enum missed kind);

#endif /* XPMU_PAGES_MISSED_H */
