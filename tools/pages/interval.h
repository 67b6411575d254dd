/* SPDX-License-Identifier: GPL-2.0 */
/* The target, and when to watch it. */
#ifndef XPMU_PAGES_INTERVAL_H
#define XPMU_PAGES_INTERVAL_H

#include "report.h"

/**
 * struct interval - the time for which the target and its descendants are watched
 * @report: it has the request
 * @pid: the target: the command, or the process that was named
 * @due: when to begin; this and the other times are by now_in_ms()
 * @began: 0 until then
 * @target_ended: when the target ended, or 0
 * @all_ended: the method has found that the target's descendants have ended too
 * @told_of_waiting: the user knows that we are waiting for those
 */
struct interval {
	struct report *report;
	pid_t pid;
	u64 due;
	u64 began;
	u64 target_ended;
	bool all_ended;
	bool told_of_waiting;
};

/*
 * A command is left stopped, for start_command(). For a PID, this sleeps through the delay.
 * Until close_interval(), a timer interrupts whatever blocks, so that the caller can ask the time.
 */
void open_interval(struct interval *interval, struct report *report);
void close_interval(struct interval *interval);

void start_command(void);

bool interval_is_due(const struct interval *interval);
bool interval_is_over(const struct interval *interval);

/* The duration runs from the first call. */
void begin_interval(struct interval *interval);
void end_interval(struct interval *interval);

void note_end_of_target(struct interval *interval, int wait_status);

/* Call this at each tick. If descendants outlive the target for long, it says why we go on. */
void explain_waiting(struct interval *interval);

/* A command may outlast the interval. */
void wait_for_command(struct report *report);

#endif /* XPMU_PAGES_INTERVAL_H */
