// SPDX-License-Identifier: GPL-2.0
/* Take hold of a process's threads, and let them go as they were. */
#include "tools/lib/machine.h"
#include "follower.h"

static void detach(struct follower *follower, struct thread *thread)
{
	struct system_call unused;

	/* Detaching is an interruption too, and after it we could not hide that. */
	if (WSTOPSIG(thread->status) == SYSTEM_CALL_STOP) {
		interrupt(thread);
		thread->stopped = false;
		requeue(follower, thread);
		resume_thread(thread->id, thread->status, false);
		return;
	}

	if (read_stop(thread->id, thread->status, &unused) == STOP_FORKED)
		find_or_add_thread(follower, other_thread(thread->id));
	hide_interruption(thread->id);
	detach_thread(thread->id, thread->status);
	mark_gone(follower, thread);
}

/* Those that are ending, or were let go before their parent told of them, are forgotten. */
static bool any_will_stop(struct follower *follower)
{
	struct thread *thread;

	while ((thread = first_in(&follower->awaited))) {
		if (is_under_way(thread) && !has_ended(thread->id) &&
		    status_number(thread->id, "TracerPid", 0) == getpid())
			return true;
		mark_gone(follower, thread);
	}
	return false;
}

/* Only a stopped thread can be let go. One that will not stop is let go when we exit. */
void let_go(struct follower *follower)
{
	u64 deadline = now_in_ms() + PATIENCE_MS;
	struct thread *stopped;

	for (struct thread *thread = NULL; (thread = next_thread(follower, thread));)
		if (is_under_way(thread))
			interrupt(thread);

	for (;;) {
		while ((stopped = next_to_serve(follower) ?: first_in(&follower->orphans))) {
			detach(follower, stopped);
			if (stopped->gone)
				deadline = now_in_ms() + PATIENCE_MS;
		}
		if (!any_will_stop(follower) || now_in_ms() >= deadline)
			break;
		await(follower);
	}

	for (struct thread *thread = NULL; (thread = next_thread(follower, thread));)
		if (!thread->gone)
			mark_gone(follower, thread);
	free_the_gone(follower);
}

static void die_of_attaching(pid_t pid, int error)
{
	long tracer = status_number(pid, "TracerPid", 0);
	char scope[16];

	if (tracer)
		die("cannot trace process %d: process %ld is tracing it", pid, tracer);
	if (error == EPERM && status_number(pid, "Uid", -1) != (long)geteuid())
		die("cannot trace process %d: it is another user's", pid);
	if (error == EPERM &&
	    xpmu_read_line("/proc/sys/kernel/yama/ptrace_scope", scope, sizeof(scope)) &&
	    *scope != '0')
		die("cannot trace process %d: kernel.yama.ptrace_scope is %s", pid, scope);
	die("cannot trace process %d: %s", pid, strerror(error));
}

/* Until no thread is new: one that we have not seized yet can start another, unseen. */
void attach(struct follower *follower, struct memory *memory)
{
	struct threads listed = {}, refused = {};
	bool any_new = true;
	int error = ESRCH;

	while (any_new) {
		any_new = false;
		refused.nr = 0;
		list_threads(memory->pid, &listed);
		for_each(id, &listed) {
			if (find_thread(follower, *id))
				continue;
			if (seize(*id)) {
				move_to(follower, find_or_add_thread(follower, *id), memory);
				any_new = true;
			} else if (errno != ESRCH) {
				error = errno;
				*APPEND(&refused) = *id;
			}
		}
	}
	if (!memory->users)
		die_of_attaching(memory->pid, error);

	/* The children of those that we have seized are ours already. */
	for_each(id, &refused) {
		if (status_number(*id, "TracerPid", 0) == getpid())
			move_to(follower, find_or_add_thread(follower, *id), memory);
		else
			follower->report->missed[MISSED_THREADS] += !has_ended(*id);
	}
	free(listed.item);
	free(refused.item);
}
