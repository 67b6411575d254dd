/* SPDX-License-Identifier: GPL-2.0 */
/* What needs a traced thread's registers. It is written for x86-64 only. */
#ifndef XPMU_PAGES_REMOTE_H
#define XPMU_PAGES_REMOTE_H

#include "tools/trace/stop.h"

#ifdef __x86_64__
#define HAVE_REMOTE	true
#else
#define HAVE_REMOTE	false
#endif

/* Only a thread that is out of a system call, and has no signal to take, can make one for us. */
bool can_make_calls(int status);

/* Whether it runs 64-bit code, and no seccomp filter that we lack could kill it for our calls. */
bool may_make_calls(pid_t thread, bool is_our_descendant);

/*
 * Have a stopped thread make a system call; or make it ourselves, if @thread is our own pid.
 * The result may be a negative errno. Calls come in batches, each for one thread.
 */
long remote_call(pid_t thread, long number, u64 first, u64 second, u64 third);

/* Put the thread back as it was. If it made any call, it has a new wait status. */
bool end_remote_calls(int *status);

/* The system call that a thread has stopped in, for an event. */
bool read_current_call(pid_t thread, struct system_call *call);
bool runs_foreign_code(pid_t thread);

/*
 * Some calls fail with EINTR if a tracer so much as looks. Have them go on waiting. This is only
 * for a thread that has been signalled or interrupted: the kernel restarts no other's call.
 */
void hide_interruption(pid_t thread);

#endif /* XPMU_PAGES_REMOTE_H */
