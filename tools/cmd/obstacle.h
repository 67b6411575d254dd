/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps a group off the counters. */
#ifndef XPMU_CMD_OBSTACLE_H
#define XPMU_CMD_OBSTACLE_H

#include "driver.h"

/* Append what keeps @event's group off the counters, if the roster shows anything that does. */
bool say_obstacle(struct xpmu_reason *text, const struct xpmu_machine *machine,
		  const struct roster *roster, const struct open_event *event);

/*
 * The driver calls a group starved only once it has failed at its turn, and a
 * short command ends before that. Set @text to the reason that the driver would
 * give if the waiting @event had its turn on @cpu; empty if it would fit.
 */
void foresee_obstacle(struct xpmu_reason *text, const struct xpmu_machine *machine,
		      const struct roster *roster, const struct open_event *event, int cpu);

#endif /* XPMU_CMD_OBSTACLE_H */
