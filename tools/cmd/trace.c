// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/lib/machine.h"
#include "trace.h"

#define OPTIONS		(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |	\
			 PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT)
#define SYSTEM_CALL_STOP	(SIGTRAP | 0x80)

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

static pid_t command_pid;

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

	if (pidfd < 0)
		return -1;

	copy = (int)syscall(SYS_pidfd_getfd, pidfd, fd, 0);
	close(pidfd);
	return copy;
}

pid_t process_of(pid_t thread)
{
	pid_t process = thread;
	char line[256];
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%d/status", thread);
	status = fopen(line, "re");
	if (!status)
		return thread;

	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, "Tgid:", strlen("Tgid:")))
			process = (pid_t)strtol(line + strlen("Tgid:"), NULL, 10);
	fclose(status);
	return process;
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
	unsigned long signal = WSTOPSIG(status);
	struct system_call unused;
	int event = status >> 16;

	if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
		ptrace(PTRACE_LISTEN, thread, 0UL, 0UL);
		return;
	}

	if (signal == SYSTEM_CALL_STOP)
		at_system_call(session, thread);
	if (event == PTRACE_EVENT_EXIT || event == PTRACE_EVENT_EXEC)
		finish_call(session, thread, &unused);
	if (event == PTRACE_EVENT_EXIT)
		session->tracer->exiting(session->tracer);

	ptrace(PTRACE_SYSCALL, thread, 0UL, event || signal == SYSTEM_CALL_STOP ? 0UL : signal);
}

/* Outlive the command, so as to report on it. What the terminal sends, it has got too. */
static void pass_signal_on(int signal, siginfo_t *info, void *context __always_unused)
{
	int saved = errno;

	if (info->si_code != SI_KERNEL)
		kill(command_pid, signal);
	errno = saved;
}

static void catch_signals(void)
{
	const struct sigaction action = {
		.sa_sigaction = pass_signal_on,
		.sa_flags = SA_SIGINFO | SA_RESTART,
	};

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

static void become_command(char **argv, int error_pipe)
{
	int error;

	raise(SIGSTOP);
	execvp(argv[0], argv);
	error = errno;
	_exit(write(error_pipe, &error, sizeof(error)) < 0 ? 126 : 127);
}

/* Returns a pipe, which has an errno in it if the exec fails. */
static int start(char **argv)
{
	int ends[2], error;

	fflush(stdout);
	command_pid = pipe2(ends, O_CLOEXEC | O_NONBLOCK) ? -1 : fork();
	if (command_pid < 0)
		die("cannot fork for %s: %s", argv[0], strerror(errno));
	if (!command_pid)
		become_command(argv, ends[1]);

	close(ends[1]);
	waitpid(command_pid, NULL, WUNTRACED);
	if (ptrace(PTRACE_SEIZE, command_pid, 0UL, (unsigned long)OPTIONS)) {
		error = errno;
		kill(command_pid, SIGKILL);
		die("cannot trace %s: %s", argv[0], strerror(error));
	}

	catch_signals();
	kill(command_pid, SIGCONT);
	return ends[0];
}

/* Descendants that outlast the command are let go when we exit. */
int trace_command(struct tracer *tracer, char **argv)
{
	struct session session = { .tracer = tracer };
	int error_pipe = start(argv), status, error;

	for (;;) {
		pid_t thread = waitpid(-1, &status, __WALL);

		if (thread < 0)
			die("lost track of %s: %s", argv[0], strerror(errno));
		if (WIFSTOPPED(status))
			serve_stop(&session, thread, status);
		else if (thread == command_pid)
			break;
	}

	if (read(error_pipe, &error, sizeof(error)) == sizeof(error))
		die("cannot run %s: %s", argv[0], strerror(error));
	close(error_pipe);
	free(session.in_progress.item);
	return status;
}
