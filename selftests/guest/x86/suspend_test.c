// SPDX-License-Identifier: GPL-2.0
/* Suspend to RAM with events open. The emulator wakes at once, with every register reset. */
#include <fcntl.h>

#include "lib/test.h"

#define PERIOD		20011
#define RUN		(2 * MILLION)

static void suspend(void)
{
	file_write("/sys/power/mem_sleep", "deep");
	file_write("/sys/power/state", "mem");
}

static void spin_a_run(void)
{
	spin(RUN);
}

/* Otherwise the other tests would prove nothing. */
TEST(registers_are_lost)
{
	const uint32_t select = is_amd() ? 0xc0010003 : 0x189;
	int fd = open("/dev/cpu/0/msr", O_RDWR);
	uint64_t value = 0xc0;

	MUST(pwrite(fd, &value, sizeof(value), select) == sizeof(value));
	suspend();
	MUST(pread(fd, &value, sizeof(value), select) == sizeof(value));
	EXPECT_EQ(value, 0ULL);
}

TEST(sleeping_tasks_events_go_on)
{
	struct partner partner = partner_start(spin_a_run);
	int counter = event_open_at(INSTRUCTIONS(USER), partner.pid, -1, NO_GROUP);
	struct sampler sampler = sampler_open_at(INSTRUCTIONS(USER, .sample_period = PERIOD,
							      .precise_ip = is_amd() ? 0 : 1),
						 partner.pid, -1, NO_GROUP);

	event_enable(sampler.fd);
	partner_ping(&partner);
	suspend();
	partner_ping(&partner);
	partner_stop(&partner);
	EXPECT_COUNT(event_count(counter), 2 * RUN, 5 * SLACK);
	EXPECT_NEAR(sampler_drain(&sampler), 2 * RUN / PERIOD, 1);
}

FIXTURE(running) {
};

FIXTURE_VARIANT(running) {
	pid_t pid;
	int cpu;
};

FIXTURE_VARIANT_ADD(running, own) { 0, -1 };
FIXTURE_VARIANT_ADD(running, cpus) { -1, 0 };

FIXTURE_SETUP(running)
{
	pin_to_cpu(0);
}

FIXTURE_TEARDOWN(running)
{
}

TEST_F(running, count_goes_on)
{
	int fd = event_open_at(INSTRUCTIONS(USER), variant->pid, variant->cpu, NO_GROUP);

	for (int i = 0; i < 3; i++) {
		spin(RUN);
		suspend();
	}
	spin(RUN);
	EXPECT_COUNT(event_count(fd), 4 * RUN, RUN / 100);
}

TEST_F(running, samples_go_on)
{
	for (int level = 0; level <= (is_amd() ? 0 : 2); level++) {
		struct sampler sampler = sampler_open_at(INSTRUCTIONS(USER, .sample_period = PERIOD,
								      .precise_ip = level),
							 variant->pid, variant->cpu, NO_GROUP);

		event_enable(sampler.fd);
		spin(RUN);
		suspend();
		spin(RUN);
		event_disable(sampler.fd);
		EXPECT_NEAR(sampler_drain(&sampler), 2 * RUN / PERIOD, 2);
		sampler_close(&sampler);
	}
}

TEST_HARNESS_MAIN
