/* SPDX-License-Identifier: GPL-2.0 */
/* Lists that know their length, and whose members know their list. Both start zeroed. */
#ifndef XPMU_PAGES_QUEUE_H
#define XPMU_PAGES_QUEUE_H

#include <stddef.h>
#include <sys/queue.h>

struct member {
	TAILQ_ENTRY(member) entry;
	struct queue *queue;
	void *owner;
};

struct queue {
	TAILQ_HEAD(members, member) members;
	size_t nr;
};

/* Add @member at the end of @queue, unless it is in it already. NULL takes it out of any. */
static inline void set_queue(struct member *member, void *owner, struct queue *queue)
{
	if (member->queue == queue)
		return;

	if (member->queue) {
		TAILQ_REMOVE(&member->queue->members, member, entry);
		member->queue->nr--;
	}
	member->queue = queue;
	member->owner = owner;
	if (!queue)
		return;

	if (!queue->nr++)
		TAILQ_INIT(&queue->members);
	TAILQ_INSERT_TAIL(&queue->members, member, entry);
}

static inline void move_to_end(struct member *member)
{
	struct queue *queue = member->queue;

	set_queue(member, member->owner, NULL);
	set_queue(member, member->owner, queue);
}

static inline void *owner_of(const struct member *member)
{
	return member ? member->owner : NULL;
}

/* These give the owner of a member, or NULL if there is none. */
static inline void *first_in(const struct queue *queue)
{
	return owner_of(TAILQ_FIRST(&queue->members));
}

static inline void *last_in(const struct queue *queue)
{
	return queue->nr ? owner_of(TAILQ_LAST(&queue->members, members)) : NULL;
}

static inline void *next_after(const struct member *member)
{
	return owner_of(TAILQ_NEXT(member, entry));
}

static inline void *next_before(const struct member *member)
{
	return owner_of(TAILQ_PREV(member, members, entry));
}

#endif /* XPMU_PAGES_QUEUE_H */
