// SPDX-License-Identifier: GPL-2.0
/*
 * Print what a program can see of the PMU, a fact a line: sysfs, and what the
 * hardware is set to for each generic and cache event. Every line that the
 * stock driver gives, xpmu must give too.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/events.h"
#include "lib/reasons.h"
#include "lib/system.h"

#define CYCLE_COUNTER	31
#define EVENT_NUMBER	0xffUL

static void describe_files(const char *pattern)
{
	glob_t found;

	MUST(!glob(pmu_path(pattern), 0, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc; i++) {
		printf("%s ", found.gl_pathv[i]);
		/* Hex digits come in either case. */
		for (const char *c = file_text(found.gl_pathv[i]); *c; c++)
			putchar(*c >= 'A' && *c <= 'F' ? *c - 'A' + 'a' : *c);
	}
	globfree(&found);
}

static void describe_event(const struct perf_event_attr *attr)
{
	int fd = event_open(attr, NO_GROUP);
	unsigned long counter, type;
	char *rest;

	printf("type %u config 0x%llx exclude %d%d%d: ", attr->type, attr->config,
	       attr->exclude_user, attr->exclude_kernel, attr->exclude_hv);
	if (fd < 0) {
		printf("refused\n");
		return;
	}

	MUST(*file_text(REGISTER_DUMP));
	counter = strtoul(file_text(REGISTER_DUMP), &rest, 10);
	type = strtoul(rest, NULL, 16);
	if (counter == CYCLE_COUNTER)
		printf("cycle counter, filter 0x%lx\n", type & ~EVENT_NUMBER);
	else
		printf("event counter, type 0x%lx\n", type);
	close(fd);
}

int main(void)
{
	describe_files("type");
	describe_files("cpus");
	describe_files("format/*");
	describe_files("events/*");

	for (int id = 0; id < PERF_COUNT_HW_MAX; id++)
		describe_event(GENERIC(id));
	for (int cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++)
		for (int op = 0; op < PERF_COUNT_HW_CACHE_OP_MAX; op++)
			for (int result = 0; result < PERF_COUNT_HW_CACHE_RESULT_MAX; result++)
				describe_event(ATTR(.type = PERF_TYPE_HW_CACHE,
						    .config = cache | op << 8 | result << 16));
	for (int code = 0; code <= 0xff; code++)
		describe_event(RAW(code));

	describe_event(CYCLES(USER));
	describe_event(CYCLES(KERNEL));
	describe_event(INSTRUCTIONS(USER));
	describe_event(INSTRUCTIONS(KERNEL));
	describe_event(INSTRUCTIONS(.exclude_user = 1, .exclude_kernel = 1));
	return 0;
}
