// SPDX-License-Identifier: GPL-2.0
/*
 * It shows no counts and no times: an event's owner may have had rights, when
 * opening it, that a reader with the same uid lacks.
 */
#include <linux/cleanup.h>
#include <linux/cred.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/smp.h>

#include "log.h"
#include "names.h"
#include "roster.h"

/* Of an event and those that inherit it, the one that comes last here is shown. */
enum state { OFF, WAITING, COUNTING, STARVED, FAILED };
enum past { UNUSED, WAITED, RAN, COUNTED };

static const char *const state_names[] = { "off", "waiting", "counting", "starved", "failed" };
static const char *const past_names[] = { "unused", "waited", "ran", "counted" };

/* It nests inside perf's context mutex, and outside an event's child_mutex. */
static DEFINE_MUTEX(roster_lock);
static LIST_HEAD(roster);
static DEFINE_RAW_SPINLOCK(blame_lock);

void xpmu_record_publish(struct xpmu_record *record)
{
	guard(mutex)(&roster_lock);
	list_add_tail(&record->list, &roster);
}

void xpmu_record_withdraw(struct xpmu_record *record)
{
	guard(mutex)(&roster_lock);
	list_del(&record->list);
}

void xpmu_record_blame(struct xpmu_record *record, enum xpmu_verdict verdict,
		       const struct xpmu_reason *reason)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&blame_lock, flags);
	record->verdict = verdict;
	record->reason = *reason;
	raw_spin_unlock_irqrestore(&blame_lock, flags);
}

struct sighting {
	struct perf_event *event;
	bool running;
};

static void collect_if_running(void *data)
{
	struct sighting *sighting = data;
	struct perf_event *event = sighting->event;

	sighting->running = event->state == PERF_EVENT_STATE_ACTIVE &&
			    event->oncpu == smp_processor_id();
	if (sighting->running)
		event->pmu->read(event);
}

/* perf marks an event active before it tries to add it, so only that CPU can tell. */
static bool is_running(struct perf_event *event)
{
	struct sighting sighting = { .event = event };
	int cpu = READ_ONCE(event->oncpu);

	if (cpu >= 0)
		smp_call_function_single(cpu, collect_if_running, &sighting, true);
	return sighting.running;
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
	return xpmu_still_starved(event) ? STARVED : WAITING;
}

static enum past past_of(struct perf_event *event, bool running)
{
	if (local64_read(&event->count) || atomic64_read(&event->child_count))
		return COUNTED;
	/* A torn time is still zero or not. */
	if (running || data_race(event->total_time_running) ||
	    atomic64_read(&event->child_total_time_running))
		return RAN;
	/* Likewise. */
	if (data_race(event->total_time_enabled) || atomic64_read(&event->child_total_time_enabled))
		return WAITED;
	return UNUSED;
}

static void take_in(struct perf_event *event, enum state *state, enum past *past)
{
	bool running = is_running(event);

	*state = max(*state, state_of(event, running));
	*past = max(*past, past_of(event, running));
}

static void show_progress(struct seq_file *seq, struct xpmu_record *record)
{
	struct perf_event *event = record->event, *child;
	struct xpmu_reason reason;
	enum xpmu_verdict verdict;
	enum state state = OFF;
	enum past past = UNUSED;

	scoped_guard(mutex, &event->child_mutex) {
		take_in(event, &state, &past);
		list_for_each_entry(child, &event->child_list, child_list)
			take_in(child, &state, &past);
	}
	scoped_guard(raw_spinlock_irqsave, &blame_lock) {
		verdict = record->verdict;
		reason = record->reason;
	}

	seq_printf(seq, " uid=%u pid=%d state=%s past=%s verdict=%s reason=%s",
		   from_kuid_munged(seq_user_ns(seq), record->owner.uid), record->owner.pid,
		   state_names[state], past_names[past], xpmu_verdict_name(verdict), reason.text);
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

/* Such an event is in everybody's way, and their reasons name it anyway. */
static bool holds_a_counter(const struct xpmu_record *record)
{
	return (record->pinned || record->exclusive) && READ_ONCE(record->event->hw.idx) >= 0 &&
	       !(record->event->attach_state & PERF_ATTACH_TASK);
}

static int roster_show(struct seq_file *seq, void *unused)
{
	struct xpmu_reader reader = xpmu_reader_of(seq);
	struct xpmu_record *record;

	guard(mutex)(&roster_lock);
	list_for_each_entry(record, &roster, list) {
		bool own = xpmu_may_read(&reader, &record->owner);

		if (!own && !holds_a_counter(record))
			continue;

		show_event(seq, record);
		if (own)
			show_progress(seq, record);
		seq_putc(seq, '\n');

		/* seq_file starts again with a larger buffer. */
		if (seq_has_overflowed(seq))
			break;
	}
	return 0;
}

int xpmu_roster_init(void)
{
	static struct proc_dir_entry *file;

	file = file ?: proc_create_single("driver/xpmu_events", 0444, NULL, roster_show);
	return file || !IS_ENABLED(CONFIG_PROC_FS) ? 0 : -ENOMEM;
}
