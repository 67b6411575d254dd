// SPDX-License-Identifier: GPL-2.0
#include "core/model/reason.h"
#include "retry.h"

/* perf record first tries a bare cycles:u, and then instructions:u, until one of them opens. */
static bool is_probe(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE && attr->config <= PERF_COUNT_HW_INSTRUCTIONS &&
	       attr->exclude_kernel && !attr->sample_period && !attr->sample_type &&
	       !attr->read_format && !attr->disabled && !attr->inherit;
}

static bool same_event(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return xpmu_same_config(a, b) && a->config1 == b->config1 && a->config2 == b->config2 &&
	       !a->sample_period == !b->sample_period;
}

/*
 * When it retries, the perf tool may exclude the kernel, the hypervisor and guests after EACCES,
 * and may drop exclude_guest in case the kernel does not support it.
 */
static bool same_levels(const struct xpmu_attempt *refused, const struct perf_event_attr *next)
{
	unsigned int before = xpmu_excluded(&refused->attr), after = xpmu_excluded(next);
	unsigned int may_add = refused->error == -EACCES ? XPMU_KERNEL | XPMU_HV | XPMU_GUEST : 0;

	return !(after & ~before & ~may_add) && !(before & ~after & ~XPMU_GUEST);
}

static bool is_descending(const struct xpmu_attempt *attempt)
{
	return attempt->from_the_top || attempt->attr.precise_ip == XPMU_MOST_PRECISE;
}

/* :P comes down one level at a time. In "cycles:p,cycles" the second is no retry. */
static bool same_precision(const struct xpmu_attempt *refused, const struct perf_event_attr *next)
{
	return next->precise_ip == refused->attr.precise_ip ||
	       (is_descending(refused) && next->precise_ip + 1 == refused->attr.precise_ip);
}

bool xpmu_is_retry(const struct xpmu_attempt *refused, struct xpmu_attempt *next)
{
	if (is_probe(&refused->attr) && next->attr.sample_period)
		return true;

	/* A weak group is closed before its members are tried alone. */
	if (refused->group && refused->group != next->group)
		return false;
	if (!same_event(&refused->attr, &next->attr) || !same_levels(refused, &next->attr) ||
	    !same_precision(refused, &next->attr))
		return false;

	next->from_the_top |= is_descending(refused);
	return true;
}
