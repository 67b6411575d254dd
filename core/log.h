/* SPDX-License-Identifier: GPL-2.0 */
/* Where reasons go: the xpmu:xpmu_refusal tracepoint, and /proc/driver/xpmu. */
#ifndef XPMU_LOG_H
#define XPMU_LOG_H

#include "state.h"

enum xpmu_verdict {
	XPMU_REFUSED,	/* a system call failed */
	XPMU_ABSENT,	/* it opened, but the CPU is known not to count it */
	XPMU_STARVED,	/* its group cannot get onto the counters */
	XPMU_STRANDED,	/* it was disabled when its provider left */
};

/* Safe in any context but an NMI. @error is the negative errno of a refusal, or 0. */
void xpmu_log(const struct perf_event *event, const struct xpmu_owner *owner,
	      enum xpmu_verdict verdict, int error, const struct xpmu_reason *reason);

int xpmu_log_init(void);

#endif /* XPMU_LOG_H */
