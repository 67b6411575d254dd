/* SPDX-License-Identifier: GPL-2.0 */
/* The threads that follow_target() traces, and the address spaces that they are in. */
#ifndef XPMU_PAGES_FOLLOWER_H
#define XPMU_PAGES_FOLLOWER_H

#include <sys/ptrace.h>
#include <sys/wait.h>

#include "interval.h"
#include "scan.h"

#define PATIENCE_MS	5000

/**
 * struct memory - an address space that some threads are in
 * @scan: not started until the interval has begun
 * @users: how many threads
 * @pid: the process that made it
 * @forked_from: the space that it is a copy of, if that was being watched
 * @holder: while this thread is in a call, no other is let on
 * @holds: how often there has been one
 * @is_ours: it is still a copy of xpmu, before the command's exec
 * @collected: nothing has run in it since it was collected
 * @is_ending: nor ever will
 */
struct memory {
	struct scan scan;
	unsigned int users;
	pid_t pid;
	const struct space *forked_from;
	struct thread *holder;
	u64 holds;
	bool is_ours;
	bool collected;
	bool is_ending;
};

/**
 * struct thread - one that we trace
 * @next: in the list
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
 */
struct thread {
	struct thread *next;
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
};

struct follower {
	struct report *report;
	const struct scanner *scanner;
	struct interval interval;
	struct thread *threads;
	bool watching;
	bool minds_reclaim;
	u64 reclaimed_before;
};

/* threads.c */
struct thread *find_thread(const struct follower *follower, pid_t id);
struct thread *find_or_add_thread(struct follower *follower, pid_t id);
struct memory *new_memory(const struct follower *follower, pid_t pid);
void release_hold(struct thread *thread);
void move_to(struct follower *follower, struct thread *thread, struct memory *memory);
void free_the_gone(struct follower *follower);
void note_status(struct follower *follower, pid_t id, int status);
void await(struct follower *follower);
void interrupt(struct thread *thread);
bool is_under_way(const struct thread *thread);
bool may_run(const struct thread *thread, const struct memory *memory);
void halt(struct follower *follower, const struct memory *memory);
pid_t event_message(const struct thread *thread);

/* attach.c */
void let_go(struct follower *follower);
void attach(struct follower *follower, struct memory *memory);

#endif /* XPMU_PAGES_FOLLOWER_H */
