/* SPDX-License-Identifier: GPL-2.0 */
/* Between the files of `xpmu plan`. */
#ifndef XPMU_CMD_PLAN_H
#define XPMU_CMD_PLAN_H

#include "command.h"

/* @notes are sentences about the running machine. */
struct plan_report {
	const struct xpmu_model *model;
	unsigned int flags;
	const struct xpmu_answer *answer;
	struct {
		char **item;
		size_t nr;
	} notes;
};

/* plan-machine.c: of the running CPU's PMUs, the one that these events are for. */
struct xpmu_model *open_running_model(const char *events, unsigned int flags);

/* plan-machine.c: for a plan on the running CPU, note who drives it and who holds counters. */
void note_machine(struct plan_report *report);

void print_plan_text(const struct plan_report *report);
void print_plan_json(const struct plan_report *report);

/* What comes before a pass's group, in quotes, to make a command line. */
const char *perf_command(const struct plan_report *report, const struct xpmu_pass *pass);

#endif /* XPMU_CMD_PLAN_H */
