// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <stdatomic.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "tools/trace/launch.h"
#include "tools/trace/stop.h"
#include "descriptors.h"
#include "interval.h"

#define TICK_MS		20
#define SILENT_MS	1000

static atomic_bool interrupted;
static pid_t command_pid;
static atomic_bool command_is_reaped;
/* It is launch.c's handler, which sends the signal to the command. */
static struct sigaction passing_on;

static void note_signal(int signal)
{
	if (signal != SIGALRM)
		interrupted = true;
}

static void catch_signal(int signal)
{
	sigaction(signal, &(struct sigaction){ .sa_handler = note_signal }, NULL);
}

/* Once the command has been reaped, its id may be another process's. */
static void note_and_pass_on(int signal, siginfo_t *info, void *context)
{
	interrupted = true;
	if (!command_is_reaped)
		passing_on.sa_sigaction(signal, info, context);
}

void start_command(void)
{
	static const int signals[] = { SIGINT, SIGQUIT, SIGTERM };
	struct sigaction action;

	release_command();
	sigaction(SIGINT, NULL, &passing_on);
	action = passing_on;
	action.sa_sigaction = note_and_pass_on;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, NULL);
}

/* One of the ticks comes after exactly @ms. */
static void tick(u64 ms)
{
	const struct itimerval timer = {
		.it_interval.tv_usec = TICK_MS * 1000L,
		.it_value.tv_usec = (long)(ms % TICK_MS ?: TICK_MS) * 1000,
	};

	setitimer(ITIMER_REAL, &timer, NULL);
}

void open_interval(struct interval *interval, struct report *report)
{
	const struct request *request = &report->request;
	sigset_t alarm;

	/* First, so that the command inherits none of what follows. */
	if (request->command) {
		command_pid = fork_command(request->command);
		restore_descriptor_limit(command_pid);
	}

	*interval = (struct interval){
		.report = report,
		.pid = command_pid ?: request->pid,
		.due = now_in_ms() + request->delay_ms,
	};
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	catch_signal(SIGALRM);
	sigprocmask(SIG_UNBLOCK, &alarm, NULL);
	tick(request->delay_ms);
	if (request->command)
		return;

	catch_signal(SIGINT);
	catch_signal(SIGQUIT);
	catch_signal(SIGTERM);
	catch_signal(SIGHUP);
	while (!interval_is_due(interval) && !interrupted)
		pause();
}

bool interval_is_due(const struct interval *interval)
{
	return now_in_ms() >= interval->due;
}

void begin_interval(struct interval *interval)
{
	const struct request *request = &interval->report->request;

	if (interval->began)
		return;

	interval->began = now_in_ms() ?: 1;
	tick(request->duration_ms);
	if (!request->command && !request->duration_ms)
		fprintf(stderr, "xpmu: watching process %d until it ends, or Ctrl-C\n",
			request->pid);
}

static bool time_is_up(const struct interval *interval)
{
	u64 duration = interval->report->request.duration_ms;

	return duration && interval->began && now_in_ms() >= interval->began + duration;
}

/* The Ctrl-C that ended a command may be ending its children too, so they get a moment. */
static bool children_had_time(const struct interval *interval)
{
	return interval->target_ended && now_in_ms() >= interval->target_ended + SILENT_MS;
}

/* A command gets our signals too, and decides for itself whether they end it. */
bool interval_is_over(const struct interval *interval)
{
	return interval->all_ended || time_is_up(interval) ||
	       (interrupted && (!command_pid || children_had_time(interval)));
}

void note_end_of_target(struct interval *interval, int wait_status)
{
	if (interval->target_ended)
		return;

	command_is_reaped = true;
	interval->target_ended = now_in_ms() ?: 1;
	interval->report->command_ended = interval->report->request.command;
	interval->report->wait_status = wait_status;
}

void explain_waiting(struct interval *interval)
{
	if (!children_had_time(interval) || interval->told_of_waiting || interrupted ||
	    interval->report->request.duration_ms)
		return;

	interval->told_of_waiting = true;
	fprintf(stderr,
		"xpmu: process %d has ended; watching its children until they do, or Ctrl-C\n",
		interval->pid);
}

void close_interval(struct interval *interval)
{
	setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
	if (interval->report->request.command)
		check_command_ran();
	if (!interval->began)
		interval->report->missed[MISSED_INTERVAL] = 1;
}

void end_interval(struct interval *interval)
{
	if (interval->began)
		interval->report->interval_ms = now_in_ms() - interval->began;
	interval->report->missed[MISSED_OUTLIVED] = interval->target_ended &&
						    !interval->all_ended && !time_is_up(interval);
}

/* A thread that would not stop in time is still traced, and is let go when it does. */
void wait_for_command(struct report *report)
{
	while (command_pid && !report->command_ended) {
		int status;
		pid_t thread = waitpid(-1, &status, __WALL);

		if (thread < 0)
			die("lost track of %s: %s", report->request.command[0], strerror(errno));

		if (WIFSTOPPED(status)) {
			detach_thread(thread, status);
		} else if (thread == command_pid) {
			report->command_ended = true;
			report->wait_status = status;
		}
	}
}
