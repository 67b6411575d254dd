/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a group can ever run with one more event. */
#ifndef XPMU_GROUP_H
#define XPMU_GROUP_H

#include "state.h"

int xpmu_check_members(struct perf_event *event, struct xpmu_request *request,
		       struct xpmu_reason *reason);

/* @event is being opened, and has mapped to @request. Returns 0, or an errno with its @reason. */
static inline int xpmu_check_group(struct perf_event *event, struct xpmu_request *request,
				   struct xpmu_reason *reason)
{
	/* Alone, an event can lack only what it needs. */
	if (event->group_leader == event && !request->options[0].claims.needs)
		return 0;
	return xpmu_check_members(event, request, reason);
}

#endif /* XPMU_GROUP_H */
