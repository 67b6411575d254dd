// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/lib/machine.h"
#include "process.h"

/* From Linux 6.9 on; the C library's headers may be older. */
#define PIDFD_FOR_THREAD	O_EXCL

/* In /proc/PID/stat, counting from the field after the command's name. */
#define PROCESSOR_FIELD		37

int borrow_file(pid_t thread, int fd)
{
	int pidfd = (int)syscall(SYS_pidfd_open, thread, PIDFD_FOR_THREAD), copy;

	if (pidfd < 0 && errno == EINVAL)
		pidfd = (int)syscall(SYS_pidfd_open, process_of(thread), 0);
	if (pidfd < 0)
		return -1;

	copy = (int)syscall(SYS_pidfd_getfd, pidfd, fd, 0);
	close(pidfd);
	return copy;
}

bool read_status(pid_t thread, const char *key, char *value, size_t size)
{
	size_t length = strlen(key);
	bool found = false;
	char line[256];
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%d/status", thread);
	status = fopen(line, "re");
	if (!status)
		return false;

	while (!found && fgets(line, sizeof(line), status))
		found = !strncmp(line, key, length) && line[length] == ':';
	fclose(status);
	if (found)
		snprintf(value, size, "%.*s", (int)strcspn(line + length + 2, "\n"),
			 line + length + 2);
	return found;
}

long status_number(pid_t thread, const char *key, long otherwise)
{
	char value[32];

	return read_status(thread, key, value, sizeof(value)) ? strtol(value, NULL, 10) : otherwise;
}

pid_t process_of(pid_t thread)
{
	return (pid_t)status_number(thread, "Tgid", thread);
}

bool has_ended(pid_t thread)
{
	char state[32];

	return !read_status(thread, "State", state, sizeof(state)) || strchr("ZX", *state);
}

void list_threads(pid_t process, struct threads *threads)
{
	const struct dirent *entry;
	char path[32];
	DIR *folder;

	threads->nr = 0;
	snprintf(path, sizeof(path), "/proc/%d/task", process);
	folder = opendir(path);
	if (!folder)
		return;

	while ((entry = readdir(folder))) {
		pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);

		if (thread && !has_ended(thread))
			*APPEND(threads) = thread;
	}
	closedir(folder);
}

int last_cpu_of(pid_t thread)
{
	char path[32], line[1024];
	const char *field;

	snprintf(path, sizeof(path), "/proc/%d/stat", thread);
	xpmu_read_line(path, line, sizeof(line));
	field = strrchr(line, ')');
	for (int i = 0; field && i < PROCESSOR_FIELD; i++)
		field = strchr(field + 1, ' ');
	return field ? (int)strtol(field, NULL, 10) : -1;
}
