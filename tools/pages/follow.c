// SPDX-License-Identifier: GPL-2.0
/* Serve the stops of the target and its descendants, with a scan for each address space. */
#include <sys/prctl.h>

#include <linux/audit.h>

#include "descriptors.h"
#include "follower.h"

/* NULL if its memory is not being watched. */
static struct scan *scan_of(const struct thread *thread)
{
	struct scan *scan = &thread->memory->scan;

	scan->thread = thread->id;
	return scan->scanner ? scan : NULL;
}

static bool needs_start(const struct follower *follower, const struct thread *thread)
{
	return follower->watching && thread->memory && !thread->memory->is_ours &&
	       !thread->memory->scan.space;
}

static void start_scan(struct scan *scan, const struct scanner *scanner)
{
	const struct scanner *fallback = scanner->fallback;

	if (runs_foreign_code(scan->thread))
		scan_note_foreign(scan);

	if (!scan_open(scan, scanner)) {
		int error = errno;

		if (!fallback || !scanner_works(fallback, &(struct xpmu_reason){})) {
			scan_note_failure(scan, error);
			return;
		}
		if (!scan_open(scan, fallback)) {
			scan_note_failure(scan, is_out_of_descriptors(error) ? error : errno);
			return;
		}
	}

	scan->quiet = true;
	scan_arm(scan, EVERYWHERE);
	scan->quiet = false;
}

static void start(struct follower *follower, struct thread *thread)
{
	struct memory *memory = thread->memory;
	struct space *space = add_space(follower->report, memory->pid,
					(pid_t)status_number(memory->pid, "PPid", 0));

	read_status(memory->pid, "Name", space->command, sizeof(space->command));
	if (memory->forked_from)
		space_inherit(space, memory->forked_from);

	halt(follower, memory);
	memory->scan.space = space;
	memory->scan.thread = thread->id;
	start_scan(&memory->scan, follower->scanner);
}

/* Whether another thread, of another process if @elsewhere, will go on using its memory. */
static bool is_outlived(const struct thread *thread, bool elsewhere)
{
	if (elsewhere && !thread->memory->guests)
		return false;

	/* A guest is likely to be among the last. */
	for (struct thread *other = last_in(&thread->memory->staying); other;
	     other = next_before(&other->as_staying))
		if (other != thread && (!elsewhere || other->process != thread->process))
			return true;
	return false;
}

static void collect(struct follower *follower, struct thread *thread)
{
	if (!scan_of(thread) || thread->memory->collected)
		return;

	halt(follower, thread->memory);
	scan_collect_all(scan_of(thread));
	thread->memory->collected = true;
}

static void enter_call(struct follower *follower, struct thread *thread, struct scan *scan)
{
	struct system_call *call = &thread->call;
	struct memory *memory = thread->memory;

	if (is_exec(call)) {
		if (!is_outlived(thread, true)) {
			before_exec(scan, call);
			memory->collected = !is_outlived(thread, false);
		}
	} else if (call_needs_quiet(scan, call)) {
		halt(follower, memory);
		/* The call might wait for the thread that serves the program's userfaultfd. */
		memory->holder = scan->has_own_uffd ? NULL : thread;
		follower->report->missed[MISSED_THREADS] += scan->has_own_uffd && memory->users > 1;
		memory->holds++;
		scan->quiet = true;
	}

	before_call(scan, call);
	thread->has_call = true;
	thread->was_quiet = scan->quiet;
	thread->holds = memory->holds;
	scan->quiet = false;
}

static void leave_call(struct thread *thread, struct scan *scan, long result)
{
	scan->quiet = thread->was_quiet;
	after_call(scan, &thread->call, result);
	scan->quiet = false;

	if (thread->holds != thread->memory->holds)
		note_buffer(scan, &thread->call, result);
	release_hold(thread);
}

/* The thread's call has been read already. Returns whether it is entering that. */
static bool at_system_call(struct follower *follower, struct thread *thread, enum stop stop)
{
	struct scan *scan = scan_of(thread);
	bool had_call = thread->has_call;

	thread->has_call = false;
	forget_futex(follower, thread);
	if (stop == STOP_RETURNING) {
		if (thread->interrupted)
			hide_interruption(thread->id);
		thread->interrupted = false;
		if (scan && had_call)
			leave_call(thread, scan, thread->call.result);
		return false;
	}
	if (stop == STOP_KILLED)
		return true;

	note_futex_call(follower, thread);
	if (scan && thread->call.abi == AUDIT_ARCH_X86_64)
		enter_call(follower, thread, scan);
	else if (scan)
		scan_note_foreign(scan);
	return true;
}

/* The child's stop is awaited and queued here, so it is armed before its parent is again. */
static void at_birth(struct follower *follower, struct thread *parent)
{
	bool shares = parent->status >> 16 != PTRACE_EVENT_FORK;
	pid_t id = other_thread(parent->id);
	struct system_call call;
	struct thread *child;

	if (!id || has_ended(id))
		return;
	if (read_current_call(parent->id, &call))
		shares = call_shares_memory(&call);

	child = find_or_add_thread(follower, id);
	if (child->memory)
		return;

	move_to(follower, child, shares ? parent->memory : new_memory(follower, id));
	if (!shares) {
		child->memory->forked_from = parent->memory->scan.space;
		while (is_under_way(child))
			await(follower);
	}
}

/* The thread that made the call has taken over its leader's id. */
static void at_exec(struct follower *follower, struct thread *thread)
{
	struct thread *former = find_thread(follower, other_thread(thread->id));

	if (former && former != thread)
		mark_gone(follower, former);
	thread->exiting = false;
	move_to(follower, thread, new_memory(follower, thread->id));
	thread->memory->scan.pristine = follower->watching;
}

/* Unless the thread leaves by itself, the whole process is going. */
static void at_exit(struct follower *follower, struct thread *thread)
{
	bool alone = thread->has_call && thread->call.number == SYS_exit;

	release_hold(thread);
	if (!is_outlived(thread, !alone)) {
		collect(follower, thread);
		thread->memory->is_ending = true;
	} else if (thread->memory->in_exec.nr) {
		/* If that succeeds, there may be no later stop. */
		collect(follower, thread);
	}
	thread->exiting = true;
}

/* Act on a stop. Returns whether the thread will stop again before it runs its program. */
static bool handle_stop(struct follower *follower, struct thread *thread)
{
	enum stop stop = read_stop(thread->id, thread->status, &thread->call);

	switch (stop) {
	case STOP_ENTERING:
	case STOP_RETURNING:
	case STOP_KILLED:
		return at_system_call(follower, thread, stop);
	case STOP_FORKED:
		at_birth(follower, thread);
		return true;
	case STOP_EXECED:
		at_exec(follower, thread);
		return true;
	case STOP_EXITING:
		at_exit(follower, thread);
		return true;
	case STOP_OTHER:
		break;
	}

	if (can_make_calls(thread->status))
		thread->interrupted = false;
	hide_interruption(thread->id);
	return false;
}

static void resume(struct follower *follower, struct thread *thread, bool in_kernel)
{
	thread->stopped = false;
	thread->in_kernel = in_kernel;
	requeue(follower, thread);
	if (!in_kernel && !thread->memory->is_ending)
		thread->memory->collected = false;

	resume_thread(thread->id, thread->status, follower->watching || in_kernel);
}

static void serve(struct follower *follower, struct thread *thread)
{
	const int status = thread->status;
	bool in_kernel = handle_stop(follower, thread), started = false;
	int new_status;

	requeue(follower, thread);
	if (!in_kernel && needs_start(follower, thread)) {
		started = can_make_calls(status);
		if (started)
			start(follower, thread);
		else
			interrupt(thread);
	}

	/* If it was killed while we waited for others, it has another stop to be served. */
	if (end_remote_calls(&new_status))
		note_status(follower, thread->id, new_status);
	else if (thread->status == status && !thread->gone)
		resume(follower, thread, in_kernel);

	/* Only now: a short interval could otherwise be over before the program has run at all. */
	if (started)
		begin_interval(&follower->interval);
}

static bool may_be_announced(const struct follower *follower, const struct thread *orphan)
{
	pid_t parent = orphan->id != orphan->process ? orphan->process :
		       (pid_t)status_number(orphan->id, "PPid", 0);

	for (struct thread *other = last_in(&follower->threads); other;
	     other = next_before(&other->as_known))
		if (other->memory && !other->exiting &&
		    (other->process == parent || other->in_kernel || other->stopped))
			return true;
	return false;
}

/* A child whose parent was killed in the act is never announced. */
static void adopt_orphans(struct follower *follower)
{
	struct thread *next;

	for (struct thread *thread = first_in(&follower->orphans); thread; thread = next) {
		next = next_after(&thread->by_state);
		if (!may_be_announced(follower, thread))
			move_to(follower, thread, new_memory(follower, thread->process));
	}
}

static u64 pages_reclaimed(void)
{
	return machine_figure("/proc/vmstat", "pgsteal_anon") +
	       machine_figure("/proc/vmstat", "pgsteal_file");
}

static void begin_watching(struct follower *follower)
{
	follower->watching = true;
	follower->reclaimed_before = pages_reclaimed();
	for (struct thread *thread = NULL; (thread = next_thread(follower, thread));)
		if (needs_start(follower, thread) && thread->as_running.queue)
			interrupt(thread);
}

static void follow(struct follower *follower)
{
	while (!interval_is_over(&follower->interval) || follower->held.nr) {
		struct thread *thread;

		if (!follower->watching && interval_is_due(&follower->interval))
			begin_watching(follower);

		thread = next_to_serve(follower);
		if (thread) {
			serve(follower, thread);
		} else {
			await(follower);
			adopt_orphans(follower);
		}
		free_the_gone(follower);
		explain_waiting(&follower->interval);
	}
}

void follow_target(struct report *report, const struct scanner *scanner)
{
	struct follower follower = { report, scanner };
	struct memory *memory;

	/* The command inherits this. */
	if (scanner->needs_small_pages)
		prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);

	open_interval(&follower.interval, report);
	prepare_waiting();
	if (!interval_is_over(&follower.interval)) {
		memory = new_memory(&follower, follower.interval.pid);
		memory->is_ours = report->request.command;
		attach(&follower, memory);
	}
	if (report->request.command)
		start_command();

	follow(&follower);
	end_interval(&follower.interval);
	for (struct thread *thread = NULL; (thread = next_thread(&follower, thread));)
		if (thread->memory && !thread->exiting && !thread->gone)
			collect(&follower, thread);
	let_go(&follower);

	close_interval(&follower.interval);
	if (follower.minds_reclaim)
		report->missed[MISSED_RECLAIM] = pages_reclaimed() - follower.reclaimed_before;
}
