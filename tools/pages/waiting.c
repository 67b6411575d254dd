// SPDX-License-Identifier: GPL-2.0
/*
 * Wait for traced threads to stop, at a cost that does not grow with their number.
 *
 * For waitpid(-1), the kernel walks over all of our threads, whereas it finds a named one at once.
 * SIGCHLD names a thread, but those that stop while the signal is pending go unnamed. So with many
 * threads, we ask by name for the likely ones: those that were resumed last or have just been
 * woken, and those that have slept longest, which a shared futex or a pipe wakes first. The search
 * widens for as long as nothing happens, and comes to the kernel's walk after about the time that
 * the walk takes.
 */
#include "follower.h"

/* The kernel walks over about this many threads in the time that it takes to ask for one. */
#define WALKED_PER_POLL		32
#define FIRST_REACH		2
#define WIDENING		4
#define SLEEP_NS_PER_POLL	1000

static sigset_t just_sigchld(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	return signals;
}

/* If our parent left the signal ignored, the kernel would not send it. */
void prepare_waiting(void)
{
	sigset_t signals = just_sigchld();

	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

/* __WCLONE selects every traced thread, but no child that we have inherited from a shell. */
static bool take_status(struct follower *follower, pid_t wanted, int options)
{
	int status;
	pid_t id = waitpid(wanted, &status, __WCLONE | options);

	if (id > 0)
		note_status(follower, id, status);
	else if (id < 0 && errno == ECHILD && wanted == -1)
		follower->interval.all_ended = true;
	return id > 0;
}

/* Ask for @count awaited threads, from the one that was resumed last or first. */
static bool poll_threads(struct follower *follower, size_t count, bool from_last)
{
	struct thread *next = from_last ? last_in(&follower->awaited) :
					  first_in(&follower->awaited);
	bool found = false;

	for (; next && count; count--) {
		struct thread *thread = next;

		next = from_last ? next_before(&thread->by_state) : next_after(&thread->by_state);
		found |= take_status(follower, thread->id, WNOHANG);
	}
	return found;
}

static bool is_worth_polling(const struct follower *follower, size_t reach)
{
	return reach * WALKED_PER_POLL < follower->threads.nr;
}

/*
 * Busy threads could keep the search from ever widening, and starve one in the middle. So all
 * are asked for whenever the searches have cost as much as that does.
 */
static bool search(struct follower *follower, size_t reach)
{
	bool found;

	if (follower->polls >= follower->threads.nr) {
		follower->polls = 0;
		if (poll_threads(follower, follower->awaited.nr, false))
			return true;
	}

	follower->polls += 2 * reach;
	if (is_worth_polling(follower, reach)) {
		found = poll_threads(follower, reach, true);
		return poll_threads(follower, reach, false) || found;
	}

	found = take_status(follower, -1, WNOHANG);
	follower->none_unnamed = !found;
	return found;
}

/* Returns the thread that SIGCHLD names, 0 if the time runs out, or -1 for a tick. */
static pid_t next_named(const struct follower *follower, size_t reach)
{
	const struct timespec time = { .tv_nsec = (long)reach * SLEEP_NS_PER_POLL };
	sigset_t signals = just_sigchld();
	siginfo_t info;

	if (sigtimedwait(&signals, &info, follower->none_unnamed ? NULL : &time) > 0)
		return info.si_pid;
	return errno == EAGAIN ? 0 : -1;
}

static void await_among_many(struct follower *follower)
{
	size_t reach = FIRST_REACH;

	while (follower->none_unnamed || !search(follower, reach)) {
		pid_t named = next_named(follower, reach);

		if (named < 0)
			return;

		follower->none_unnamed = false;
		if (named && take_status(follower, named, WNOHANG))
			return;
		if (is_worth_polling(follower, reach))
			reach *= WIDENING;
	}
}

/* Taking all that are ready keeps a busy thread from starving another. */
static void await_among_few(struct follower *follower)
{
	int options = 0;

	while (take_status(follower, -1, options) && follower->awaited.nr &&
	       !is_worth_polling(follower, FIRST_REACH))
		options = WNOHANG;
}

void await(struct follower *follower)
{
	if (is_worth_polling(follower, FIRST_REACH))
		await_among_many(follower);
	else
		await_among_few(follower);

	/* Only the kernel knows whether there is a child that we have not heard of yet. */
	if (follower->gone.nr == follower->threads.nr)
		take_status(follower, -1, WNOHANG);
}

/* Many threads take long to stop, so we give up only when none has for a while. */
void halt(struct follower *follower, const struct memory *memory)
{
	u64 deadline = now_in_ms() + PATIENCE_MS;

	for (struct thread *thread = first_in(&memory->running); thread;
	     thread = next_after(&thread->as_running))
		interrupt(thread);

	while (memory->running.nr && now_in_ms() < deadline) {
		size_t before = memory->running.nr;

		await(follower);
		if (memory->running.nr < before)
			deadline = now_in_ms() + PATIENCE_MS;
	}
	follower->report->missed[MISSED_THREADS] += memory->running.nr;
}
