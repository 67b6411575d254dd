// SPDX-License-Identifier: GPL-2.0
/* Reading the list of open events, when it is long. It needs a clock that counts instructions. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

#include "lib/test.h"

#define EVENT_LIST		"/proc/driver/xpmu_events"
#define MANY		10000
#define MICROSECOND	INT64_C(1000)

/* The events follow a task that sleeps, or perf itself would go through them at each switch. */
FIXTURE(events) {
	pid_t sleeper;
};

FIXTURE_SETUP(events)
{
	MUST(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 2UL * MANY, 2UL * MANY }));
	pin_to_cpu(0);
	self->sleeper = fork();
	if (!self->sleeper)
		_exit(pause());
	usleep(1000);
}

FIXTURE_TEARDOWN(events)
{
	kill(self->sleeper, SIGKILL);
}

static int open_one(pid_t task)
{
	int fd = event_open_at(INSTRUCTIONS(OFF), task, -1, NO_GROUP);

	MUST(fd >= 0);
	return fd;
}

static int lines_in_list(void)
{
	static char text[4 << 20];
	int fd = open(EVENT_LIST, O_RDONLY), lines = 0;
	ssize_t length;

	while ((length = read(fd, text, sizeof(text))) > 0)
		for (const char *at = text; (at = memchr(at, '\n', text + length - at)); at++)
			lines++;
	MUST(!length && !close(fd));
	return lines;
}

/* How late a real-time task wakes, or finishes an open and a close, while another reads. */
static int64_t longest_delay(int events)
{
	int64_t longest = 0;
	pid_t reader = fork();
	int status;

	if (!reader)
		_exit(lines_in_list() < events);

	run_in_real_time();
	/* A child's first instructions, and its last, are not the reading. */
	for (bool first = true; !waitpid(reader, &status, WNOHANG); first = false) {
		int64_t began = time_in_ns(), delay;

		usleep(2000);
		close(open_one(0));
		delay = time_in_ns() - began - 2000 * MICROSECOND;
		longest = first || delay < longest ? longest : delay;
	}
	MUST(!status);
	return longest;
}

static int64_t time_to_read(int events)
{
	int64_t began = time_in_ns();

	MUST(lines_in_list() == events);
	return time_in_ns() - began;
}

TEST_F_TIMEOUT(events, reading_is_linear_and_holds_nobody_up, 600)
{
	int64_t few, many, delay;

	for (int i = 0; i < MANY / 10; i++)
		open_one(self->sleeper);
	time_to_read(MANY / 10);
	few = time_to_read(MANY / 10);

	for (int i = MANY / 10; i < MANY; i++)
		open_one(self->sleeper);
	many = time_to_read(MANY);
	delay = longest_delay(MANY);

	TH_LOG("%d events: %lld us, %d: %lld us; longest delay: %lld us", MANY / 10,
	       (long long)few / MICROSECOND, MANY, (long long)many / MICROSECOND,
	       (long long)delay / MICROSECOND);
	EXPECT_LT(many, 11 * few);
	EXPECT_GT(delay, 0);
	EXPECT_LT(delay, 1000 * MICROSECOND * kernel_cost);
}

/* Wherever a read has stopped, the events there are closed before the next. */
TEST_F(events, each_that_stays_open_is_listed_once)
{
	int fds[400], listed[ARRAY_SIZE(fds)] = {}, closed = 0;
	FILE *list = fopen(EVENT_LIST, "r");
	uint64_t first;
	char line[512];

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = open_one(self->sleeper);
	MUST(list && !ioctl(fds[0], PERF_EVENT_IOC_ID, &first));
	setvbuf(list, NULL, _IONBF, 0);

	while (fgets(line, sizeof(line), list)) {
		size_t i = strtoull(line + strlen("id="), NULL, 10) - first;

		ASSERT_LT(i, ARRAY_SIZE(fds));
		listed[i]++;
		for (size_t next = i; next < i + 40 && next < ARRAY_SIZE(fds); next++)
			closed += next % 3 && !close(fds[next]);
	}

	EXPECT_GT(closed, 250);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i += 3)
		EXPECT_EQ(listed[i], 1);
	rewind(list);
	EXPECT_EQ(strtoull(fgets(line, sizeof(line), list) + strlen("id="), NULL, 10), first);
}

TEST_HARNESS_MAIN
