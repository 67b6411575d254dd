// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/wait.h>

#include "tools/trace/launch.h"
#include "tracer.h"

struct session {
	struct tracer *tracer;
	u32 own_abi;
	struct {
		struct system_call *item;
		size_t nr;
	} in_progress;
};

/* Take the call that @thread is in off the list, if it is in one. */
static bool take_call(struct session *session, pid_t thread, struct system_call *call)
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

static void serve_stop(struct session *session, pid_t thread, int status)
{
	struct tracer *tracer = session->tracer;
	struct system_call call;
	bool in_call = take_call(session, thread, &call);

	switch (read_stop(thread, status, &call)) {
	case STOP_ENTERING:
		/* The first call is made by our own code, before the exec. */
		session->own_abi = session->own_abi ?: call.abi;
		in_call = call.abi == session->own_abi;
		if (in_call)
			tracer->entering(tracer, &call);
		else
			tracer->saw_foreign_code = true;
		break;
	case STOP_RETURNING:
		if (in_call)
			tracer->returned(tracer, &call);
		return;
	case STOP_EXITING:
		tracer->exiting(tracer);
		return;
	case STOP_EXECED:
	case STOP_KILLED:
		return;
	default:
		break;
	}

	if (in_call)
		*APPEND(&session->in_progress) = call;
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
		if (WIFSTOPPED(status)) {
			serve_stop(&session, thread, status);
			resume_thread(thread, status, true);
		} else if (thread == command_pid) {
			break;
		}
	}

	check_command_ran();
	free(session.in_progress.item);
	return status;
}
