/* SPDX-License-Identifier: GPL-2.0 */
/* Run a command, and find out what becomes of the hardware events that it opens. */
#ifndef XPMU_WHY_WATCH_H
#define XPMU_WHY_WATCH_H

#include "diagnosis.h"

/**
 * struct finding - one event, as the user would count them: perf opens it once
 *	for each CPU and thread
 * @process: who opened it
 * @pmu: the PMU that it is for
 * @attempt: what for; and if it was refused, the error
 * @twin: how many with the same attribute were open on its CPU and task before it
 * @name: for people
 * @is_member: it was to join a group
 * @was_denied: it is a retry without the kernel, which the user may not count
 * @dismissed: it was only a probe, or a retry has taken its place
 * @diagnosis: for a refusal, only the text
 */
struct finding {
	pid_t process;
	const struct xpmu_pmu *pmu;
	struct xpmu_attempt attempt;
	unsigned int twin;
	struct xpmu_reason name;
	bool is_member;
	bool was_denied;
	bool dismissed;
	struct diagnosis diagnosis;
};

/* The caller frees .findings.item. */
struct outcome {
	int wait_status;
	bool saw_foreign_code;
	bool missed_calls;
	struct {
		struct finding *item;
		size_t nr;
	} findings;
};

void watch_command(const struct xpmu_machine *machine, char **argv, struct outcome *outcome);

#endif /* XPMU_WHY_WATCH_H */
