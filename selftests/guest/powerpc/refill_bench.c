// SPDX-License-Identifier: GPL-2.0
/* For `make bench`: a TLB refill with no event open, in hundredths of an instruction. */
#include <stdio.h>
#include <unistd.h>

#include "lib/walk.h"
#include "selftests/guest/lib/system.h"

static void open_and_close(const struct perf_event_attr *attr)
{
	int fd = event_open(attr, NO_GROUP);

	MUST(fd >= 0);
	close(fd);
}

int main(void)
{
	struct course course = course_of(MANY_PAGES);

	/* Whatever an event leaves behind in the handlers must be paid for. */
	if (!access("/sys/bus/event_source/devices/swtlb", F_OK)) {
		open_and_close(DTLB());
		open_and_close(ITLB());
	}

	printf("none/data-refill %lld\n", (long long)cost_of_a_miss(walk_loading, &course));
	printf("none/code-refill %lld\n", (long long)cost_of_a_miss(walk_running, &course));
	return 0;
}
