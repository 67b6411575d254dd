// SPDX-License-Identifier: GPL-2.0
/* What sysfs says of an ARMv7 PMU is true. */
#include <dirent.h>

#include "lib/test.h"

static long pmu_number(const char *name)
{
	return strtol(pmu_text(name), NULL, 10);
}

TEST(format_has_the_event_field)
{
	EXPECT_STREQ(pmu_text("format/event"), "config:0-7\n");
}

TEST(every_named_event_opens)
{
	DIR *events = opendir(pmu_path("events"));
	int type = (int)pmu_number("type"), nr = 0;
	struct dirent *entry;

	MUST(events);
	while ((entry = readdir(events))) {
		char name[300];
		uint64_t code;
		int fd;

		if (entry->d_name[0] == '.')
			continue;
		snprintf(name, sizeof(name), "events/%s", entry->d_name);
		ASSERT_EQ(strncmp(pmu_text(name), "event=0x", strlen("event=0x")), 0);
		code = strtoull(pmu_text(name) + strlen("event="), NULL, 16);

		fd = event_open(ATTR(.type = type, .config = code), NO_GROUP);
		EXPECT_GE(fd, 0);
		close(fd);
		nr++;
	}
	closedir(events);
	EXPECT_GE(nr, 19);
}

TEST(caps_have_the_counters_and_periods)
{
	EXPECT_EQ(pmu_number("caps/counters"), general_counters() + 1);
	EXPECT_EQ(strtol(pmu_text("caps/counter_mask"), NULL, 16), (2L << general_counters()) - 1);
	EXPECT_STREQ(pmu_text("caps/min_period"), "1\n");
	EXPECT_STREQ(pmu_text("caps/max_period"), "2147483647\n");
}

TEST_HARNESS_MAIN
