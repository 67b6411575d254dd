// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/machine.h"
#include "launch.h"
#include "trace.h"

#define OPTIONS		(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |	\
			 PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT)

/* From Linux 6.9 on; the C library's headers may be older. */
#define PIDFD_FOR_THREAD	O_EXCL

/* In /proc/PID/stat, counting from the field after the command's name. */
#define PROCESSOR_FIELD		37

struct session {
	struct tracer *tracer;
	u32 own_abi;
	struct {
		struct system_call *item;
		size_t nr;
	} in_progress;
};

bool seize(pid_t thread)
{
	return !ptrace(PTRACE_SEIZE, thread, 0UL, (unsigned long)OPTIONS);
}

unsigned long signal_to_deliver(int status)
{
	return status >> 16 || WSTOPSIG(status) == SYSTEM_CALL_STOP ? 0 : WSTOPSIG(status);
}

bool is_group_stop(int status)
{
	return status >> 16 == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
}

bool read_memory(pid_t thread, u64 address, void *to, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(long)) {
		long word;

		errno = 0;
		word = ptrace(PTRACE_PEEKDATA, thread, (unsigned long)(address + at), 0UL);
		if (errno)
			return false;
		memcpy((char *)to + at, &word, sizeof(word));
	}
	return true;
}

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

/* Take the call that @thread is in off the list. */
static bool finish_call(struct session *session, pid_t thread, struct system_call *call)
{
	for (size_t i = 0; i < session->in_progress.nr; i++) {
		if (session->in_progress.item[i].thread == thread) {
			*call = session->in_progress.item[i];
			session->in_progress.item[i] =
				session->in_progress.item[--session->in_progress.nr];
			return true;
		}
	}
	return false;
}

static void at_system_call(struct session *session, pid_t thread)
{
	struct tracer *tracer = session->tracer;
	struct __ptrace_syscall_info info = {};
	struct system_call call;
	bool was_in_call = finish_call(session, thread, &call);

	if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info) < 0)
		return;

	/* The first call is made by our own code, before the exec. */
	session->own_abi = session->own_abi ?: info.arch;
	if (info.arch != session->own_abi) {
		tracer->saw_foreign_code = true;
	} else if (info.op == PTRACE_SYSCALL_INFO_ENTRY) {
		call = (struct system_call){ .thread = thread, .number = (long)info.entry.nr };
		memcpy(call.argument, info.entry.args, sizeof(call.argument));
		tracer->entering(tracer, &call);
		*APPEND(&session->in_progress) = call;
	} else if (was_in_call) {
		tracer->returned(tracer, &call, (long)info.exit.rval);
	}
}

/* A thread may be killed at any moment, so failure to resume it is no error. */
static void serve_stop(struct session *session, pid_t thread, int status)
{
	struct system_call unused;
	int event = status >> 16;

	if (is_group_stop(status)) {
		ptrace(PTRACE_LISTEN, thread, 0UL, 0UL);
		return;
	}

	if (WSTOPSIG(status) == SYSTEM_CALL_STOP)
		at_system_call(session, thread);
	if (event == PTRACE_EVENT_EXIT || event == PTRACE_EVENT_EXEC)
		finish_call(session, thread, &unused);
	if (event == PTRACE_EVENT_EXIT)
		session->tracer->exiting(session->tracer);

	ptrace(PTRACE_SYSCALL, thread, 0UL, signal_to_deliver(status));
}

/* Descendants that outlast the command are let go when we exit. */
int trace_command(struct tracer *tracer, char **argv)
{
	struct session session = { .tracer = tracer };
	pid_t command_pid = fork_command(argv);
	int status;

	if (!seize(command_pid))
		die("cannot trace %s: %s", argv[0], strerror(errno));
	release_command();

	for (;;) {
		pid_t thread = waitpid(-1, &status, __WALL);

		if (thread < 0)
			die("lost track of %s: %s", argv[0], strerror(errno));
		if (WIFSTOPPED(status))
			serve_stop(&session, thread, status);
		else if (thread == command_pid)
			break;
	}

	check_command_ran();
	free(session.in_progress.item);
	return status;
}
