/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU, as the library's user opens it. */
#ifndef XPMU_MODEL_H
#define XPMU_MODEL_H

#include "core/model/map.h"
#include "arena.h"
#include "error.h"
#include "machine.h"

/**
 * struct xpmu_model - a sound table, and its events as perf names them
 * @arena: holds the model, and all that it points to
 * @caps: the table; for the running CPU, with the counters that it really has
 * @nr_generic: so many of @listed are generic and cache events; they come first
 * @nr_listed: length of @listed
 * @listed: what xpmu_list() returns
 */
struct xpmu_model {
	struct xpmu_arena arena;
	struct xpmu_caps caps;
	unsigned int nr_generic;
	unsigned int nr_listed;
	struct xpmu_event_info *listed;
};

/* With the counters that @pmu really has. For NULL, the CPU that the stock driver drives. */
struct xpmu_model *xpmu_open_pmu(const struct xpmu_pmu *pmu, struct xpmu_error *error);

/* As xpmu_map(). @attr must outlast @mapped; @reason is overwritten. */
int xpmu_model_map(const struct xpmu_model *model, const struct perf_event_attr *attr,
		   bool per_task, struct xpmu_mapping *mapped, struct xpmu_reason *reason);

/* The table of this name, in any letter case. It may be faulty. */
const struct xpmu_table *xpmu_find_table(const char *name, struct xpmu_error *error);

#endif /* XPMU_MODEL_H */
