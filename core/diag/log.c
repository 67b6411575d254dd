// SPDX-License-Identifier: GPL-2.0
/*
 * The log of reasons, and finding the reason for a failure to schedule. Anybody can cause a
 * refusal, so nothing here reaches the kernel log, and one user can fill only half of this log.
 */
#include <linux/capability.h>
#include <linux/cleanup.h>
#include <linux/cred.h>
#include <linux/jiffies.h>
#include <linux/security.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "core/diag/model/retry.h"
#include "log.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

#define LOG_ENTRIES	64
#define USER_ENTRIES	(LOG_ENTRIES / 2)

struct occasion {
	struct xpmu_owner owner;
	u64 time;
};

/*
 * One entry stands for @count occurrences of the same line. @retried of them were refusals that
 * the program followed with a retry. @open is true while the @last occurrence can still be
 * retried. If it is, the entry goes back to showing the occurrence @before.
 */
struct entry {
	struct list_head list;
	u64 sequence;
	u64 count;
	u64 retried;
	bool open;
	struct occasion last;
	struct occasion before;
	const struct pmu *pmu;
	enum xpmu_verdict verdict;
	struct xpmu_attempt attempt;
	struct xpmu_reason line;
};

static const char *const verdict_names[] = {
	[XPMU_NO_VERDICT] = "none",
	[XPMU_REFUSED]	= "refused",
	[XPMU_ABSENT]	= "absent",
	[XPMU_STARVED]	= "starved",
	[XPMU_STRANDED]	= "stranded",
};

static DEFINE_SPINLOCK(log_lock);
/* Oldest first. Unused entries have a count of 0, and are the oldest of all. */
static LIST_HEAD(log_entries);
static u64 log_sequence;
unsigned long xpmu_last_refusal = INITIAL_JIFFIES - XPMU_RETRY_JIFFIES - 1;

const char *xpmu_verdict_name(enum xpmu_verdict verdict)
{
	return verdict_names[verdict];
}

static bool repeats(const struct entry *old, const struct entry *new)
{
	return old->pmu == new->pmu && old->verdict == new->verdict &&
	       old->attempt.attr.type == new->attempt.attr.type &&
	       old->attempt.attr.config == new->attempt.attr.config &&
	       !strcmp(old->line.text, new->line.text);
}

/* The entry that @new repeats, or else an emptied one. */
static struct entry *entry_for(const struct entry *new)
{
	struct entry *entry, *users_oldest = NULL;
	unsigned int users_entries = 0;

	list_for_each_entry(entry, &log_entries, list) {
		if (!entry->count || !uid_eq(entry->last.owner.uid, new->last.owner.uid))
			continue;
		if (repeats(entry, new))
			return entry;
		if (!users_entries++)
			users_oldest = entry;
	}

	entry = users_entries < USER_ENTRIES ? list_first_entry(&log_entries, struct entry, list) :
					       users_oldest;
	entry->count = 0;
	entry->retried = 0;
	return entry;
}

static void note_retries(const struct xpmu_owner *owner, struct xpmu_attempt *next)
{
	u64 now = get_jiffies_64();
	struct entry *entry;

	list_for_each_entry(entry, &log_entries, list) {
		const struct occasion *last = &entry->last;

		if (!entry->open || !uid_eq(last->owner.uid, owner->uid) ||
		    last->owner.pid != owner->pid || now - last->time > XPMU_RETRY_JIFFIES ||
		    !xpmu_is_retry(&entry->attempt, next))
			continue;

		entry->open = false;
		if (++entry->retried < entry->count)
			entry->last = entry->before;
	}
}

static void store(struct entry *new)
{
	struct entry *entry;

	spin_lock(&log_lock);
	if (new->open) {
		note_retries(&new->last.owner, &new->attempt);
		WRITE_ONCE(xpmu_last_refusal, jiffies);
	}

	entry = entry_for(new);
	new->count = entry->count + 1;
	new->retried = entry->retried;
	new->before = entry->last;
	new->sequence = ++log_sequence;

	list_del(&entry->list);
	*entry = *new;
	list_add_tail(&entry->list, &log_entries);
	spin_unlock(&log_lock);
}

static void describe(struct xpmu_attempt *attempt, const struct perf_event *event, int error)
{
	attempt->attr = event->attr;
	attempt->group = event->group_leader == event ? 0 : event->group_leader->id;
	attempt->error = error;
	attempt->from_the_top = false;
}

/* @new has all but its line. */
static void emit(struct entry *new, const struct xpmu *xpmu, const struct xpmu_reason *reason)
{
	new->pmu = &xpmu->pmu;
	xpmu_say_event(&new->line, xpmu->caps.table, &new->attempt.attr);
	xpmu_say(&new->line, ": %s", reason->text);

	trace_xpmu_refusal(new->pmu->name, new->last.owner.pid, verdict_names[new->verdict],
			   -new->attempt.error, new->line.text);
	store(new);
}

void xpmu_log(const struct perf_event *event, enum xpmu_verdict verdict, int error,
	      const struct xpmu_reason *reason)
{
	struct entry new = {
		.open = verdict == XPMU_REFUSED,
		.last = { xpmu_current_owner(), get_jiffies_64() },
		.verdict = verdict,
	};

	describe(&new.attempt, event, error);
	emit(&new, to_xpmu(event->pmu), reason);
}

static noinline_for_stack void log_failure(const struct xpmu_record *record, u64 time)
{
	struct entry new = {
		.last = { record->owner, time },
		.verdict = record->verdict,
		.attempt.attr = record->attr,
	};

	emit(&new, record->xpmu, &record->reason);
}

/* An inherited event has the options of the one that was opened, so that one stands for it. */
static noinline_for_stack void find_reason(struct xpmu_reason *reason,
					   const struct xpmu_table *table,
					   const struct xpmu_failure *failure)
{
	struct xpmu_solver *solver __free(kfree) = kmalloc(sizeof(*solver), GFP_KERNEL);
	struct xpmu_problem problem;

	xpmu_reason_clear(reason);
	if (!solver) {
		xpmu_say(reason, "no reason was found, as " XPMU_NO_MEMORY);
		return;
	}

	xpmu_problem_init(&problem, table->resources.item, &failure->fixed);
	for (unsigned int i = 0; i < failure->nr_events; i++)
		problem.event[problem.nr_events++] = &failure->event[i]->xevent->constraint;
	xpmu_say_conflict(reason, table, &problem, xpmu_find_conflict(solver, &problem));
}

void xpmu_explain(struct xpmu_record *record)
{
	struct xpmu_failure failure;

	guard(mutex)(&record->mutex);
	/* A failure that is being noted right now is left for the next reader. */
	if (likely(!data_race(record->failure.verdict)))
		return;

	scoped_guard(raw_spinlock_irq, &record->failure_lock) {
		failure = record->failure;
		record->failure.verdict = XPMU_NO_VERDICT;
	}

	record->verdict = failure.verdict;
	find_reason(&record->reason, record->xpmu->caps.table, &failure);
	log_failure(record, failure.time);
	xpmu_failure_drop(&failure);
}

void xpmu_explain_for(const struct xpmu_reader *reader)
{
	struct xpmu_record *record;
	struct klist_iter iter;

	xpmu_records_begin(&iter);
	while ((record = xpmu_records_next(&iter)))
		if (!reader || xpmu_may_read(reader, &record->owner))
			xpmu_explain(record);
	klist_iter_exit(&iter);
}

void xpmu_log_opened(const struct perf_event *event)
{
	struct xpmu_attempt attempt;

	describe(&attempt, event, 0);
	spin_lock(&log_lock);
	note_retries(&to_xpmu_event(event)->diag.record->owner, &attempt);
	spin_unlock(&log_lock);
}

void xpmu_log_closed(u64 leader)
{
	struct entry *entry;

	spin_lock(&log_lock);
	list_for_each_entry(entry, &log_entries, list)
		if (entry->attempt.group == leader)
			entry->attempt.group = 0;
	spin_unlock(&log_lock);
}

/* Copy out the oldest entry after @sequence, so that it is printed unlocked. */
static bool copy_next(u64 sequence, struct entry *copy)
{
	struct entry *entry;
	bool found = false;

	spin_lock(&log_lock);
	list_for_each_entry(entry, &log_entries, list) {
		found = entry->sequence > sequence;
		if (found) {
			*copy = *entry;
			break;
		}
	}
	spin_unlock(&log_lock);
	return found;
}

struct xpmu_reader xpmu_reader_of(struct seq_file *seq)
{
	const struct cred *cred = seq->file->f_cred;

	return (struct xpmu_reader){
		.uid = cred->euid,
		.sees_all = !security_capable(cred, &init_user_ns, CAP_SYS_ADMIN, CAP_OPT_NOAUDIT),
	};
}

static void show_entry(struct seq_file *seq, const struct entry *entry)
{
	const struct perf_event_attr *attr = &entry->attempt.attr;
	const struct xpmu_owner *owner = &entry->last.owner;

	seq_printf(seq, "seq=%llu count=%llu retried=%llu age=%llu uid=%u pid=%d ", entry->sequence,
		   entry->count, entry->retried, div_u64(get_jiffies_64() - entry->last.time, HZ),
		   from_kuid_munged(seq_user_ns(seq), owner->uid), owner->pid);
	seq_printf(seq, "pmu=%s type=%u config=0x%llx verdict=%s errno=%d reason=%s\n",
		   entry->pmu->name, attr->type, attr->config, verdict_names[entry->verdict],
		   -entry->attempt.error, entry->line.text);
}

int xpmu_log_show(struct seq_file *seq, void *unused)
{
	struct xpmu_reader reader = xpmu_reader_of(seq);
	struct entry entry = {};

	xpmu_explain_for(&reader);

	/* Bounded, since writers may keep ahead of us. */
	for (int i = 0; i < 2 * LOG_ENTRIES && copy_next(entry.sequence, &entry); i++)
		if (xpmu_may_read(&reader, &entry.last.owner))
			show_entry(seq, &entry);
	return 0;
}

int xpmu_log_init(void)
{
	struct entry *entries;

	if (!list_empty(&log_entries))
		return 0;

	entries = kcalloc(LOG_ENTRIES, sizeof(*entries), GFP_KERNEL);
	if (!entries)
		return -ENOMEM;

	spin_lock(&log_lock);
	for (int i = 0; i < LOG_ENTRIES; i++)
		list_add_tail(&entries[i].list, &log_entries);
	spin_unlock(&log_lock);
	return 0;
}
