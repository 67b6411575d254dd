/* SPDX-License-Identifier: GPL-2.0 */
/* Run a command, and see each system call of all its threads and descendants. */
#ifndef XPMU_WHY_TRACER_H
#define XPMU_WHY_TRACER_H

#include "tools/trace/stop.h"

/**
 * struct tracer - what to do at each stop; the thread waits meanwhile
 * @entering: a system call is about to be made
 * @returned: it is done
 * @exiting: a thread is about to exit, and still has its files
 * @saw_foreign_code: set if calls of another ABI, such as a 32-bit one, were passed over
 */
struct tracer {
	void (*entering)(struct tracer *tracer, struct system_call *call);
	void (*returned)(struct tracer *tracer, const struct system_call *call);
	void (*exiting)(struct tracer *tracer);
	bool saw_foreign_code;
};

/* Returns the command's wait status, or dies if it cannot be run. */
int trace_command(struct tracer *tracer, char **argv);

#endif /* XPMU_WHY_TRACER_H */
