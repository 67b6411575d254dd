// SPDX-License-Identifier: GPL-2.0
/*
 * A problem is known by a digest of its events' constraints, and not by the events
 * themselves. So an answer serves every task that has such events, and never goes stale.
 */
#include <linux/hash.h>
#include <linux/random.h>
#include <linux/siphash.h>

#include "solver-cache.h"

/* Without a secret, one user could make up events that pass for another's. */
static siphash_key_t secret;

void xpmu_solver_cache_init(void)
{
	get_random_bytes(&secret, sizeof(secret));
}

static u64 digest_claims(u64 digest, const struct xpmu_claims *claims)
{
	struct {
		u64 before;
		unsigned long masks[4];
	} __aligned(SIPHASH_ALIGNMENT) head = {
		digest, { claims->held, claims->nonzero, claims->needs, claims->provides },
	};
	const u64 *value = claims->value;

	digest = siphash(&head, sizeof(head), &secret);
	for (unsigned long todo = claims->nonzero; todo; todo &= todo - 1)
		digest = siphash_2u64(digest, *value++, &secret);
	return digest;
}

static u64 make_digest(struct xpmu_constraint *event)
{
	u64 digest = 0;

	for (unsigned int i = 0; i < event->nr_options; i++) {
		const struct xpmu_option *option = &event->options[i];

		digest = siphash_2u64(digest + xpmu_is_pair(option), option->counters, &secret);
		digest = digest_claims(digest, &option->claims);
	}
	event->digest = digest;
	return digest;
}

static unsigned int place_of(const struct xpmu_constraint *event, const struct xpmu_option *option,
			     unsigned int counter)
{
	return (option - event->options) * XPMU_MAX_COUNTERS + counter;
}

/*
 * Whether events fit depends only on what they are, so the key of a failure is a sum, which
 * is the same in any order. How they fit also depends on their order and their places.
 */
static void make_keys(const struct xpmu_schedule *sched, const struct xpmu_problem *problem,
		      u64 *failure, u64 *success)
{
	const struct xpmu_claims *fixed = problem->fixed;
	u64 sum = fixed && fixed->held | fixed->provides ? digest_claims(0, fixed) : 0, chain = sum;

	for (unsigned int i = 0; i < problem->nr_events; i++) {
		struct xpmu_constraint *event = problem->event[i];
		u64 digest = event->digest ?: make_digest(event);
		u32 where = 0;

		if (i < problem->nr_placed)
			where = place_of(event, event->chosen, event->counter) << 2 |
				(sched->was_free & BIT(event->counter) ? 1 : 2);
		sum += digest;
		chain = ((chain ^ chain >> 32) + digest + where) * GOLDEN_RATIO_64;
	}
	*failure = sum;
	*success = chain;
}

static struct xpmu_cached_answer *set_of(struct xpmu_solver_cache *cache, u64 key)
{
	return cache->set[(key >> 32) % XPMU_CACHE_SETS];
}

static const struct xpmu_cached_answer *find(struct xpmu_solver_cache *cache, u64 key)
{
	const struct xpmu_cached_answer *set = set_of(cache, key);

	for (unsigned int way = 0; way < XPMU_CACHE_WAYS; way++)
		if (set[way].key == key)
			return &set[way];
	return NULL;
}

/*
 * Evict at random. Multiplexing repeats its problems in a cycle, so LRU would evict the very entry
 * that is needed next.
 */
static struct xpmu_cached_answer *insert(struct xpmu_solver_cache *cache, u64 key)
{
	struct xpmu_cached_answer *set = set_of(cache, key);
	unsigned int way = 0;

	while (way < XPMU_CACHE_WAYS && set[way].key)
		way++;
	if (way == XPMU_CACHE_WAYS)
		way = hash_32(++cache->evictions, 16) % XPMU_CACHE_WAYS;

	set[way].key = key;
	return &set[way];
}

bool xpmu_solve_cached(struct xpmu_solver_cache *cache, const struct xpmu_schedule *sched,
		       struct xpmu_problem *problem, struct xpmu_solver *answer)
{
	const struct xpmu_cached_answer *known;
	struct xpmu_cached_answer *new;
	u64 failure, success;

	make_keys(sched, problem, &failure, &success);
	if (find(cache, failure))
		return false;

	known = find(cache, success);
	if (known) {
		for (unsigned int i = 0; i < problem->nr_events; i++) {
			unsigned int place = known->place[i];

			answer->option[i] = &problem->event[i]->options[place / XPMU_MAX_COUNTERS];
			answer->counter[i] = place % XPMU_MAX_COUNTERS;
		}
		return true;
	}

	if (!xpmu_schedule_solve(sched, problem, answer)) {
		insert(cache, failure);
		return false;
	}

	new = insert(cache, success);
	for (unsigned int i = 0; i < problem->nr_events; i++)
		new->place[i] = place_of(problem->event[i], answer->option[i], answer->counter[i]);
	return true;
}
