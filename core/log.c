// SPDX-License-Identifier: GPL-2.0
/*
 * Anybody can cause a refusal, so nothing here reaches the kernel log, and one
 * user can take only half of this one.
 */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "log.h"
#include "names.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

#define LOG_ENTRIES	64
#define USER_ENTRIES	(LOG_ENTRIES / 2)

struct entry {
	struct list_head list;
	u64 sequence;
	u64 count;
	struct xpmu_owner owner;
	const struct pmu *pmu;
	enum xpmu_verdict verdict;
	int error;
	u32 type;
	u64 config;
	struct xpmu_reason line;
};

static const char *const verdict_names[] = {
	[XPMU_REFUSED]	= "refused",
	[XPMU_ABSENT]	= "absent",
	[XPMU_STARVED]	= "starved",
	[XPMU_STRANDED]	= "stranded",
};

/* Raw, because groups are scheduled under the run queue's lock. */
static DEFINE_RAW_SPINLOCK(log_lock);
/* Oldest first. Unused entries have a count of 0, and are the oldest of all. */
static LIST_HEAD(log_entries);
static u64 log_sequence;

static bool repeats(const struct entry *old, const struct entry *new)
{
	return old->pmu == new->pmu && old->verdict == new->verdict && old->type == new->type &&
	       old->config == new->config && !strcmp(old->line.text, new->line.text);
}

/* The entry that @new repeats, or else an emptied one. */
static struct entry *entry_for(const struct entry *new)
{
	struct entry *entry, *users_oldest = NULL;
	unsigned int users_entries = 0;

	list_for_each_entry(entry, &log_entries, list) {
		if (!entry->count || !uid_eq(entry->owner.uid, new->owner.uid))
			continue;
		if (repeats(entry, new))
			return entry;
		if (!users_entries++)
			users_oldest = entry;
	}

	entry = users_entries < USER_ENTRIES ? list_first_entry(&log_entries, struct entry, list) :
					       users_oldest;
	entry->count = 0;
	return entry;
}

static void store(struct entry *new)
{
	struct entry *entry;
	unsigned long flags;

	raw_spin_lock_irqsave(&log_lock, flags);
	entry = entry_for(new);
	new->count = entry->count + 1;
	new->sequence = ++log_sequence;

	list_del(&entry->list);
	*entry = *new;
	list_add_tail(&entry->list, &log_entries);
	raw_spin_unlock_irqrestore(&log_lock, flags);
}

void xpmu_log(const struct perf_event *event, const struct xpmu_owner *owner,
	      enum xpmu_verdict verdict, int error, const struct xpmu_reason *reason)
{
	struct entry new = {
		.owner = *owner,
		.pmu = event->pmu,
		.verdict = verdict,
		.error = -error,
		.type = event->attr.type,
		.config = event->attr.config,
	};

	xpmu_say_event(&new.line, to_xpmu(event->pmu)->unit.table, &event->attr);
	xpmu_say(&new.line, ": %s", reason->text);

	trace_xpmu_refusal(new.pmu->name, owner->pid, verdict_names[verdict], new.error,
			   new.line.text);
	store(&new);
}

/* Copy out the oldest entry after @sequence, so that it is printed unlocked. */
static bool copy_next(u64 sequence, struct entry *copy)
{
	struct entry *entry;
	bool found = false;

	raw_spin_lock_irq(&log_lock);
	list_for_each_entry(entry, &log_entries, list) {
		found = entry->sequence > sequence;
		if (found) {
			*copy = *entry;
			break;
		}
	}
	raw_spin_unlock_irq(&log_lock);
	return found;
}

static bool may_read(struct seq_file *seq, const struct entry *entry)
{
	return uid_eq(entry->owner.uid, seq->file->f_cred->euid) ||
	       file_ns_capable(seq->file, &init_user_ns, CAP_SYS_ADMIN);
}

static int log_show(struct seq_file *seq, void *unused)
{
	struct entry entry = {};

	/* Bounded, since writers may keep ahead of us. */
	for (int i = 0; i < 2 * LOG_ENTRIES && copy_next(entry.sequence, &entry); i++) {
		if (!may_read(seq, &entry))
			continue;

		seq_printf(seq, "seq=%llu count=%llu uid=%u pid=%d pmu=%s type=%u config=0x%llx ",
			   entry.sequence, entry.count,
			   from_kuid_munged(seq_user_ns(seq), entry.owner.uid), entry.owner.pid,
			   entry.pmu->name, entry.type, entry.config);
		seq_printf(seq, "verdict=%s errno=%d reason=%s\n", verdict_names[entry.verdict],
			   entry.error, entry.line.text);
	}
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

	if (!proc_create_single("driver/xpmu", 0444, NULL, log_show) &&
	    IS_ENABLED(CONFIG_PROC_FS)) {
		kfree(entries);
		return -ENOMEM;
	}

	raw_spin_lock_irq(&log_lock);
	for (int i = 0; i < LOG_ENTRIES; i++)
		list_add_tail(&entries[i].list, &log_entries);
	raw_spin_unlock_irq(&log_lock);
	return 0;
}
