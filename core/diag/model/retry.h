/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf finds out what a kernel can do by asking for too much, and then for less.
 * This tells such a retry from the next event in the user's list.
 */
#ifndef XPMU_RETRY_H
#define XPMU_RETRY_H

#include "core/base.h"

/**
 * struct xpmu_attempt - one perf_event_open() call
 * @attr: the event
 * @group: identifies the group that it was to join; 0 if there was none, or
 *	once that group has been taken apart
 * @error: the negative errno, or 0
 * @from_the_top: it continues a descent from the highest precise_ip
 */
struct xpmu_attempt {
	struct perf_event_attr attr;
	u64 group;
	int error;
	bool from_the_top;
};

/* Whether @next, a later call by the same process, takes the place of @refused. Updates @next. */
bool xpmu_is_retry(const struct xpmu_attempt *refused, struct xpmu_attempt *next);

#endif /* XPMU_RETRY_H */
