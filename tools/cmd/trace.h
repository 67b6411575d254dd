/* SPDX-License-Identifier: GPL-2.0 */
/* Run a command under ptrace, with all its threads and descendants. */
#ifndef XPMU_CMD_TRACE_H
#define XPMU_CMD_TRACE_H

#include <signal.h>
#include <sys/syscall.h>
#include <sys/types.h>

#include "command.h"

#define SYSTEM_CALL_STOP	(SIGTRAP | 0x80)

#ifdef SYS_mmap2
#define SYS_MAP			SYS_mmap2
#else
#define SYS_MAP			SYS_mmap
#endif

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

/* Trace a thread, and those that it starts, without stopping it. It fails with errno set. */
bool seize(pid_t thread);

/* Of a stopped thread's wait status: the signal that it was about to get, or 0. */
unsigned long signal_to_deliver(int status);
bool is_group_stop(int status);

/* From a stopped thread. @size is a multiple of sizeof(long). */
bool read_memory(pid_t thread, u64 address, void *to, size_t size);

/* A copy of its descriptor @fd, or -1. */
int borrow_file(pid_t thread, int fd);

/* A line of /proc/PID/status, after its key. */
bool read_status(pid_t thread, const char *key, char *value, size_t size);
long status_number(pid_t thread, const char *key, long otherwise);

pid_t process_of(pid_t thread);
bool has_ended(pid_t thread);

struct threads {
	pid_t *item;
	size_t nr;
};

/* Those that have not ended replace what was listed before; free .item at the end. */
void list_threads(pid_t process, struct threads *threads);

/* The CPU that a thread was last on, or -1. */
int last_cpu_of(pid_t thread);

#endif /* XPMU_CMD_TRACE_H */
