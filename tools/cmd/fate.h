/* SPDX-License-Identifier: GPL-2.0 */
/* What became of an event, and the words for it. */
#ifndef XPMU_CMD_FATE_H
#define XPMU_CMD_FATE_H

#include "core/retry.h"
#include "driver.h"

/* Of all that is seen of an event, over time and CPUs, what comes last here is its fate. */
enum fate_kind {
	FATE_UNSEEN,
	FATE_NEVER_ENABLED,
	FATE_TASK_IDLE,
	FATE_TASK_ELSEWHERE,
	FATE_WRONG_CLUSTER,
	FATE_NO_TURN,
	FATE_STARVED,
	FATE_SAW_NOTHING,
	FATE_COUNTED,
	/* These spoil a count that is not zero. */
	FATE_RESET,
	FATE_STARVED_ON_A_CPU,
	FATE_CUT_SHORT,
};

struct fate {
	enum fate_kind kind;
	struct xpmu_reason text;
	/* perf books a wait only when it ends, and by then the obstacle may be gone. */
	struct xpmu_reason forecast;
};

/* Go by the roster's line for an event that was opened with @attr. */
void update_fate(struct fate *fate, const struct xpmu_machine *machine, const struct roster *roster,
		 const struct open_event *event, const struct perf_event_attr *attr);

/* @reason is the driver's, or NULL if it logged none. */
void say_refusal(struct xpmu_reason *text, const struct xpmu_pmu *pmu,
		 const struct xpmu_attempt *attempt, pid_t task, int cpu, const char *reason);

static inline const char *error_name(int error)
{
	return strerrorname_np(error) ?: "an unknown error";
}

/* The PMU that an event is for; NULL if it is none of xpmu's. Takes a PMU out of the config. */
const struct xpmu_pmu *pmu_for(const struct xpmu_machine *machine, struct perf_event_attr *attr,
			       int cpu);

#endif /* XPMU_CMD_FATE_H */
