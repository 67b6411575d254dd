// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "tools/trace/stop.h"
#include "tools/lib/machine.h"
#include "descriptors.h"
#include "interval.h"
#include "sampler.h"

#define WAKE_AT_BYTES	(64 * 1024)
#define TICK_NS		10000000
#define MOST_ATTEMPTS	8

/* @source is NULL for the event that reports mappings and processes. */
struct event {
	u64 id;
	int fd;
	int cpu;
	const struct source *source;
	u64 samples;
};

struct sampler {
	struct report *report;
	const struct recipe *recipe;
	struct interval interval;
	struct rings rings;
	struct {
		struct event *item;
		size_t nr;
	} events;
	size_t nr_hung_up;
	unsigned int refused;
};

static const struct perf_event_attr sideband = {
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_DUMMY,
	.exclude_kernel = 1,
	.mmap = 1,
	.mmap2 = 1,
	.mmap_data = 1,
	.comm = 1,
	.comm_exec = 1,
	.task = 1,
};

int type_of_pmu(const char *name)
{
	char path[128], line[16];

	snprintf(path, sizeof(path), PMU_FOLDER "%s/type", name);
	return xpmu_read_line(path, line, sizeof(line)) ? (int)strtol(line, NULL, 10) : -1;
}

static int open_event(struct perf_event_attr *attr, pid_t thread, int cpu)
{
	attr->size = sizeof(*attr);
	attr->disabled = 1;
	return (int)syscall(SYS_perf_event_open, attr, thread, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static int open_and_close(struct perf_event_attr attr, pid_t thread)
{
	int fd = open_event(&attr, thread, -1);

	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

int try_event(const struct perf_event_attr *attr)
{
	return open_and_close(*attr, 0);
}

void say_why_refused(struct xpmu_reason *text, int error)
{
	char level[16];

	xpmu_say(text, "its event was refused: %s", strerror(error));
	if ((error == EACCES || error == EPERM) &&
	    xpmu_read_line("/proc/sys/kernel/perf_event_paranoid", level, sizeof(level)))
		xpmu_say(text,
			 "; kernel.perf_event_paranoid is %s, and it needs 2 or less, or root",
			 level);
	else if (!is_out_of_descriptors(error))
		xpmu_say(text, "; `xpmu why` may say more");
}

/* Returns the descriptor, or -1 with errno set. */
static int add_event(struct sampler *sampler, const struct source *source, pid_t thread, int cpu)
{
	const struct request *request = &sampler->report->request;
	struct perf_event_attr attr = source ? source->attr : sideband;
	struct event event = { .cpu = cpu, .source = source };

	attr.sample_type |= SAMPLE_FIELDS;
	attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_LOST;
	attr.sample_id_all = 1;
	attr.inherit = 1;
	attr.enable_on_exec = request->command && (!source || !request->delay_ms);
	attr.watermark = 1;
	attr.wakeup_watermark = WAKE_AT_BYTES;

	event.fd = open_event(&attr, thread, cpu);
	/* Before Linux 6.0, only a later record tells of a loss. */
	if (event.fd < 0 && errno == EINVAL) {
		attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
		event.fd = open_event(&attr, thread, cpu);
	}
	event.fd = keep_descriptor(event.fd);
	if (event.fd >= 0) {
		ioctl(event.fd, PERF_EVENT_IOC_ID, &event.id);
		*APPEND(&sampler->events) = event;
	}
	return event.fd;
}

static void die_of_opening(const struct sampler *sampler, int error)
{
	pid_t pid = sampler->interval.pid;

	if (error == EMFILE)
		die_of_descriptors(sampler->recipe->nr_sources + 1, "for each thread and CPU");
	if (error == EACCES && status_number(pid, "Uid", -1) != (long)geteuid())
		die("cannot watch process %d: it is another user's", pid);
	die("cannot watch process %d: %s", pid, strerror(error));
}

/* A thread may have ended, and a CPU may be offline or of another kind. */
static bool is_absence(int error)
{
	return error == ESRCH || error == ENODEV || error == ENOENT;
}

static void open_on_cpu(struct sampler *sampler, const struct threads *threads, int cpu)
{
	const struct recipe *recipe = sampler->recipe;
	bool has_ring = false;

	for_each(thread, threads) {
		int fd = add_event(sampler, NULL, *thread, cpu);

		if (fd < 0 && !is_absence(errno))
			die_of_opening(sampler, errno);
		if (fd < 0)
			continue;
		if (!has_ring)
			*APPEND(&sampler->rings) = (struct ring){ fd, cpu };
		has_ring = true;

		for (unsigned int i = 0; i < recipe->nr_sources; i++) {
			if (add_event(sampler, &recipe->source[i], *thread, cpu) >= 0 ||
			    errno == ESRCH)
				continue;
			if (is_out_of_descriptors(errno) ||
			    (!recipe->source[i].optional && !is_absence(errno)))
				die_of_opening(sampler, errno);
			sampler->refused |= BIT(i);
		}
	}
}

static void close_events(struct sampler *sampler)
{
	unmap_rings(&sampler->rings);
	for_each(event, &sampler->events)
		close(event->fd);
	sampler->events.nr = 0;
	sampler->rings.nr = 0;
}

static int by_id(const void *a, const void *b)
{
	return order(*(const pid_t *)a, *(const pid_t *)b);
}

static unsigned int count_new_threads(pid_t process, struct threads *known)
{
	struct threads now = {};
	unsigned int count = 0;

	list_threads(process, &now);
	SORT(known, by_id);
	for_each(thread, &now)
		count += !known->nr ||
			 !bsearch(thread, known->item, known->nr, sizeof(*thread), by_id);
	free(now.item);
	return count;
}

static void share_rings(struct sampler *sampler)
{
	if (!map_rings(&sampler->rings))
		die("cannot map a buffer: %s; see kernel.perf_event_mlock_kb", strerror(errno));

	for_each(event, &sampler->events)
		for_each(ring, &sampler->rings)
			if (ring->cpu == event->cpu && ring->fd != event->fd &&
			    ioctl(event->fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd))
				die("cannot share a buffer: %s", strerror(errno));
}

/* A thread that starts meanwhile may or may not inherit the events, so then we start again. */
static void open_events(struct sampler *sampler)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	pid_t pid = sampler->interval.pid;
	struct threads threads = {};
	unsigned int nr_new = 1;

	for (int attempt = 0; nr_new && attempt < MOST_ATTEMPTS; attempt++) {
		close_events(sampler);
		list_threads(pid, &threads);
		for (int cpu = 0; cpu < nr_cpus; cpu++)
			open_on_cpu(sampler, &threads, cpu);
		nr_new = count_new_threads(pid, &threads);
	}
	free(threads.item);
	if (!sampler->rings.nr)
		die_of_opening(sampler, ESRCH);

	sampler->report->missed[MISSED_THREADS] = nr_new;
	share_rings(sampler);
}

static void control(const struct sampler *sampler, bool sources, unsigned long request)
{
	for_each(event, &sampler->events)
		if (!!event->source == sources)
			ioctl(event->fd, request, 0);
}

/* The events are in the order of their ids, which the kernel counts up. */
static void take(void *context, const struct perf_event_header *record)
{
	const struct sample *sample = (const void *)record;
	struct sampler *sampler = context;
	size_t index;

	if (record->type != PERF_RECORD_SAMPLE) {
		take_record(sampler->report, record);
		return;
	}

	index = FIRST_ABOVE(&sampler->events, id, sample->head.id - 1);
	if (index < sampler->events.nr && sampler->events.item[index].source) {
		sampler->events.item[index].samples++;
		take_sample(sampler->report, sampler->events.item[index].source, sample);
	}
}

static pid_t any_thread_of(pid_t process)
{
	struct threads threads = {};
	pid_t thread;

	list_threads(process, &threads);
	thread = threads.nr ? *threads.item : 0;
	free(threads.item);
	return thread;
}

/* After the events are on, so that no entry gets back in unseen. A later process starts cold. */
static void flush_processes(struct sampler *sampler)
{
	struct report *report = sampler->report;

	read_rings(&sampler->rings, true, take, sampler);
	for_each(space, &report->spaces) {
		pid_t thread = any_thread_of((*space)->pid);
		int error = thread ? open_and_close(sampler->recipe->flush, thread) : 0;

		report->missed[MISSED_HIDDEN] += error && error != ESRCH;
	}
}

static void begin(struct sampler *sampler)
{
	const struct request *request = &sampler->report->request;

	if (request->pid || request->delay_ms) {
		control(sampler, true, PERF_EVENT_IOC_ENABLE);
		if (sampler->recipe->flush.type)
			flush_processes(sampler);
	}
	begin_interval(&sampler->interval);
}

/* An event hangs up for good when its thread, and all that have inherited it, have ended. */
static bool all_have_hung_up(struct sampler *sampler)
{
	for (; sampler->nr_hung_up < sampler->events.nr; sampler->nr_hung_up++) {
		struct pollfd polled = { sampler->events.item[sampler->nr_hung_up].fd };

		if (poll(&polled, 1, 0) <= 0 || !(polled.revents & POLLHUP))
			return false;
	}
	return true;
}

static void check_target(struct sampler *sampler)
{
	struct interval *interval = &sampler->interval;
	int status = 0;

	if (!interval->target_ended &&
	    (sampler->report->request.command ? waitpid(interval->pid, &status, WNOHANG) > 0 :
	     has_ended(interval->pid) && !any_thread_of(interval->pid)))
		note_end_of_target(interval, status);

	interval->all_ended = interval->target_ended && all_have_hung_up(sampler);
	explain_waiting(interval);
}

/* An event whose threads have all ended polls as hung up; the ticks go on. */
static void sample(struct sampler *sampler)
{
	struct pollfd *polled = allocated(calloc(sampler->rings.nr, sizeof(*polled)));

	for (size_t i = 0; i < sampler->rings.nr; i++)
		polled[i] = (struct pollfd){ sampler->rings.item[i].fd, POLLIN };

	while (!interval_is_over(&sampler->interval)) {
		if (!sampler->interval.began && interval_is_due(&sampler->interval))
			begin(sampler);

		poll(polled, sampler->rings.nr, -1);
		for (size_t i = 0; i < sampler->rings.nr; i++)
			if (polled[i].revents & POLLHUP)
				polled[i].fd = -1;
		check_target(sampler);
		if (!interval_is_over(&sampler->interval))
			read_rings(&sampler->rings, false, take, sampler);
	}
	free(polled);
}

/* A loss at the very end has no record. An event that has not run in a whole tick was starved. */
static void count_losses(struct sampler *sampler)
{
	u64 *missed = sampler->report->missed, running[MAX_SOURCES] = {}, ran = 0, lost = 0;
	u64 unsampled = 0;

	for_each(event, &sampler->events) {
		struct { u64 count, running, lost; } value = {};

		if (read(event->fd, &value, sizeof(value)) < 0)
			continue;
		lost += value.lost;
		if (event->source && event->source->attr.sample_period == 1)
			unsampled += value.count - lesser(value.count, event->samples + value.lost);
		if (event->source)
			running[event->source - sampler->recipe->source] += value.running;
		else if (!sampler->report->request.delay_ms)
			ran += value.running;
	}

	for (unsigned int i = 0; i < sampler->recipe->nr_sources; i++)
		ran = greater(ran, running[i]);
	for (unsigned int i = 0; i < sampler->recipe->nr_sources; i++)
		missed[MISSED_EVENT] += (sampler->refused & BIT(i)) ||
					(!running[i] && ran > TICK_NS);
	missed[MISSED_LOST] = greater(missed[MISSED_LOST], lost);
	missed[MISSED_UNSAMPLED] = greater(missed[MISSED_UNSAMPLED], unsampled);
}

void sample_target(struct report *report, const struct recipe *recipe)
{
	struct sampler sampler = { report, recipe };
	pid_t pid = report->request.pid;

	open_interval(&sampler.interval, report);
	if (!interval_is_over(&sampler.interval)) {
		open_events(&sampler);
		if (pid) {
			control(&sampler, false, PERF_EVENT_IOC_ENABLE);
			read_space(report, pid, any_thread_of(pid));
		} else {
			start_command();
		}

		sample(&sampler);
		control(&sampler, true, PERF_EVENT_IOC_DISABLE);
		control(&sampler, false, PERF_EVENT_IOC_DISABLE);
		end_interval(&sampler.interval);
		read_rings(&sampler.rings, true, take, &sampler);
		count_losses(&sampler);
	}

	close_events(&sampler);
	close_interval(&sampler.interval);
	free(sampler.events.item);
	free(sampler.rings.item);
	free(sampler.rings.queue.item);
}
