// SPDX-License-Identifier: GPL-2.0
/*
 * /proc/driver/xpmu has the log, and /proc/driver/xpmu_events the list of open events. The list
 * shows no counts and no times: an event's owner may have had rights, when opening it, that a
 * reader with the same uid lacks.
 */
#include <linux/cleanup.h>
#include <linux/cred.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/smp.h>

#include "log.h"

/* An event and those that inherit it get one line, with the highest value that any of them has. */
enum state { OFF, WAITING, COUNTING, STARVED, FAILED };
enum past { UNUSED, WAITED, RAN, COUNTED };

static const char *const state_names[] = { "off", "waiting", "counting", "starved", "failed" };
static const char *const past_names[] = { "unused", "waited", "ran", "counted" };

struct query {
	struct perf_event *event;
	bool running;
};

static void update_if_running(void *data)
{
	struct query *query = data;
	struct perf_event *event = query->event;

	query->running = event->state == PERF_EVENT_STATE_ACTIVE &&
			    event->oncpu == smp_processor_id();
	if (query->running)
		event->pmu->read(event);
}

/* perf marks an event active before it tries to add it, so only that CPU can tell. */
static bool is_running(struct perf_event *event)
{
	struct query query = { .event = event };
	int cpu = READ_ONCE(event->oncpu);

	if (cpu >= 0)
		smp_call_function_single(cpu, update_if_running, &query, true);
	return query.running;
}

/* Scheduling an event in does not clear its flag, since that would cost every context switch. */
static bool is_still_starved(const struct perf_event *event)
{
	const struct xpmu_event_diag *diag = &to_xpmu_event(event)->diag;

	/* The event may be running on another CPU. The answer is then at worst a moment old. */
	return data_race(diag->starved && diag->ran_before == event->total_time_running);
}

static enum state state_of(const struct perf_event *event, bool running)
{
	enum perf_event_state own = READ_ONCE(event->state), leaders;

	if (running)
		return COUNTING;

	/* Once out of its group, an event may still point at a leader that is gone. */
	scoped_guard(rcu)
		leaders = READ_ONCE(event->attach_state) & PERF_ATTACH_GROUP ?
			  READ_ONCE(READ_ONCE(event->group_leader)->state) : own;

	if (own == PERF_EVENT_STATE_ERROR || leaders == PERF_EVENT_STATE_ERROR)
		return FAILED;
	if (own <= PERF_EVENT_STATE_OFF || leaders <= PERF_EVENT_STATE_OFF)
		return OFF;
	return is_still_starved(event) ? STARVED : WAITING;
}

static enum past past_of(struct perf_event *event, bool running)
{
	if (local64_read(&event->count) || atomic64_read(&event->child_count))
		return COUNTED;
	/* Only whether these times are zero matters, so a torn read does no harm. */
	if (running || data_race(event->total_time_running) ||
	    atomic64_read(&event->child_total_time_running))
		return RAN;
	/* The same goes for these. */
	if (data_race(event->total_time_enabled) || atomic64_read(&event->child_total_time_enabled))
		return WAITED;
	return UNUSED;
}

static void sum_up(struct perf_event *event, enum state *state, enum past *past)
{
	bool running = is_running(event);

	*state = max(*state, state_of(event, running));
	*past = max(*past, past_of(event, running));
}

static void show_progress(struct seq_file *seq, struct xpmu_record *record)
{
	struct perf_event *event = record->event, *child;
	enum state state = OFF;
	enum past past = UNUSED;

	scoped_guard(mutex, &event->child_mutex) {
		sum_up(event, &state, &past);
		list_for_each_entry(child, &event->child_list, child_list) {
			sum_up(child, &state, &past);
			cond_resched();
		}
	}

	seq_printf(seq, " uid=%u pid=%d state=%s past=%s verdict=%s reason=%s",
		   from_kuid_munged(seq_user_ns(seq), record->owner.uid), record->owner.pid,
		   state_names[state], past_names[past], xpmu_verdict_name(record->verdict),
		   record->reason.text);
}

static void show_event(struct seq_file *seq, const struct xpmu_record *record)
{
	const struct perf_event *event = record->event;
	const struct perf_event_attr *attr = &event->attr;

	seq_printf(seq, "id=%llu group=%llu pmu=%s cpu=%d task=%d counter=%d", event->id,
		   record->group, event->pmu->name, event->cpu,
		   !!(event->attach_state & PERF_ATTACH_TASK), READ_ONCE(event->hw.idx));
	seq_printf(seq, " type=%u config=0x%llx config1=0x%llx config2=0x%llx exclude=0x%x",
		   attr->type, attr->config, attr->config1, attr->config2, xpmu_excluded(attr));
	seq_printf(seq, " sampling=%d precise=%d pinned=%d exclusive=%d", !!attr->sample_period,
		   attr->precise_ip, record->pinned, record->exclusive);
}

/*
 * Any user may see a pinned or exclusive per-CPU event that holds a counter. It blocks that user's
 * events, whose reasons name it anyway.
 */
static bool may_be_public(const struct xpmu_record *record)
{
	return record->pinned || record->exclusive;
}

static bool is_public(const struct perf_event *event)
{
	return READ_ONCE(event->hw.idx) >= 0 && !(event->attach_state & PERF_ATTACH_TASK);
}

/**
 * struct cursor - where an open file is in the list, so that each read goes on from there
 * @reader: who has opened it
 * @iter: keeps @record from being freed
 * @record: the one at @position; NULL at the end
 * @position: counted from 1, and 0 before the first read
 */
struct cursor {
	struct xpmu_reader reader;
	struct klist_iter iter;
	struct xpmu_record *record;
	loff_t position;
};

static void *events_next(struct seq_file *seq, void *record, loff_t *position)
{
	struct cursor *cursor = seq->private;

	cursor->position = ++*position + 1;
	cursor->record = xpmu_records_next(&cursor->iter);
	return cursor->record;
}

static void *events_start(struct seq_file *seq, loff_t *position)
{
	struct cursor *cursor = seq->private;
	loff_t at = -1;

	if (*position && cursor->position == *position + 1)
		return cursor->record;

	klist_iter_exit(&cursor->iter);
	xpmu_records_begin(&cursor->iter);
	cursor->reader = xpmu_reader_of(seq);
	while (events_next(seq, NULL, &at) && at < *position)
		;
	return cursor->record;
}

static void events_stop(struct seq_file *seq, void *record)
{
}

static int events_show(struct seq_file *seq, void *item)
{
	const struct cursor *cursor = seq->private;
	struct xpmu_record *record = item;
	bool own = xpmu_may_read(&cursor->reader, &record->owner);

	if (own)
		xpmu_explain(record);
	else if (!may_be_public(record))
		return SEQ_SKIP;

	guard(mutex)(&record->mutex);
	if (!record->event || (!own && !is_public(record->event)))
		return SEQ_SKIP;

	show_event(seq, record);
	if (own)
		show_progress(seq, record);
	seq_putc(seq, '\n');
	return 0;
}

static int events_open(struct inode *inode, struct file *file)
{
	static const struct seq_operations operations = {
		.start	= events_start,
		.next	= events_next,
		.stop	= events_stop,
		.show	= events_show,
	};

	return seq_open_private(file, &operations, sizeof(struct cursor));
}

static int events_release(struct inode *inode, struct file *file)
{
	const struct seq_file *seq = file->private_data;
	struct cursor *cursor = seq->private;

	klist_iter_exit(&cursor->iter);
	return seq_release_private(inode, file);
}

static const struct proc_ops events_ops = {
	.proc_open	= events_open,
	.proc_read_iter	= seq_read_iter,
	.proc_lseek	= seq_lseek,
	.proc_release	= events_release,
};

int xpmu_diag_init(void)
{
	static struct proc_dir_entry *log, *events;
	int err = xpmu_log_init();

	if (err)
		return err;

	/* A later PMU tries again if this has failed. */
	if (!log)
		log = proc_create_single("driver/xpmu", 0444, NULL, xpmu_log_show);
	if (!events)
		events = proc_create("driver/xpmu_events", 0444, NULL, &events_ops);
	return (log && events) || !IS_ENABLED(CONFIG_PROC_FS) ? 0 : -ENOMEM;
}
