/* SPDX-License-Identifier: GPL-2.0 */
/* The events that are open now, and how each is doing: /proc/driver/xpmu_events. */
#ifndef XPMU_ROSTER_H
#define XPMU_ROSTER_H

#include "state.h"

/* A record of @event, which the caller is opening; NULL if memory is short. */
struct xpmu_record *xpmu_record_alloc(struct perf_event *event);

/* List it, once its event's pmu_private is set. */
void xpmu_record_publish(struct xpmu_record *record);
void xpmu_record_free(struct xpmu_record *record);

/* Keep the latest reason why its event cannot count. Safe in any context but an NMI. */
void xpmu_record_blame(struct xpmu_record *record, enum xpmu_verdict verdict,
		       const struct xpmu_reason *reason);

int xpmu_roster_init(void);

#endif /* XPMU_ROSTER_H */
