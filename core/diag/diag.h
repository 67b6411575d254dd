/* SPDX-License-Identifier: GPL-2.0 */
/* What core/perf/ tells the diagnostics. Without CONFIG_XPMU_DIAG, nobody listens. */
#ifndef XPMU_DIAG_H
#define XPMU_DIAG_H

#include <linux/slab.h>

#include "core/model/reason.h"

struct perf_event;
struct xpmu_cpu;
struct xpmu_event;

#ifdef CONFIG_XPMU_DIAG

/**
 * struct xpmu_event_diag - the diagnostics' part of a struct xpmu_event
 * @record: its own, or that of the event that it inherits; NULL if there was no memory
 * @owns_record: it was opened, and not inherited
 * @starved: its group was starved, when last it failed to get onto the counters
 * @blockers: a digest of the events that were last recorded as being in its way
 * @ran_before: its running time when it last failed
 */
struct xpmu_event_diag {
	struct xpmu_record *record;
	bool owns_record;
	bool starved;
	u32 blockers;
	u64 ran_before;
};

int xpmu_diag_init(void);

/* A system call on @event has failed with the negative errno @error. */
void xpmu_diag_refused(const struct perf_event *event, int error, const struct xpmu_reason *reason);

/* @xevent is complete, but for its @diag. This fails only for lack of memory. */
int xpmu_diag_add_event(struct xpmu_event *xevent);

/* Free @xevent: at once, or when no failure that is yet to be explained refers to it. */
void xpmu_diag_free_event(struct xpmu_event *xevent);

/* With interrupts off: the group of @event has just failed to get onto this CPU's counters. */
void xpmu_diag_not_scheduled(struct xpmu_cpu *cpu, struct perf_event *event);

/* Likewise, but it is only taking turns with another CPU's events. */
void xpmu_diag_waits_for_turn(struct perf_event *event);

/* With interrupts off: @event is about to be disabled, since nothing provides what it needs. */
void xpmu_diag_stranded(struct xpmu_cpu *cpu, struct perf_event *event);

#else

struct xpmu_event_diag {};

static inline int xpmu_diag_init(void) { return 0; }
static inline void xpmu_diag_refused(const struct perf_event *event, int error,
				     const struct xpmu_reason *reason) { }
static inline int xpmu_diag_add_event(struct xpmu_event *xevent) { return 0; }
static inline void xpmu_diag_free_event(struct xpmu_event *xevent) { kfree(xevent); }
static inline void xpmu_diag_not_scheduled(struct xpmu_cpu *cpu, struct perf_event *event) { }
static inline void xpmu_diag_waits_for_turn(struct perf_event *event) { }
static inline void xpmu_diag_stranded(struct xpmu_cpu *cpu, struct perf_event *event) { }

#endif /* CONFIG_XPMU_DIAG */
#endif /* XPMU_DIAG_H */
