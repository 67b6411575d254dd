/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc says of a process or a thread. */
#ifndef XPMU_TRACE_PROCESS_H
#define XPMU_TRACE_PROCESS_H

#include <sys/types.h>

#include "tools/cmd/command.h"

/* A copy of a traced thread's descriptor @fd, or -1. */
int borrow_file(pid_t thread, int fd);

/* A line of /proc/PID/status, after its key. */
bool read_status(pid_t thread, const char *key, char *value, size_t size);
long status_number(pid_t thread, const char *key, long otherwise);

pid_t process_of(pid_t thread);
bool has_ended(pid_t thread);

struct threads {
	pid_t *item;
	size_t nr;
};

/* Those that have not ended replace what was listed before; free .item at the end. */
void list_threads(pid_t process, struct threads *threads);

/* The CPU that a thread was last on, or -1. */
int last_cpu_of(pid_t thread);

#endif /* XPMU_TRACE_PROCESS_H */
