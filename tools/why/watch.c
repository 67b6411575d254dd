// SPDX-License-Identifier: GPL-2.0
/*
 * Tracing shows every perf_event_open(), those that never reach the driver too.
 * The driver's list of events says how an event is doing, and is looked at just before
 * anything that could close an event or wipe its count.
 */
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tracer.h"
#include "watch.h"

/* perf disables or closes hundreds of events in a row. For so long, one look does for all. */
#define BATCH_MS	100

/**
 * struct instance - an event that is open
 * @id: the kernel's
 * @group: its leader's id
 * @task: whom it follows, or -1
 * @cpu: where, or -1
 * @finding: the index of what it is an instance of
 * @used: it has been read, mapped or controlled
 * @closing: a close() of it has been seen
 * @was_reset: its count has been wiped
 * @read_zero: and that is what the last read of it got
 * @diagnosis: so far
 */
struct instance {
	u64 id;
	u64 group;
	pid_t task;
	int cpu;
	size_t finding;
	bool used;
	bool closing;
	bool was_reset;
	bool read_zero;
	struct diagnosis diagnosis;
};

struct watch {
	struct tracer tracer;
	const struct xpmu_machine *machine;
	struct outcome *outcome;
	struct {
		struct instance *item;
		size_t nr;
	} open;
	bool some_may_be_gone;
	u32 batch;
	u64 look_holds_until;
	struct event_list list;
	struct log log;
};

/* The id of the perf event behind a thread's descriptor, or 0. */
static u64 event_id(pid_t thread, u64 fd)
{
	char path[64], target[32] = "";
	u64 id = 0;
	int copy;

	snprintf(path, sizeof(path), "/proc/%d/fd/%d", thread, (int)fd);
	if (readlink(path, target, sizeof(target) - 1) < 0 ||
	    strcmp(target, "anon_inode:[perf_event]") != 0)
		return 0;

	copy = borrow_file(thread, (int)fd);
	if (copy >= 0) {
		ioctl(copy, PERF_EVENT_IOC_ID, &id);
		close(copy);
	}
	return id;
}

/* An event that is closed without ever being used was opened to see whether it would open. */
static void retire(struct watch *watch, struct instance *instance)
{
	struct outcome *outcome = watch->outcome;
	struct finding *finding = &outcome->findings.item[instance->finding];

	for (size_t i = 0; i < outcome->findings.nr; i++)
		if (outcome->findings.item[i].attempt.group == instance->group)
			outcome->findings.item[i].attempt.group = 0;

	if (instance->closing && !instance->used)
		return;

	if (instance->diagnosis.kind == EVENT_COUNTED && instance->read_zero) {
		instance->diagnosis.kind = EVENT_RESET;
		xpmu_say(&instance->diagnosis.text, "counted, but was reset before it was read");
	}
	/* A task's events on other CPUs make up for this one; a CPU's count is simply missing. */
	if (instance->diagnosis.kind == EVENT_STARVED && instance->task < 0)
		instance->diagnosis.kind = EVENT_STARVED_ON_A_CPU;

	finding->dismissed = false;
	if (instance->diagnosis.kind > finding->diagnosis.kind)
		finding->diagnosis = instance->diagnosis;
}

static const struct open_event *find_event(const struct event_list *list, u64 id)
{
	for (const struct open_event *event = list->item; event < end_of(list); event++)
		if (event->id == id)
			return event;
	return NULL;
}

static struct instance *find_instance(struct watch *watch, u64 id)
{
	for (size_t i = 0; id && i < watch->open.nr; i++)
		if (watch->open.item[i].id == id)
			return &watch->open.item[i];
	return NULL;
}

static void look(struct watch *watch)
{
	size_t kept = 0;

	if (!read_event_list(&watch->list))
		die_of_reading(EVENTS_FILE);

	for (size_t i = 0; i < watch->list.nr; i++) {
		const struct instance *instance = find_instance(watch, watch->list.item[i].id);

		if (instance)
			watch->list.item[i].task = instance->task;
	}

	for (size_t i = 0; i < watch->open.nr; i++) {
		struct instance *instance = &watch->open.item[i];
		const struct finding *finding = &watch->outcome->findings.item[instance->finding];
		const struct open_event *event = find_event(&watch->list, instance->id);

		if (!event) {
			retire(watch, instance);
			continue;
		}
		update_diagnosis(&instance->diagnosis, watch->machine, &watch->list, event,
				 &finding->attempt.attr);
		watch->open.item[kept++] = *instance;
	}
	watch->open.nr = kept;
	watch->some_may_be_gone = false;
	watch->look_holds_until = now_in_ms() + BATCH_MS;
}

/* A batch is of one @kind of call: disabling an event can stop another that is then closed. */
static void look_once_a_batch(struct watch *watch, u32 kind)
{
	if (kind != watch->batch || now_in_ms() >= watch->look_holds_until)
		look(watch);
	watch->batch = kind;
}

/* A group is read and controlled through its leader. */
static u64 note_use(struct watch *watch, pid_t thread, u64 fd)
{
	u64 id = event_id(thread, fd);

	for (size_t i = 0; i < watch->open.nr; i++)
		if (watch->open.item[i].id == id || watch->open.item[i].group == id)
			watch->open.item[i].used = true;
	return id;
}

static void before_read(struct watch *watch, const struct system_call *call)
{
	u64 id = note_use(watch, call->thread, call->argument[0]);
	struct instance *instance = find_instance(watch, id);
	const struct open_event *event;

	if (!instance || !instance->was_reset)
		return;

	look(watch);
	instance = find_instance(watch, id);
	event = find_event(&watch->list, id);
	if (instance && event)
		instance->read_zero = event->past != PAST_COUNTED;
}

static void before_ioctl(struct watch *watch, const struct system_call *call)
{
	u64 id = note_use(watch, call->thread, call->argument[0]);
	struct instance *instance = find_instance(watch, id);
	u32 request = call->argument[1];

	if (instance && request == PERF_EVENT_IOC_RESET)
		instance->was_reset = true;

	if (id && (request == PERF_EVENT_IOC_DISABLE || request == PERF_EVENT_IOC_RESET))
		look_once_a_batch(watch, request);
	else if (id)
		watch->look_holds_until = 0;
}

static void before_close(struct watch *watch, pid_t thread, u64 fd)
{
	u64 id = event_id(thread, fd);
	struct instance *instance;

	if (!id)
		return;

	look_once_a_batch(watch, SYS_close);
	instance = find_instance(watch, id);
	if (instance)
		instance->closing = true;
	watch->some_may_be_gone = true;
}

static void before_losing_files(struct tracer *tracer)
{
	struct watch *watch = (struct watch *)tracer;

	if (watch->open.nr) {
		look(watch);
		watch->some_may_be_gone = true;
		watch->look_holds_until = 0;
	}
}

/* Read the log, and return its highest sequence number. */
static u64 latest_in_log(struct watch *watch)
{
	if (!read_log(&watch->log))
		die_of_reading(LOG_FILE);
	return watch->log.nr ? watch->log.item[watch->log.nr - 1].sequence : 0;
}

static void entering(struct tracer *tracer, struct system_call *call)
{
	struct watch *watch = (struct watch *)tracer;

	if (call->number == SYS_perf_event_open)
		call->mark = latest_in_log(watch);
	if (!watch->open.nr)
		return;

	switch (call->number) {
	case SYS_perf_event_open:
		if (watch->some_may_be_gone)
			look(watch);
		break;
	case SYS_read:
	case SYS_readv:
		before_read(watch, call);
		break;
	case SYS_MAP:
		note_use(watch, call->thread, call->argument[4]);
		break;
	case SYS_ioctl:
		before_ioctl(watch, call);
		break;
	case SYS_close:
		before_close(watch, call->thread, call->argument[0]);
		break;
#ifdef SYS_dup2
	case SYS_dup2:
#endif
	case SYS_dup3:
		before_close(watch, call->thread, call->argument[1]);
		break;
	case SYS_prctl:
		watch->look_holds_until = 0;
		break;
	case SYS_close_range:
	case SYS_execve:
	case SYS_execveat:
		before_losing_files(tracer);
		break;
	}
}

static bool read_attr(const struct system_call *call, struct perf_event_attr *attr)
{
	size_t size;

	if (!read_memory(call->thread, call->argument[0], attr, PERF_ATTR_SIZE_VER0))
		return false;

	size = attr->size < sizeof(*attr) ? attr->size : sizeof(*attr);
	return read_memory(call->thread, call->argument[0], attr, size - size % sizeof(long));
}

/* Returns whether one of those dismissed was for want of rights. */
static bool dismiss_retried(struct watch *watch, struct finding *next)
{
	bool was_denied = false;

	for (size_t i = 0; i < watch->outcome->findings.nr; i++) {
		struct finding *earlier = &watch->outcome->findings.item[i];
		const struct xpmu_attempt *refused = &earlier->attempt;

		if (!refused->error || earlier->dismissed || earlier->process != next->process ||
		    !xpmu_is_retry(refused, &next->attempt))
			continue;

		earlier->dismissed = true;
		was_denied |= earlier->was_denied ||
			      (refused->error == -EACCES && !refused->attr.exclude_kernel &&
			       next->attempt.attr.exclude_kernel);
	}
	return was_denied;
}

/* The driver's reason, if it has logged one during the call. */
static const char *logged_reason(struct watch *watch, const struct finding *refused,
				 const struct system_call *call)
{
	const struct xpmu_attempt *attempt = &refused->attempt;

	latest_in_log(watch);
	for (size_t i = watch->log.nr; i--;) {
		const struct log_entry *entry = &watch->log.item[i];

		if (entry->sequence > call->mark && entry->error == -attempt->error &&
		    entry->type == attempt->attr.type && entry->config == attempt->attr.config)
			return entry->reason;
	}
	return NULL;
}

static bool same_request(const struct finding *a, const struct finding *b)
{
	return a->process == b->process && a->attempt.error == b->attempt.error &&
	       !memcmp(&a->attempt.attr, &b->attempt.attr, sizeof(a->attempt.attr));
}

/* The index of the finding that @new is another instance of, or else of @new. */
static size_t file_finding(struct outcome *outcome, const struct finding *new)
{
	size_t i = 0;

	while (i < outcome->findings.nr && !(same_request(&outcome->findings.item[i], new) &&
					     outcome->findings.item[i].twin == new->twin))
		i++;
	if (i == outcome->findings.nr)
		*APPEND(&outcome->findings) = *new;
	return i;
}

static pid_t task_of(const struct system_call *open)
{
	if (open->argument[4] & PERF_FLAG_PID_CGROUP)
		return -1;
	return (pid_t)open->argument[1] ?: open->thread;
}

static void note_refusal(struct watch *watch, struct finding *new, const struct xpmu_pmu *pmu,
			 const struct system_call *call)
{
	struct outcome *outcome = watch->outcome;
	size_t nr = outcome->findings.nr;

	say_refusal(&new->diagnosis.text, pmu, &new->attempt, task_of(call), (int)call->argument[2],
		    logged_reason(watch, new, call));
	if (new->was_denied && strstr(new->diagnosis.text.text, "exclude_"))
		xpmu_say(&new->diagnosis.text,
			 " (perf added :u for kernel.perf_event_paranoid's sake)");

	/* A run of retries takes up one place. */
	if (nr && outcome->findings.item[nr - 1].attempt.error &&
	    outcome->findings.item[nr - 1].dismissed)
		outcome->findings.nr--;
	*APPEND(&outcome->findings) = *new;
}

static void note_opened(struct watch *watch, struct finding *new, const struct system_call *call,
			long fd)
{
	struct instance instance = {
		.id = event_id(call->thread, fd),
		.task = task_of(call),
		.cpu = (int)call->argument[2],
	};

	for (size_t i = 0; i < watch->open.nr; i++) {
		const struct instance *other = &watch->open.item[i];

		new->twin += other->task == instance.task && other->cpu == instance.cpu &&
			     same_request(&watch->outcome->findings.item[other->finding], new);
	}

	new->dismissed = true;
	xpmu_say(&new->diagnosis.text, "unknown: it was gone before it could be looked at");
	instance.group = new->attempt.group ?: instance.id;
	instance.finding = file_finding(watch->outcome, new);
	*APPEND(&watch->open) = instance;
}

static void returned(struct tracer *tracer, const struct system_call *call)
{
	struct watch *watch = (struct watch *)tracer;
	long result = call->result;
	const struct xpmu_pmu *pmu;
	struct finding new = {};

	if (call->number != SYS_perf_event_open)
		return;

	watch->look_holds_until = 0;
	if (!read_attr(call, &new.attempt.attr)) {
		watch->outcome->missed_calls |= result != -EFAULT;
		return;
	}

	pmu = pmu_for(watch->machine, &new.attempt.attr, (int)call->argument[2]);
	if (!pmu)
		return;

	new.process = process_of(call->thread);
	new.pmu = pmu;
	new.attempt.group = event_id(call->thread, call->argument[3]);
	new.is_member = new.attempt.group;
	new.attempt.error = result < 0 ? (int)result : 0;
	new.was_denied = dismiss_retried(watch, &new);
	say_name(&new.name, xpmu_table_by_name(pmu->table_name), &new.attempt.attr);

	if (result < 0)
		note_refusal(watch, &new, pmu, call);
	else
		note_opened(watch, &new, call, result);
}

void watch_command(const struct xpmu_machine *machine, char **argv, struct outcome *outcome)
{
	struct watch watch = {
		.tracer.entering = entering,
		.tracer.returned = returned,
		.tracer.exiting = before_losing_files,
		.machine = machine,
		.outcome = outcome,
	};

	outcome->wait_status = trace_command(&watch.tracer, argv);
	outcome->saw_foreign_code = watch.tracer.saw_foreign_code;

	look(&watch);
	for (size_t i = 0; i < watch.open.nr; i++)
		retire(&watch, &watch.open.item[i]);

	free(watch.open.item);
	free(watch.list.item);
	free(watch.log.item);
}
