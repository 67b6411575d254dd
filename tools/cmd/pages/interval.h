/* SPDX-License-Identifier: GPL-2.0 */
/* The target, and when to watch it. */
#ifndef XPMU_PAGES_INTERVAL_H
#define XPMU_PAGES_INTERVAL_H

#include "report.h"

/* The times are by now_in_ms(); @began is 0 until then. */
struct interval {
	struct report *report;
	pid_t pid;
	u64 due;
	u64 began;
	bool target_ended;
};

/*
 * A command is left stopped, for release_command(). For a PID, this sleeps through the delay.
 * Until close_interval(), a timer interrupts whatever blocks, so that the caller can ask the time.
 */
void open_interval(struct interval *interval, struct report *report);
void close_interval(struct interval *interval);

bool interval_is_due(const struct interval *interval);
bool interval_is_over(const struct interval *interval);

/* The duration runs from the first call. */
void begin_interval(struct interval *interval);
void end_interval(struct interval *interval);

void note_end_of_target(struct interval *interval, int wait_status);

/* A command may outlast the interval. */
void wait_for_command(struct report *report);

#endif /* XPMU_PAGES_INTERVAL_H */
