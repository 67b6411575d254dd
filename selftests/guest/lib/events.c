// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"
#include "system.h"

static int open_timed(const struct perf_event_attr *attr, int whose, int cpu, int group,
		      unsigned long flags)
{
	struct perf_event_attr timed = *attr;
	int fd;

	if (!timed.read_format)
		timed.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;

	fd = (int)syscall(SYS_perf_event_open, &timed, whose, cpu, group, flags);
	return fd < 0 ? -errno : fd;
}

int event_open_at(const struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
	return open_timed(attr, pid, cpu, group, 0);
}

int event_open_cgroup(const struct perf_event_attr *attr, int folder, int cpu, int group)
{
	return open_timed(attr, folder, cpu, group, PERF_FLAG_PID_CGROUP);
}

int event_open(const struct perf_event_attr *attr, int group)
{
	return event_open_at(attr, 0, -1, group);
}

int event_open_cpu(const struct perf_event_attr *attr, int cpu)
{
	return event_open_at(attr, -1, cpu, NO_GROUP);
}

void event_enable(int fd)
{
	MUST(!ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
}

void event_disable(int fd)
{
	MUST(!ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));
}

struct reading event_read(int fd)
{
	struct reading reading;

	MUST(read(fd, &reading, sizeof(reading)) == sizeof(reading));
	return reading;
}

uint64_t event_count(int fd)
{
	return event_read(fd).count;
}

int event_ran_throughout(int fd)
{
	struct reading reading = event_read(fd);

	return reading.count && reading.running == reading.enabled;
}

int event_fill_group(const struct perf_event_attr *attr, int leader, int *fds)
{
	int nr = 0;

	for (; nr < MAX_GROUP; nr++) {
		fds[nr] = event_open(attr, leader);
		if (fds[nr] < 0)
			break;
	}
	return nr;
}

int general_counters(void)
{
	int leader = event_open(INSTRUCTIONS(), NO_GROUP);
	int fds[MAX_GROUP], nr;

	MUST(leader >= 0);
	nr = event_fill_group(INSTRUCTIONS(), leader, fds);
	for (int i = 0; i < nr; i++)
		close(fds[i]);
	close(leader);
	return nr + 1;
}
