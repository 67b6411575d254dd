/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps a group off the counters. */
#ifndef XPMU_WHY_BLOCKER_H
#define XPMU_WHY_BLOCKER_H

#include "driver.h"

/* Append what keeps @event's group off the counters, if the list of events shows a cause. */
bool say_blocker(struct xpmu_reason *text, const struct xpmu_machine *machine,
		 const struct event_list *list, const struct open_event *event);

/*
 * The driver calls a group starved only once it has failed at its turn, and a
 * short command ends before that. Set @text to the reason that the driver would
 * give if the waiting @event had its turn on @cpu; empty if it would fit.
 */
void foresee_blocker(struct xpmu_reason *text, const struct xpmu_machine *machine,
		     const struct event_list *list, const struct open_event *event, int cpu);

#endif /* XPMU_WHY_BLOCKER_H */
