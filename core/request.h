/* SPDX-License-Identifier: GPL-2.0 */
/* An event as the allocator sees it: a short list of ways to count it. */
#ifndef XPMU_REQUEST_H
#define XPMU_REQUEST_H

#include "claims.h"

/**
 * struct xpmu_option - one way to count an event
 * @code: the raw code, as a user would write it
 * @config: what the backend programs into the counter, filters included
 * @counters: where it can be counted
 * @reach: in the first of the options that have equal claims, the @counters
 *	of them all; 0 in the rest. The solver branches only on the first.
 * @first: that first option's index
 * @claiming: whether @claims asks for or provides anything
 * @claims: what else it takes
 *
 * xpmu_request_add() works out @reach, @first and @claiming.
 */
struct xpmu_option {
	u64 code;
	u64 config;
	u32 counters;
	u32 reach;
	u8 first;
	bool claiming;
	struct xpmu_claims claims;
};

/**
 * struct xpmu_request - an event's options
 * @chosen: the option in use, or last used
 * @counter: the counter in use, or last used
 * @counters: every counter that some option can use
 * @claimed: every resource that some option claims
 * @min_period: the fewest events that its counter is ever armed for
 * @nr_options: length of @options
 * @user_owned: user space reads and reloads its counter; it has one option, on one counter
 * @options: in order of preference
 * @attr: the event, to name it in reasons
 */
struct xpmu_request {
	const struct xpmu_option *chosen;
	unsigned int counter;
	u32 counters;
	u32 claimed;
	u32 min_period;
	unsigned int nr_options;
	bool user_owned;
	struct xpmu_option *options;
	const struct perf_event_attr *attr;
};

/* @room holds XPMU_MAX_OPTIONS. */
void xpmu_request_init(struct xpmu_request *request, const struct perf_event_attr *attr,
		       struct xpmu_option *room);

/* @option has at least one counter. Fails if the request is full. */
bool xpmu_request_add(struct xpmu_request *request, const struct xpmu_option *option);

/* @room holds @from->nr_options. Where @from is placed is neither read nor copied. */
void xpmu_request_copy(struct xpmu_request *to, const struct perf_event_attr *attr,
		       struct xpmu_option *room, const struct xpmu_request *from);

#endif /* XPMU_REQUEST_H */
