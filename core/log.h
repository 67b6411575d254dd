/* SPDX-License-Identifier: GPL-2.0 */
/* Where reasons go: the xpmu:xpmu_refusal tracepoint, and /proc/driver/xpmu. */
#ifndef XPMU_LOG_H
#define XPMU_LOG_H

#include "state.h"

struct seq_file;

/* Safe in any context but an NMI. @error is the negative errno of a refusal, or 0. */
void xpmu_log(const struct perf_event *event, const struct xpmu_owner *owner,
	      enum xpmu_verdict verdict, int error, const struct xpmu_reason *reason);

/* The caller has just opened @event, which may have been a retry. */
void xpmu_log_opened(const struct perf_event *event);

/* A member of the group that event number @leader leads has been closed. */
void xpmu_log_closed(u64 leader);

const char *xpmu_verdict_name(enum xpmu_verdict verdict);

struct xpmu_owner xpmu_current_owner(void);

/* Whoever opened one of the files in /proc. */
struct xpmu_reader {
	kuid_t uid;
	bool sees_all;
};

struct xpmu_reader xpmu_reader_of(struct seq_file *seq);

static inline bool xpmu_may_read(const struct xpmu_reader *reader, const struct xpmu_owner *owner)
{
	return reader->sees_all || uid_eq(reader->uid, owner->uid);
}

int xpmu_log_init(void);

#endif /* XPMU_LOG_H */
