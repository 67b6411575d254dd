// SPDX-License-Identifier: GPL-2.0
/*
 * relay PROGRAM ARGUMENT...
 *
 * Run a program with its output in a file, and copy that out as it grows. On a
 * terminal, perf would colour and page its reports; on a pipe, perf record would
 * print its data. It sleeps while nothing is written, and so disturbs no count.
 */
#include <fcntl.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/system.h"

#define OUTPUT	"/output"

static void copy_out(int from)
{
	char text[4096];
	ssize_t length;

	while ((length = read(from, text, sizeof(text))) > 0)
		MUST(write(STDOUT_FILENO, text, length) == length);
}

static pid_t start(char **argv)
{
	pid_t child = fork();
	int to;

	MUST(child >= 0);
	if (child)
		return child;

	to = open(OUTPUT, O_WRONLY | O_APPEND | O_CLOEXEC);
	MUST(dup2(to, STDOUT_FILENO) >= 0 && dup2(to, STDERR_FILENO) >= 0);
	execvp(argv[0], argv);
	give_up(__FILE__, __LINE__, argv[0]);
}

int main(int argc, char **argv)
{
	int from = open(OUTPUT, O_RDONLY | O_CREAT | O_CLOEXEC, 0600), status;
	struct pollfd written_or_done[2] = { { .events = POLLIN }, { .events = POLLIN } };
	struct pollfd *written = &written_or_done[0], *done = &written_or_done[1];
	char notices[4096];

	written->fd = inotify_init1(IN_CLOEXEC);
	MUST(argc > 1 && inotify_add_watch(written->fd, OUTPUT, IN_MODIFY) >= 0);
	done->fd = pidfd_open(start(argv + 1), 0);
	MUST(done->fd >= 0);

	while (!done->revents) {
		MUST(poll(written_or_done, 2, -1) > 0);
		if (written->revents)
			MUST(read(written->fd, notices, sizeof(notices)) > 0);
		copy_out(from);
	}

	MUST(wait(&status) > 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
