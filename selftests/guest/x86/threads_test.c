// SPDX-License-Identifier: GPL-2.0
/*
 * What x86 CPUs share. It needs four of them: on Intel, two cores with two threads
 * each; on AMD, one node. Each test is about one table, and -t picks it.
 */
#include "lib/test.h"

#define OFFCORE(value, ...)	RAW(0x01b7, .config1 = (value), __VA_ARGS__)
#define NORTHBRIDGE		RAW(0xb8e9)
#define K7_EVENT_SELECT		0xc0010000

/* Whether the event is on a counter throughout a while, on a CPU that is kept busy. */
static int runs(int fd, int cpu)
{
	struct reading before, after;

	pin_to_cpu(cpu);
	spin_ms(40);
	before = event_read(fd);
	spin_ms(20);
	after = event_read(fd);
	return after.running - before.running == after.enabled - before.enabled;
}

static const char *registers_of(int cpu)
{
	pin_to_cpu(cpu);
	return file_text(REGISTER_DUMP);
}

TEST(westmere_threads_share_the_offcore_msrs)
{
	int first = event_open_cpu(OFFCORE(0x0101), 0), second = event_open_cpu(OFFCORE(0x0202), 1);
	int same = event_open_cpu(OFFCORE(0x0101), 1), third = event_open_cpu(OFFCORE(0x0404), 0);
	int other_core = event_open_cpu(OFFCORE(0x0404), 2);

	EXPECT_TRUE(runs(second, 1) && runs(same, 1) && runs(other_core, 2));
	EXPECT_TRUE(strstr(registers_of(1), "MSR_OFFCORE_RSP_0 0x101\nMSR_OFFCORE_RSP_1 0x202\n"));
	EXPECT_FALSE(runs(third, 0));
	EXPECT_TRUE(last_reason_is("starved", ", and an event on another CPU that shares it"));

	close(second);
	EXPECT_TRUE(runs(third, 0) && runs(first, 0));
	EXPECT_TRUE(strstr(registers_of(0), "MSR_OFFCORE_RSP_0 0x101\nMSR_OFFCORE_RSP_1 0x404\n"));
}

TEST(westmere_threads_share_the_latency_threshold_across_hotplug)
{
	int first, second;

	set_cpu_online(2, 0);
	first = event_open_cpu(RAW(0x100b, .config1 = 3), 3);
	set_cpu_online(2, 1);
	second = event_open_cpu(RAW(0x100b, .config1 = 30), 2);
	EXPECT_TRUE(runs(first, 3));
	EXPECT_FALSE(runs(second, 2));

	set_cpu_online(3, 0);
	EXPECT_TRUE(runs(second, 2));
	EXPECT_TRUE(strstr(registers_of(2), "MSR_PEBS_LD_LAT 0x1e\n"));
	set_cpu_online(3, 1);
}

/* QEMU has no modules, so two threads with one L2 cache stand in for one. */
TEST(silvermont_module_shares_the_offcore_msrs)
{
	int first = event_open_cpu(OFFCORE(0x10001), 0);
	int second = event_open_cpu(OFFCORE(0x10002), 1);
	int third = event_open_cpu(OFFCORE(0x10004), 0);
	int other_module = event_open_cpu(OFFCORE(0x10004), 2);

	EXPECT_TRUE(runs(second, 1) && runs(other_module, 2));
	EXPECT_FALSE(runs(third, 0));

	close(second);
	EXPECT_TRUE(runs(third, 0) && runs(first, 0));
}

TEST(haswell_threads_have_their_own_offcore_msrs)
{
	int fds[4];

	for (int i = 0; i < 4; i++)
		fds[i] = event_open_cpu(OFFCORE(0x10001 + i), i / 2);
	for (int i = 0; i < 4; i++)
		EXPECT_TRUE(runs(fds[i], i / 2));
}

TEST(haswell_names_the_other_threads_pinned_events)
{
	int pinned[4], starved, other_core;

	EXPECT_EQ(access(pmu_path("events/mem-stores"), F_OK), 0);
	for (int i = 0; i < 4; i++)
		pinned[i] = event_open_cpu(RAW(0x00c4, .pinned = 1), 0);
	starved = event_open_cpu(RAW(0x81d0), 1);
	other_core = event_open_cpu(RAW(0x81d0), 2);
	EXPECT_TRUE(runs(other_core, 2));
	EXPECT_FALSE(runs(starved, 1));
	EXPECT_TRUE(last_reason_is("starved", "and an event on another CPU that shares it"));
	EXPECT_TRUE(strstr(file_text("/proc/driver/xpmu"),
			   "the isolation of events 0xd0 to 0xd3 leaves no counter free: r81d0"));

	close(pinned[2]);
	EXPECT_TRUE(runs(starved, 1));
	EXPECT_TRUE(strstr(registers_of(1), "IA32_PERFEVTSEL2 0x5381d0\n"));
}

TEST(amd_10h_cores_share_four_northbridge_counters)
{
	int fds[4], fifth;

	for (int i = 0; i < 4; i++)
		fds[i] = event_open_cpu(NORTHBRIDGE, i / 2);
	EXPECT_STREQ(registers_of(1), "PERF_CTL2 0x53b8e9\nPERF_CTL3 0x53b8e9\n");

	fifth = event_open_cpu(NORTHBRIDGE, 2);
	EXPECT_FALSE(runs(fifth, 2));
	EXPECT_TRUE(runs(event_open_cpu(CYCLES(), 3), 3));
	close(fds[1]);
	EXPECT_TRUE(runs(fifth, 2));
	EXPECT_STREQ(registers_of(2), "PERF_CTL1 0x53b8e9\n");
}

static int selects_with_northbridge(void)
{
	int found = 0;

	for (uint32_t i = 0; i < 4; i++)
		found += (peek_msr(K7_EVENT_SELECT + i) & 0xffff) == NORTHBRIDGE->config;
	return found;
}

/*
 * Idle counters are zeroed before a task that may use RDPMC runs. A counter that still selected a
 * northbridge event would pass that on to the one that another core is using.
 */
TEST(amd_10h_leaves_the_northbridge_before_it_wipes_a_counter)
{
	int own, shared;

	pin_to_cpu(0);
	own = event_open(CYCLES(), NO_GROUP);
	shared = event_open_cpu(NORTHBRIDGE, 0);
	ASSERT_TRUE(own >= 0 && shared >= 0);
	close(shared);
	ASSERT_EQ(selects_with_northbridge(), 1);

	ring_map(own);
	usleep(1000);
	EXPECT_EQ(selects_with_northbridge(), 0);
}

TEST_HARNESS_MAIN
