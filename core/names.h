/* SPDX-License-Identifier: GPL-2.0 */
/* Events, spelled as perf spells them. */
#ifndef XPMU_NAMES_H
#define XPMU_NAMES_H

#include "reason.h"
#include "table.h"

/* The three parts of a PERF_TYPE_HW_CACHE config. */
struct xpmu_cache_event {
	u8 cache;
	u8 op;
	u8 result;
};

/* Fails if @config is not a cache event that perf defines. */
bool xpmu_cache_event(u64 config, struct xpmu_cache_event *event);

/* The enum xpmu_level bits that @attr excludes. */
unsigned int xpmu_excluded(const struct perf_event_attr *attr);

/* Append, for example, "cycles:u", "LLC-load-misses" or "pinned r8 (INST_RETIRED)". */
void xpmu_say_event(struct xpmu_reason *reason, const struct xpmu_table *table,
		    const struct perf_event_attr *attr);

/* Whether xpmu_say_event() would say the same of both. */
bool xpmu_same_name(const struct perf_event_attr *a, const struct perf_event_attr *b);

#endif /* XPMU_NAMES_H */
