// SPDX-License-Identifier: GPL-2.0
/*
 * Keep track of traced threads, and stop them. Each thread is in the queues that its state calls
 * for, so that serving a stop never takes a search through the others.
 *
 * A thread that is inside a system call cannot get back to its program without stopping for us.
 * So to keep a process still, only the others are interrupted, and no blocked call is disturbed.
 */
#include <search.h>

#include "follower.h"

static int by_id(const void *a, const void *b)
{
	return order(((const struct thread *)a)->id, ((const struct thread *)b)->id);
}

struct thread *find_thread(const struct follower *follower, pid_t id)
{
	const struct thread key = { .id = id };
	struct thread **found = tfind(&key, &follower->by_id, by_id);

	return found ? *found : NULL;
}

struct thread *next_thread(const struct follower *follower, const struct thread *thread)
{
	return thread ? next_after(&thread->as_known) : first_in(&follower->threads);
}

bool is_under_way(const struct thread *thread)
{
	return !thread->stopped && !thread->exiting && !thread->gone;
}

static void requeue_memory(struct follower *follower, struct memory *memory)
{
	bool is_ready = memory->holder ? memory->holder->stopped : memory->stopped.nr;

	set_queue(&memory->as_ready, memory, is_ready ? &follower->ready : NULL);
	set_queue(&memory->as_held, memory, memory->holder ? &follower->held : NULL);
}

static struct queue *queue_for_state(struct follower *follower, const struct thread *thread)
{
	if (thread->gone)
		return &follower->gone;
	if (!thread->stopped)
		return &follower->awaited;
	return thread->memory ? &thread->memory->stopped : &follower->orphans;
}

void requeue(struct follower *follower, struct thread *thread)
{
	struct memory *memory = thread->memory;
	bool stays = memory && !thread->exiting && !thread->gone;
	bool runs = stays && !thread->stopped && !thread->in_kernel;
	bool execs = memory && thread->has_call && is_exec(&thread->call);

	set_queue(&thread->by_state, thread, queue_for_state(follower, thread));
	set_queue(&thread->as_staying, thread, stays ? &memory->staying : NULL);
	set_queue(&thread->as_running, thread, runs ? &memory->running : NULL);
	set_queue(&thread->as_in_exec, thread, execs ? &memory->in_exec : NULL);
	if (memory)
		requeue_memory(follower, memory);
}

struct thread *find_or_add_thread(struct follower *follower, pid_t id)
{
	struct thread *thread = find_thread(follower, id);

	if (thread)
		return thread;

	thread = allocated(calloc(1, sizeof(*thread)));
	thread->id = id;
	thread->process = process_of(id);
	allocated(tsearch(thread, &follower->by_id, by_id));
	set_queue(&thread->as_known, thread, &follower->threads);
	requeue(follower, thread);
	return thread;
}

struct memory *new_memory(const struct follower *follower, pid_t pid)
{
	struct memory *memory = allocated(calloc(1, sizeof(*memory)));

	memory->scan.report = follower->report;
	memory->pid = pid;
	return memory;
}

void release_hold(struct thread *thread)
{
	if (thread->memory->holder == thread)
		thread->memory->holder = NULL;
}

static void leave_memory(struct follower *follower, struct thread *thread)
{
	struct memory *memory = thread->memory;

	release_hold(thread);
	thread->memory = NULL;
	requeue(follower, thread);
	requeue_memory(follower, memory);
	memory->guests -= thread->process != memory->pid;
	if (--memory->users)
		return;

	follower->report->missed[MISSED_VANISHED] += memory->scan.scanner && !memory->collected;
	follower->minds_reclaim |= memory->scan.minds_reclaim;
	scan_close(&memory->scan);
	free(memory);
}

/* Move @thread to another @memory, which may be NULL. */
void move_to(struct follower *follower, struct thread *thread, struct memory *memory)
{
	if (thread->memory)
		leave_memory(follower, thread);

	thread->has_call = false;
	thread->memory = memory;
	if (memory) {
		memory->users++;
		memory->guests += thread->process != memory->pid;
	}
	requeue(follower, thread);
}

/* Its id is free for another thread at once, but callers may hold on to it for a while. */
void mark_gone(struct follower *follower, struct thread *thread)
{
	tdelete(thread, &follower->by_id, by_id);
	forget_futex(follower, thread);
	thread->gone = true;
	thread->stopped = false;
	requeue(follower, thread);
}

void free_the_gone(struct follower *follower)
{
	struct thread *thread;

	while ((thread = first_in(&follower->gone))) {
		move_to(follower, thread, NULL);
		set_queue(&thread->by_state, thread, NULL);
		set_queue(&thread->as_known, thread, NULL);
		free(thread);
	}
}

void note_status(struct follower *follower, pid_t id, int status)
{
	struct thread *thread = find_or_add_thread(follower, id);

	thread->status = status;
	if (WIFSTOPPED(status)) {
		thread->stopped = true;
		requeue(follower, thread);
		return;
	}

	mark_gone(follower, thread);
	if (id == follower->interval.pid)
		note_end_of_target(&follower->interval, status);
}

/* The address spaces take turns, and within each the threads come in the order of their stops. */
struct thread *next_to_serve(struct follower *follower)
{
	struct memory *memory = first_in(&follower->ready);

	if (!memory)
		return NULL;

	move_to_end(&memory->as_ready);
	return memory->holder ?: first_in(&memory->stopped);
}

/* It is about to stop, so it goes where await() looks first. */
void interrupt(struct thread *thread)
{
	thread->interrupted = true;
	move_to_end(&thread->by_state);
	request_stop(thread->id);
}
