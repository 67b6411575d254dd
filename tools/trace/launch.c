// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/cmd/command.h"
#include "launch.h"

static const char *command_name;
static pid_t command_pid;
static bool released;
/* It has an errno in it if the exec fails. */
static int error_pipe;

/* Outlive the command, so as to report on it. What the terminal sends, it has got too. */
static void pass_signal_on(int signal, siginfo_t *info, void *context __always_unused)
{
	int saved = errno;

	if (info->si_code != SI_KERNEL)
		kill(command_pid, signal);
	errno = saved;
}

static void become_command(char **argv, int errors)
{
	int error;

	raise(SIGSTOP);
	execvp(argv[0], argv);
	error = errno;
	_exit(write(errors, &error, sizeof(error)) < 0 ? 126 : 127);
}

static void kill_unless_released(void)
{
	if (!released)
		kill(command_pid, SIGKILL);
}

pid_t fork_command(char **argv)
{
	int ends[2];

	fflush(stdout);
	command_name = argv[0];
	command_pid = pipe2(ends, O_CLOEXEC | O_NONBLOCK) ? -1 : fork();
	if (command_pid < 0)
		die("cannot fork for %s: %s", argv[0], strerror(errno));
	if (!command_pid)
		become_command(argv, ends[1]);

	close(ends[1]);
	error_pipe = ends[0];
	atexit(kill_unless_released);
	/* If our parent left it ignored, the exit status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	waitpid(command_pid, NULL, WUNTRACED);
	return command_pid;
}

void release_command(void)
{
	const struct sigaction action = {
		.sa_sigaction = pass_signal_on,
		.sa_flags = SA_SIGINFO | SA_RESTART,
	};

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	released = true;
	kill(command_pid, SIGCONT);
}

void check_command_ran(void)
{
	int error;

	if (read(error_pipe, &error, sizeof(error)) == sizeof(error))
		die("cannot run %s: %s", command_name, strerror(error));
}
