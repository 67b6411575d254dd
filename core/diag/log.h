/* SPDX-License-Identifier: GPL-2.0 */
/* Where reasons go: the xpmu:xpmu_refusal tracepoint, and /proc/driver/xpmu. */
#ifndef XPMU_LOG_H
#define XPMU_LOG_H

#include <linux/jiffies.h>

#include "record.h"

struct seq_file;

/* In the process that made the call. @error is the negative errno of a refusal, or 0. */
void xpmu_log(const struct perf_event *event, enum xpmu_verdict verdict, int error,
	      const struct xpmu_reason *reason);

/* If @record has a failure that has not been explained, find the reason, and log it. */
void xpmu_explain(struct xpmu_record *record);

/* A call that comes later than this is not taken for a retry. */
#define XPMU_RETRY_JIFFIES	(10 * HZ)

extern unsigned long xpmu_last_refusal;

/*
 * Whether any refusal is recent enough to be retried. If not, xpmu_log_opened() and
 * xpmu_log_closed() need not be called.
 */
static inline bool xpmu_may_be_retrying(void)
{
	return jiffies - READ_ONCE(xpmu_last_refusal) <= XPMU_RETRY_JIFFIES;
}

/* The caller has just opened @event, which may have been a retry. */
void xpmu_log_opened(const struct perf_event *event);

/* A member of the group that event number @leader leads has been closed. */
void xpmu_log_closed(u64 leader);

const char *xpmu_verdict_name(enum xpmu_verdict verdict);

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

/* Explain the failures of all events that @reader may see; for NULL, of all events. */
void xpmu_explain_for(const struct xpmu_reader *reader);

/* Print the entries that its reader may see. */
int xpmu_log_show(struct seq_file *seq, void *unused);

int xpmu_log_init(void);

#endif /* XPMU_LOG_H */
