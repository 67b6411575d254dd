// SPDX-License-Identifier: GPL-2.0
/*
 * The emulator itself, with no event open: that it refuses what a Westmere would,
 * for drivers' mistakes to show. CPUs 0 and 1 are the threads of one core, and
 * CPU 2 is on another.
 */
#include <fcntl.h>

#include "lib/test.h"

#define PMC0		0x0c1
#define SELECT0		0x186
#define OFFCORE_RSP0	0x1a6
#define LBR_SELECT	0x1c8
#define LBR_TOS		0x1c9
#define DEBUGCTL	0x1d9
#define FIXED_CTR0	0x309
#define CAPABILITIES	0x345
#define FIXED_CTRL	0x38d
#define GLOBAL_STATUS	0x38e
#define GLOBAL_CTRL	0x38f
#define OVF_CTRL	0x390
#define PEBS_ENABLE	0x3f1
#define PEBS_LD_LAT	0x3f6
#define DS_AREA		0x600

static int open_msrs(int cpu)
{
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	fd = open(path, O_RDWR);
	MUST(fd >= 0);
	return fd;
}

static bool writes(int fd, uint32_t msr, uint64_t value)
{
	return pwrite(fd, &value, sizeof(value), msr) == sizeof(value);
}

static uint64_t value_of(int fd, uint32_t msr)
{
	uint64_t value;

	MUST(pread(fd, &value, sizeof(value), msr) == sizeof(value));
	return value;
}

TEST(reserved_bits_fault)
{
	static const struct {
		uint32_t msr;
		uint64_t valid;
	} registers[] = {
		{ SELECT0, 0xffffffff },
		{ OFFCORE_RSP0, 0xffff },
		{ LBR_SELECT, 0x1ff },
		{ LBR_TOS, 0xf },
		{ DEBUGCTL, 0x7803 },
		{ FIXED_CTR0, 0xffffffffffff },
		{ CAPABILITIES, 0 },
		{ FIXED_CTRL, 0xfff },
		{ GLOBAL_STATUS, 0 },
		{ GLOBAL_CTRL, 0x70000000f },
		{ OVF_CTRL, 0xe00000070000000f },
		{ PEBS_ENABLE, 0xf0000000f },
		{ PEBS_LD_LAT, 0xffff },
		/* Any one bit above these makes an address that is not canonical. */
		{ DS_AREA, 0x7fffffffffff },
	};
	int fd = open_msrs(0);

	for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
		uint64_t before = value_of(fd, registers[i].msr), taken = 0;

		for (uint64_t bit = 1; bit; bit <<= 1)
			taken |= writes(fd, registers[i].msr, bit) ? bit : 0;
		writes(fd, registers[i].msr, before);
		EXPECT_EQ(taken, registers[i].valid);
	}
}

TEST(registers_of_other_cpus_fault)
{
	static const uint32_t absent[] = {
		PMC0 + 4, SELECT0 + 4, FIXED_CTR0 + 3, 0x040, 0x391, 0x3f7, 0x4c1, 0x690, 0xdc0,
		0xc0010000, 0xc0010200,
	};
	int fd = open_msrs(0);
	uint64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(absent); i++) {
		EXPECT_EQ(pread(fd, &value, sizeof(value), absent[i]), -1);
		EXPECT_FALSE(writes(fd, absent[i], 0));
	}
}

TEST(counter_takes_32_bits_and_their_sign)
{
	int fd = open_msrs(0);

	ASSERT_TRUE(writes(fd, PMC0, 0x80000001));
	EXPECT_EQ(value_of(fd, PMC0), 0xffff80000001ULL);
	ASSERT_TRUE(writes(fd, PMC0, 0x123400000001));
	EXPECT_EQ(value_of(fd, PMC0), 1ULL);
}

TEST(threads_share_what_belongs_to_the_core)
{
	static const uint32_t msrs[] = { OFFCORE_RSP0, OFFCORE_RSP0 + 1, LBR_SELECT, PEBS_LD_LAT };
	int fd = open_msrs(0), sibling = open_msrs(1), stranger = open_msrs(2);

	for (size_t i = 0; i < ARRAY_SIZE(msrs); i++) {
		ASSERT_TRUE(writes(fd, msrs[i], 0x55));
		EXPECT_EQ(value_of(sibling, msrs[i]), msrs[i] == PEBS_LD_LAT ? 0 : 0x55ULL);
		EXPECT_EQ(value_of(stranger, msrs[i]), 0ULL);
		ASSERT_TRUE(writes(fd, msrs[i], 0));
	}
}

TEST_HARNESS_MAIN
