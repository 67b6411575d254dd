/* SPDX-License-Identifier: GPL-2.0 */
/* Reasons for events that opened, but cannot count. */
#ifndef XPMU_EXPLAIN_H
#define XPMU_EXPLAIN_H

#include "state.h"

/*
 * @event's group has just failed to get onto this CPU's counters. Log why,
 * unless it is only waiting its turn, or the log has said so already.
 */
void xpmu_explain_starved(struct xpmu_cpu *cpu, struct perf_event *event, bool in_plan);

/* The plan has a need that nothing can meet. Return an event that has it, and log why. */
struct perf_event *xpmu_explain_stranded(struct xpmu_cpu *cpu);

#endif /* XPMU_EXPLAIN_H */
