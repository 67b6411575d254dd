/* SPDX-License-Identifier: GPL-2.0 */
/* What the running driver tells: its log of reasons, and its list of events of open events. */
#ifndef XPMU_WHY_DRIVER_H
#define XPMU_WHY_DRIVER_H

#include "core/model/reason.h"
#include "tools/lib/machine.h"
#include "tools/cmd/command.h"

#define LOG_FILE	"/proc/driver/xpmu"
#define EVENTS_FILE	"/proc/driver/xpmu_events"

/* docs/using.md explains the fields of both. */
struct log_entry {
	u64 sequence;
	u64 standing;
	u64 age;
	int pid;
	u32 type;
	u64 config;
	char verdict[16];
	int error;
	char event[XPMU_REASON_SIZE];
	char reason[XPMU_REASON_SIZE];
};

enum state { STATE_OFF, STATE_WAITING, STATE_COUNTING, STATE_STARVED, STATE_FAILED };
enum past { PAST_UNUSED, PAST_WAITED, PAST_RAN, PAST_COUNTED };

/*
 * @attr is neither pinned nor exclusive. The fields from @pid on are known only if @own.
 * The list of events has no @task: it is 0, unless filled in by whoever saw the event being opened.
 */
struct open_event {
	u64 id;
	u64 group;
	char pmu[64];
	int cpu;
	bool per_task;
	pid_t task;
	int counter;
	struct perf_event_attr attr;
	bool pinned;
	bool exclusive;
	bool own;

	int pid;
	enum state state;
	enum past past;
	bool stranded;
	char reason[XPMU_REASON_SIZE];
};

struct log {
	struct log_entry *item;
	size_t nr;
};

struct event_list {
	struct open_event *item;
	size_t nr;
};

static inline const struct open_event *end_of(const struct event_list *list)
{
	return list->nr ? list->item + list->nr : list->item;
}

/* These replace what was read before; free .item at the end. They fail with errno set. */
bool read_log(struct log *log);
bool read_event_list(struct event_list *list);

/* After one of those has failed on @file. */
__attribute__((__noreturn__)) void die_of_reading(const char *file);

/* The first PMU, if none has this name. */
const struct xpmu_pmu *pmu_named(const struct xpmu_machine *machine, const char *name);

/* The table of the PMU of this name; NULL if there is none, or this build lacks it. */
const struct xpmu_table *table_of_pmu(const struct xpmu_machine *machine, const char *pmu);

/* Append, for example, "cycles:p" or "r8:u (INST_RETIRED)". @table may be NULL. */
void say_name(struct xpmu_reason *text, const struct xpmu_table *table,
	      const struct perf_event_attr *attr);

#endif /* XPMU_WHY_DRIVER_H */
