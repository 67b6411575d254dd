// SPDX-License-Identifier: GPL-2.0
/* Every ptrace request with which a thread is followed from one stop to the next. */
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "stop.h"

#define OPTIONS		(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |	\
			 PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT)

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

static enum stop read_call(pid_t thread, struct system_call *call)
{
	struct __ptrace_syscall_info info = {};

	ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info);
	if (info.op == PTRACE_SYSCALL_INFO_EXIT) {
		call->result = (long)info.exit.rval;
		return STOP_RETURNING;
	}
	if (info.op != PTRACE_SYSCALL_INFO_ENTRY)
		return STOP_KILLED;

	*call = (struct system_call){
		.thread = thread, .abi = info.arch, .number = (long)info.entry.nr,
	};
	memcpy(call->argument, info.entry.args, sizeof(call->argument));
	return STOP_ENTERING;
}

enum stop read_stop(pid_t thread, int status, struct system_call *call)
{
	if (WSTOPSIG(status) == SYSTEM_CALL_STOP)
		return read_call(thread, call);

	switch (status >> 16) {
	case PTRACE_EVENT_FORK:
	case PTRACE_EVENT_VFORK:
	case PTRACE_EVENT_CLONE:
		return STOP_FORKED;
	case PTRACE_EVENT_EXEC:
		return STOP_EXECED;
	case PTRACE_EVENT_EXIT:
		return STOP_EXITING;
	default:
		return STOP_OTHER;
	}
}

pid_t other_thread(pid_t thread)
{
	unsigned long message = 0;

	ptrace(PTRACE_GETEVENTMSG, thread, 0UL, &message);
	return (pid_t)message;
}

void request_stop(pid_t thread)
{
	ptrace(PTRACE_INTERRUPT, thread, 0UL, 0UL);
}

void resume_thread(pid_t thread, int status, bool stop_at_calls)
{
	if (is_group_stop(status))
		ptrace(PTRACE_LISTEN, thread, 0UL, 0UL);
	else
		ptrace(stop_at_calls ? PTRACE_SYSCALL : PTRACE_CONT, thread, 0UL,
		       signal_to_deliver(status));
}

void detach_thread(pid_t thread, int status)
{
	ptrace(PTRACE_DETACH, thread, 0UL, signal_to_deliver(status));
}
