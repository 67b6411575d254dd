/* SPDX-License-Identifier: GPL-2.0 */
/* What became of an event, and the words for it. */
#ifndef XPMU_WHY_DIAGNOSIS_H
#define XPMU_WHY_DIAGNOSIS_H

#include "core/diag/model/retry.h"
#include "driver.h"

/* An event can be seen in several states, over time and CPUs. The last in this list is shown. */
enum diagnosis_kind {
	EVENT_UNSEEN,
	EVENT_NEVER_ENABLED,
	EVENT_TASK_IDLE,
	EVENT_TASK_ELSEWHERE,
	EVENT_WRONG_CLUSTER,
	EVENT_NO_TURN,
	EVENT_STARVED,
	EVENT_SAW_NOTHING,
	EVENT_COUNTED,
	/* These spoil a count that is not zero. */
	EVENT_RESET,
	EVENT_STARVED_ON_A_CPU,
	EVENT_CUT_SHORT,
};

struct diagnosis {
	enum diagnosis_kind kind;
	struct xpmu_reason text;
	/* perf books a wait only when it ends, and by then the blocker may be gone. */
	struct xpmu_reason forecast;
};

/* Go by the list of events's line for an event that was opened with @attr. */
void update_diagnosis(struct diagnosis *diagnosis, const struct xpmu_machine *machine,
		      const struct event_list *list,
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

#endif /* XPMU_WHY_DIAGNOSIS_H */
