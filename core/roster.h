/* SPDX-License-Identifier: GPL-2.0 */
/* The events that are open now, and how each is doing: /proc/driver/xpmu_events. */
#ifndef XPMU_ROSTER_H
#define XPMU_ROSTER_H

#include "log.h"

/* Of @event, which the caller is opening. */
static inline void xpmu_record_init(struct xpmu_record *record, struct perf_event *event)
{
	const struct perf_event *leader = event->group_leader;

	record->event = event;
	record->owner = xpmu_current_owner();
	record->group = leader->id;
	record->pinned = leader->attr.pinned;
	record->exclusive = leader->attr.exclusive;
	record->blamed = 0;
	record->verdict = XPMU_NO_VERDICT;
	xpmu_reason_clear(&record->reason);
}

/* List it, once its event's pmu_private is set. */
void xpmu_record_publish(struct xpmu_record *record);
void xpmu_record_withdraw(struct xpmu_record *record);

/* Keep the latest reason why its event cannot count. Safe in any context but an NMI. */
void xpmu_record_blame(struct xpmu_record *record, enum xpmu_verdict verdict,
		       const struct xpmu_reason *reason);

int xpmu_roster_init(void);

#endif /* XPMU_ROSTER_H */
