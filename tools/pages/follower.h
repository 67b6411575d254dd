/* SPDX-License-Identifier: GPL-2.0 */
/* The threads that follow_target() traces, and the address spaces that they are in. */
#ifndef XPMU_PAGES_FOLLOWER_H
#define XPMU_PAGES_FOLLOWER_H

#include <sys/ptrace.h>
#include <sys/wait.h>

#include "interval.h"
#include "queue.h"
#include "scan.h"

#define PATIENCE_MS	5000

/**
 * struct memory - an address space that some threads are in
 * @scan: not started until the interval has begun
 * @users: how many threads
 * @guests: how many of those are not of the process @pid, as after a vfork()
 * @pid: the process that made it
 * @forked_from: the space that it is a copy of, if that was being watched
 * @holder: while this thread is in a call, no other is let on
 * @holds: how often there has been one
 * @is_ours: it is still a copy of xpmu, before the command's exec
 * @collected: nothing has run in it since it was collected
 * @is_ending: nor ever will
 * @stopped: its threads that wait to be served
 * @staying: those that are not exiting
 * @running: those that may be running their program
 * @in_exec: those that are in an exec
 * @as_ready: its place in &follower.ready
 * @as_held: and in &follower.held
 */
struct memory {
	struct scan scan;
	unsigned int users;
	unsigned int guests;
	pid_t pid;
	const struct space *forked_from;
	struct thread *holder;
	u64 holds;
	bool is_ours;
	bool collected;
	bool is_ending;

	struct queue stopped;
	struct queue staying;
	struct queue running;
	struct queue in_exec;
	struct member as_ready;
	struct member as_held;
};

/**
 * struct thread - one that we trace
 * @id: its own
 * @process: its process's
 * @memory: NULL until its parent has told us of it
 * @status: from waitpid()
 * @stopped: it has a @status that has not been served
 * @in_kernel: it will stop before it runs its program again
 * @interrupted: by us, which may yet cut a call short
 * @exiting: it will not run its program again
 * @gone: it is dead or detached, and is to be freed
 * @has_call: we saw it enter @call
 * @was_quiet: the other threads were halted for it
 * @holds: those of its @memory at that time
 * @call: the system call that it is in
 * @futex: the address on which that call sleeps, if it is in &follower.by_futex; or 0
 * @as_known: its place in &follower.threads
 * @by_state: in &memory.stopped, or in the follower's awaited, orphans or gone
 * @as_staying: in &memory.staying
 * @as_running: in &memory.running
 * @as_in_exec: in &memory.in_exec
 */
struct thread {
	pid_t id;
	pid_t process;
	struct memory *memory;
	int status;
	bool stopped;
	bool in_kernel;
	bool interrupted;
	bool exiting;
	bool gone;
	bool has_call;
	bool was_quiet;
	u64 holds;
	struct system_call call;
	u64 futex;

	struct member as_known;
	struct member by_state;
	struct member as_staying;
	struct member as_running;
	struct member as_in_exec;
};

/**
 * struct follower - the tracer's state
 * @report: for what is found
 * @scanner: the method
 * @interval: when to watch
 * @watching: the interval is due
 * @minds_reclaim: some scan would have lost the history of a page that was reclaimed
 * @reclaimed_before: the machine's count of such pages at the start
 * @by_id: a tsearch() tree of the threads that are not gone
 * @by_futex: and one of the first that sleeps on each futex
 * @threads: all threads, even the gone
 * @awaited: those that are not stopped, in the order in which they were resumed
 * @orphans: those that have stopped before their parent has told us of them
 * @gone: those that are to be freed
 * @ready: the memories that have a thread to be served
 * @held: those that have a holder
 * @polls: how often await() has asked for a thread since it last asked for all
 * @none_unnamed: no thread can have stopped unless SIGCHLD is pending
 */
struct follower {
	struct report *report;
	const struct scanner *scanner;
	struct interval interval;
	bool watching;
	bool minds_reclaim;
	u64 reclaimed_before;

	void *by_id;
	void *by_futex;
	struct queue threads;
	struct queue awaited;
	struct queue orphans;
	struct queue gone;
	struct queue ready;
	struct queue held;

	size_t polls;
	bool none_unnamed;
};

/* threads.c */
struct thread *find_thread(const struct follower *follower, pid_t id);
struct thread *find_or_add_thread(struct follower *follower, pid_t id);
struct thread *next_to_serve(struct follower *follower);
struct memory *new_memory(const struct follower *follower, pid_t pid);
void release_hold(struct thread *thread);
void move_to(struct follower *follower, struct thread *thread, struct memory *memory);
void mark_gone(struct follower *follower, struct thread *thread);
void free_the_gone(struct follower *follower);
void note_status(struct follower *follower, pid_t id, int status);
void interrupt(struct thread *thread);
bool is_under_way(const struct thread *thread);

/* Step to the next of all the threads, or from NULL to the first. */
struct thread *next_thread(const struct follower *follower, const struct thread *thread);

/* Call this after changing the state of @thread, or whether it holds its memory. */
void requeue(struct follower *follower, struct thread *thread);

/* waiting.c: await() returns when some threads have a new status, or at the next tick. */
void prepare_waiting(void);
void await(struct follower *follower);
void halt(struct follower *follower, const struct memory *memory);

/* futexes.c: as @thread enters any system call; and when it has left it, or is gone. */
void note_futex_call(struct follower *follower, struct thread *thread);
void forget_futex(struct follower *follower, struct thread *thread);

/* attach.c */
void let_go(struct follower *follower);
void attach(struct follower *follower, struct memory *memory);

#endif /* XPMU_PAGES_FOLLOWER_H */
