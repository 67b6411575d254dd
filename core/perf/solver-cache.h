/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The solver's recent answers. Context switches and multiplexing put the same few
 * problems to a CPU over and over, and a search can cost many times the switch.
 */
#ifndef XPMU_SOLVER_CACHE_H
#define XPMU_SOLVER_CACHE_H

#include "core/model/schedule.h"

/* The cache is per-CPU memory, of which one allocation can have 32 KB. */
#define XPMU_CACHE_SETS		(XPMU_MAX_COUNTERS <= 32 ? 64 : 32)
#define XPMU_CACHE_WAYS		4

/**
 * struct xpmu_cached_answer - one answer
 * @key: a digest of the problem; 0 if the entry is unused
 * @place: if it was solved, each event's option times XPMU_MAX_COUNTERS, plus its counter
 */
struct xpmu_cached_answer {
	u64 key;
#if XPMU_MAX_OPTIONS * XPMU_MAX_COUNTERS <= 256
	u8 place[XPMU_MAX_COUNTERS];
#else
	u16 place[XPMU_MAX_COUNTERS];
#endif
};

/**
 * struct xpmu_solver_cache - the answers for one CPU; empty when zeroed
 * @evictions: so far, which picks the next entry to go
 * @set: the entries, by the top of their key
 */
struct xpmu_solver_cache {
	unsigned int evictions;
	struct xpmu_cached_answer set[XPMU_CACHE_SETS][XPMU_CACHE_WAYS];
};

/* Once, before the first event is opened. */
void xpmu_solver_cache_init(void);

/* Gives what xpmu_schedule_solve() would, and calls it only for a problem that is not cached. */
bool xpmu_solve_cached(struct xpmu_solver_cache *cache, const struct xpmu_schedule *sched,
		       struct xpmu_problem *problem, struct xpmu_solver *answer);

#endif /* XPMU_SOLVER_CACHE_H */
