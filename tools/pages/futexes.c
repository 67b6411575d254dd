// SPDX-License-Identifier: GPL-2.0
/*
 * Foresee which of many sleeping threads stops next, so that await() need not search for it.
 * Most sleep on a futex of their own, and we see the call that wakes it. A wrong guess only
 * costs time.
 */
#include <search.h>

#include <linux/futex.h>

#include "follower.h"

static int by_futex(const void *a, const void *b)
{
	const struct thread *one = a, *other = b;

	if (one->process != other->process)
		return order(one->process, other->process);
	return order(one->futex, other->futex);
}

void note_futex_call(struct follower *follower, struct thread *thread)
{
	int command = (int)thread->call.argument[1] & FUTEX_CMD_MASK;
	struct thread key = { .process = thread->process, .futex = thread->call.argument[0] };
	struct thread **sleeper;

	if (thread->call.number != SYS_futex || !key.futex)
		return;

	sleeper = tfind(&key, &follower->by_futex, by_futex);
	if (sleeper && (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET)) {
		if (!(*sleeper)->stopped)
			move_to_end(&(*sleeper)->by_state);
	} else if (!sleeper && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET)) {
		thread->futex = key.futex;
		allocated(tsearch(thread, &follower->by_futex, by_futex));
	}
}

void forget_futex(struct follower *follower, struct thread *thread)
{
	if (thread->futex)
		tdelete(thread, &follower->by_futex, by_futex);
	thread->futex = 0;
}
