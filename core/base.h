/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the code in a model/ folder may use. That code builds both into the
 * kernel and into libxpmu, so it allocates nothing, locks nothing and touches no
 * hardware.
 */
#ifndef XPMU_BASE_H
#define XPMU_BASE_H

#ifdef __KERNEL__
#include <linux/bitops.h>
#include <linux/bug.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/init.h>
#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/string.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>
#else
#include "model/host.h"
#endif

/*
 * A set of counters or of resources is a mask in an unsigned long. Arrays by counter
 * are only as long as the architecture needs, since each CPU has several.
 */
#define XPMU_MAX_COUNTERS	CONFIG_XPMU_MAX_COUNTERS
#define XPMU_MAX_RESOURCES	BITS_PER_LONG

/* The most options of one event, and the most claims of one option that have a non-zero value. */
#define XPMU_MAX_OPTIONS	8
#define XPMU_MAX_CLAIMS		16

/* One more than can ever fit, so that any set that is too large can be explained. */
#define XPMU_MAX_EVENTS		(XPMU_MAX_COUNTERS + 1)

/* The highest precise_ip */
#define XPMU_MOST_PRECISE	3

/* Remove the lowest bit from *@mask, which is not empty, and give its number. */
#define xpmu_pop_bit(mask)					\
	({							\
		typeof(mask) mask_ = (mask);			\
		unsigned int bit_ = __ffs(*mask_);		\
								\
		*mask_ &= *mask_ - 1;				\
		bit_;						\
	})

#ifdef __KERNEL__
#define XPMU_IS_HOST		false
#else
#define XPMU_IS_HOST		true
#endif

/* For what only libxpmu uses. In the kernel this is NULL, and the compiler leaves it out. */
#define XPMU_ON_HOST(pointer)	(XPMU_IS_HOST ? (pointer) : NULL)

#endif /* XPMU_BASE_H */
