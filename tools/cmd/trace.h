/* SPDX-License-Identifier: GPL-2.0 */
/* Run a command under ptrace, with all its threads and descendants. */
#ifndef XPMU_CMD_TRACE_H
#define XPMU_CMD_TRACE_H

#include <sys/types.h>

#include "command.h"

/* @mark is the tracer's, to set on entering and find on return. */
struct system_call {
	pid_t thread;
	long number;
	u64 argument[6];
	u64 mark;
};

/**
 * struct tracer - what to do at each stop; the thread waits meanwhile
 * @entering: a system call is about to be made
 * @returned: it is done; @result may be a negative errno
 * @exiting: a thread is about to exit, and still has its files
 * @saw_foreign_code: set if calls of another ABI, such as a 32-bit one, were passed over
 */
struct tracer {
	void (*entering)(struct tracer *tracer, struct system_call *call);
	void (*returned)(struct tracer *tracer, const struct system_call *call, long result);
	void (*exiting)(struct tracer *tracer);
	bool saw_foreign_code;
};

/* Returns the command's wait status, or dies if it cannot be run. */
int trace_command(struct tracer *tracer, char **argv);

/* From a stopped thread. @size is a multiple of sizeof(long). */
bool read_memory(pid_t thread, u64 address, void *to, size_t size);

/* A copy of its descriptor @fd, or -1. */
int borrow_file(pid_t thread, int fd);

pid_t process_of(pid_t thread);

/* The CPU that a thread was last on, or -1. */
int last_cpu_of(pid_t thread);

#endif /* XPMU_CMD_TRACE_H */
