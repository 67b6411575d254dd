// SPDX-License-Identifier: GPL-2.0
/* Loading microcode late, on two Sandy Bridges of stepping 7 that have revision 1. */
#include <fcntl.h>
#include <sys/stat.h>

#include "lib/test.h"

#define FIRST_WITH_PEBS	0x28
#define PERIOD		20011

/* Intel's format, as in "Microcode Update Facilities" in volume 3A of its SDM */
struct update {
	uint32_t header_version, revision, date, signature, checksum, loader_version;
	uint32_t platforms, data_bytes, total_bytes, metadata_bytes, least_revision, reserved;
	uint32_t data[244];
};

static void load(uint32_t revision)
{
	struct update update = {
		.header_version = 1, .revision = revision, .signature = 0x206a7,
		.loader_version = 1, .platforms = 0xff, .data_bytes = sizeof(update.data),
		.total_bytes = sizeof(update), .least_revision = 1,
	};
	uint32_t words[sizeof(update) / sizeof(uint32_t)];
	char line[32];
	int fd;

	memcpy(words, &update, sizeof(words));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		update.checksum -= words[i];

	mkdir("/lib", 0755);
	mkdir("/lib/firmware", 0755);
	mkdir("/lib/firmware/intel-ucode", 0755);
	fd = creat("/lib/firmware/intel-ucode/06-2a-07", 0644);
	MUST(write(fd, &update, sizeof(update)) == sizeof(update));
	close(fd);

	file_write("/sys/devices/system/cpu/microcode/reload", "1");
	snprintf(line, sizeof(line), "microcode\t: 0x%x\n", revision);
	MUST(strstr(file_text("/proc/cpuinfo"), line));
}

TEST(mended_microcode_lifts_the_ban_on_pebs)
{
	const struct course *course = course_get(IN_USER);
	int plain = event_open(INSTRUCTIONS(USER), NO_GROUP);
	uint64_t before;

	EXPECT_EQ(event_open(PRECISE_INSTRUCTIONS(1, PERIOD), NO_GROUP), -EOPNOTSUPP);
	load(FIRST_WITH_PEBS - 1);
	EXPECT_EQ(event_open(PRECISE_INSTRUCTIONS(1, PERIOD), NO_GROUP), -EOPNOTSUPP);
	EXPECT_STREQ(pmu_text("caps/max_precise"), "0\n");

	load(FIRST_WITH_PEBS);
	EXPECT_STREQ(pmu_text("caps/max_precise"), "2\n");
	for (int cpu = 0; cpu < 2; cpu++) {
		struct sampler sampler = sampler_open(BRANCH_INSTRUCTIONS(USER, PRECISE(2),
				.sample_period = course_period(course, BRANCHES, 150)));
		struct score score;

		pin_to_cpu(cpu);
		course_run_counted(course, sampler.fd, 15000);
		score = course_score(course, &sampler, BRANCHES);
		EXPECT_GT(score.right, 90);
		EXPECT_EQ(score.right, score.samples);
		sampler_close(&sampler);
	}

	before = event_count(plain);
	spin(MILLION);
	EXPECT_COUNT(event_count(plain) - before, MILLION, SLACK);
}

TEST_HARNESS_MAIN
