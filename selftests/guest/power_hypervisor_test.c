// SPDX-License-Identifier: GPL-2.0
/*
 * From POWER8 on: what differs between a partition and bare metal, where the kernel is the
 * hypervisor. It needs one CPU. QEMU obeys no filter, so these look at the registers.
 */
#include "lib/test.h"

#define CYCLES_ON_PMC1		0x1001e

/* MMCR2's bits that freeze PMC1 in each state */
#define FREEZE_SUPERVISOR	0x8000000000000000ULL
#define FREEZE_PROBLEM		0x4000000000000000ULL
#define FREEZE_HYPERVISOR	0x0200000000000000ULL

#define MMCR0_FROZEN		0x80000000
#define MMCR0_ALERT		0x00000080
#define SIER_HYPERVISOR		0x01000000
#define KERNEL_ADDRESS		0xc000000000001230ULL

static int on_bare_metal(void)
{
	return !access("/sys/firmware/opal", F_OK);
}

static unsigned long long spr(const char *name)
{
	const char *line = strstr(file_text(REGISTER_DUMP), name);

	MUST(line);
	return strtoull(line + strlen(name), NULL, 16);
}

static unsigned long long filter_for(const struct perf_event_attr *attr)
{
	int fd = event_open(attr, NO_GROUP);
	unsigned long long mmcr2 = spr("MMCR2");

	MUST(fd >= 0);
	close(fd);
	return mmcr2;
}

TEST(exclude_kernel_freezes_the_state_that_the_kernel_runs_in)
{
	EXPECT_EQ(filter_for(RAW(CYCLES_ON_PMC1, .exclude_kernel = 1)),
		  on_bare_metal() ? FREEZE_HYPERVISOR : FREEZE_SUPERVISOR);
}

/* perf sets it for cycles:k, which would count nothing. */
TEST(exclude_hv_does_not_exclude_the_kernel)
{
	unsigned long long hypervisor = on_bare_metal() ? 0 : FREEZE_HYPERVISOR;

	EXPECT_EQ(filter_for(RAW(CYCLES_ON_PMC1, .exclude_hv = 1)), hypervisor);
	EXPECT_EQ(filter_for(RAW(CYCLES_ON_PMC1, .exclude_hv = 1, .exclude_user = 1)),
		  hypervisor | FREEZE_PROBLEM);
}

/* On bare metal it reads 0, since no state is left. */
TEST(hypervisor_alone_can_be_counted)
{
	EXPECT_EQ(filter_for(RAW(CYCLES_ON_PMC1, .exclude_user = 1, .exclude_kernel = 1)),
		  FREEZE_PROBLEM | (on_bare_metal() ? FREEZE_HYPERVISOR : FREEZE_SUPERVISOR));
}

/* How many of the samples, which have only an address, are at @level; and at @address, if given. */
static int samples_at(struct perf_event_mmap_page *ring, int level, uint64_t address)
{
	const struct perf_event_header *record;
	int found = 0;

	while ((record = ring_next(ring)))
		found += record->type == PERF_RECORD_SAMPLE &&
			 (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == level &&
			 (!address || *(const uint64_t *)(record + 1) == address);
	return found;
}

/* On bare metal, the interrupted MSR has the hypervisor's bit. */
TEST(samples_of_system_calls_are_the_kernels)
{
	const uint64_t period = 100003ULL * kernel_cost;
	int fd = event_open(CYCLES(OFF, .sample_period = period, .sample_type = PERF_SAMPLE_IP),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	event_enable(fd);
	while (event_count(fd) < 100 * period)
		file_text("/proc/self/stat");
	event_disable(fd);
	EXPECT_GT(samples_at(ring, PERF_RECORD_MISC_KERNEL, 0), 70);
}

/* QEMU leaves the sampling registers as they were written. */
TEST(instruction_sampled_in_hypervisor_state_is_the_kernels_on_bare_metal)
{
	int fd = event_open(CYCLES(.sample_period = 20 * MILLION, .sample_type = PERF_SAMPLE_IP),
			    NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);
	int level = on_bare_metal() ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_HYPERVISOR;

	run_in_real_time();
	ASSERT_TRUE(poke("SIER", SIER_HYPERVISOR));
	ASSERT_TRUE(poke("SIAR", KERNEL_ADDRESS));
	spin(20 * MILLION);
	poke("SIER", 0);
	event_disable(fd);
	EXPECT_EQ(samples_at(ring, level, KERNEL_ADDRESS), 1);
}

/* While the host has no event, KVM only freezes the PMU when a guest exits, even amid an alert. */
TEST(registers_that_a_guest_has_left_do_no_harm)
{
	int fd = event_open(RAW(CYCLES_ON_PMC1, OFF, SAMPLED, .sample_period = MILLION), NO_GROUP);
	struct perf_event_mmap_page *ring = ring_map(fd);

	ASSERT_TRUE(poke("MMCR1", 0x02020202));
	ASSERT_TRUE(poke("MMCR2", ~0ULL));
	ASSERT_TRUE(poke("MMCR0", MMCR0_FROZEN | MMCR0_ALERT));
	ASSERT_TRUE(poke("PMCs", 0x80000005));
	EXPECT_FALSE(spr("MMCR0") & MMCR0_ALERT);

	event_enable(fd);
	EXPECT_EQ(spr("MMCR1"), 0x1e000000ULL);
	EXPECT_EQ(spr("MMCR2"), 0ULL);
	spin(10 * MILLION);
	event_disable(fd);
	EXPECT_NEAR(event_count(fd), 10 * MILLION, MILLION / 2 * kernel_cost);
	EXPECT_EQ((uint64_t)ring_tally(ring).samples, event_count(fd) / MILLION);
}

TEST_HARNESS_MAIN
