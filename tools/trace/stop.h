/* SPDX-License-Identifier: GPL-2.0 */
/* Following threads with ptrace, for `why` and `pages` alike. */
#ifndef XPMU_TRACE_STOP_H
#define XPMU_TRACE_STOP_H

#include <signal.h>
#include <sys/syscall.h>
#include <sys/types.h>

#include "process.h"

#define SYSTEM_CALL_STOP	(SIGTRAP | 0x80)

#ifdef SYS_mmap2
#define SYS_MAP			SYS_mmap2
#else
#define SYS_MAP			SYS_mmap
#endif

/**
 * struct system_call - one that a traced thread makes
 * @thread: its id
 * @abi: an AUDIT_ARCH_* value; @number and @argument depend on it
 * @number: of the call
 * @argument: as it was on entering
 * @result: on returning; it may be a negative errno
 * @mark: the tracer's, to set on entering and find on returning
 */
struct system_call {
	pid_t thread;
	u32 abi;
	long number;
	u64 argument[6];
	long result;
	u64 mark;
};

/* Trace a thread, and those that it starts, without stopping it. It fails with errno set. */
bool seize(pid_t thread);

/**
 * enum stop - why a thread has stopped
 * @STOP_ENTERING: it is about to make a system call
 * @STOP_RETURNING: it has made one
 * @STOP_KILLED: it stopped for either, but has been killed since
 * @STOP_FORKED: it has started other_thread(), which may be a process
 * @STOP_EXECED: it has a new program, and was other_thread() before
 * @STOP_EXITING: it is about to exit, and still has its files and its memory
 * @STOP_OTHER: for a signal, or on request
 */
enum stop {
	STOP_ENTERING,
	STOP_RETURNING,
	STOP_KILLED,
	STOP_FORKED,
	STOP_EXECED,
	STOP_EXITING,
	STOP_OTHER,
};

/* @status is from waitpid(). Entering replaces *@call, and returning sets its result. */
enum stop read_stop(pid_t thread, int status, struct system_call *call);
pid_t other_thread(pid_t thread);

/* Of such a status: the signal that the thread was about to get, or 0. */
unsigned long signal_to_deliver(int status);
bool is_group_stop(int status);

/*
 * A thread can be killed at any moment, so none of these reports a failure. The last two pass
 * on the signal that it stopped for, and keep it stopped if job control has stopped it.
 */
void request_stop(pid_t thread);
void resume_thread(pid_t thread, int status, bool stop_at_calls);
void detach_thread(pid_t thread, int status);

/* From a stopped thread. @size is a multiple of sizeof(long). */
bool read_memory(pid_t thread, u64 address, void *to, size_t size);

#endif /* XPMU_TRACE_STOP_H */
