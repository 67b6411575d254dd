/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the pure parts of xpmu may use. They build both into the kernel
 * and for the host, so they allocate nothing, lock nothing and touch no
 * hardware.
 */
#ifndef XPMU_BASE_H
#define XPMU_BASE_H

#ifdef __KERNEL__
#include <linux/bitops.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/init.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>
#else
#include "host.h"
#endif

/* Sets of counters, resources and events are u32 masks. */
#define XPMU_MAX_COUNTERS	16
#define XPMU_MAX_RESOURCES	16
#define XPMU_MAX_OPTIONS	8

/* The highest precise_ip */
#define XPMU_MOST_PRECISE	3

/* One more than can ever fit, so that any overfull set can be explained. */
#define XPMU_MAX_EVENTS		(XPMU_MAX_COUNTERS + 1)

/* Remove the lowest bit from a mask that is not empty, and return its number. */
static inline unsigned int xpmu_pop_bit(u32 *mask)
{
	unsigned int bit = __ffs(*mask);

	*mask &= *mask - 1;
	return bit;
}

#endif /* XPMU_BASE_H */
