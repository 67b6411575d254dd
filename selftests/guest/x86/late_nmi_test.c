// SPDX-License-Identifier: GPL-2.0
/* A CPU whose counters interrupt 100,000 instructions late, and NMIs that are not theirs. */
#include "lib/test.h"

#define NMI_FILE	"/sys/kernel/debug/xpmu_nmi"
#define LATENESS	100000ULL

struct nmis {
	long all, unclaimed;
};

static struct nmis nmis_since(struct nmis before)
{
	char *rest;
	long all = strtol(file_text(NMI_FILE), &rest, 10);

	MUST(*rest == ' ');
	return (struct nmis){ all - before.all, strtol(rest, NULL, 10) - before.unclaimed };
}

static struct nmis nmis_now(void)
{
	return nmis_since((struct nmis){});
}

/* Overflow a counter, stop it before the interrupt comes, and wait for that. */
static void stop_before_the_nmi(void)
{
	struct sampler sampler = sampler_open(INSTRUCTIONS(USER, .sample_period = MILLION));

	spin_counted(sampler.fd, MILLION + 1000);
	spin(2 * LATENESS);
}

TEST(total_is_exact)
{
	struct sampler sampler = sampler_open(INSTRUCTIONS(USER, .sample_period = MILLION));

	spin_counted(sampler.fd, 20 * MILLION + MILLION / 2);
	EXPECT_COUNT(event_count(sampler.fd), 20 * MILLION + MILLION / 2, SLACK);
	EXPECT_EQ(sampler_drain(&sampler), 20);
}

TEST(nmi_of_a_stopped_counter_is_claimed)
{
	struct nmis before = nmis_now();

	stop_before_the_nmi();
	EXPECT_EQ(nmis_since(before).all, 1);
	EXPECT_EQ(nmis_since(before).unclaimed, 0);
}

TEST(nmi_of_a_stopped_counter_is_claimed_only_once)
{
	struct nmis before;

	stop_before_the_nmi();
	before = nmis_now();
	file_write(NMI_FILE, "1");
	EXPECT_EQ(nmis_since(before).all, 1);
	EXPECT_EQ(nmis_since(before).unclaimed, 1);
}

TEST(unrelated_nmi_is_passed_on_while_sampling)
{
	struct sampler sampler = sampler_open(INSTRUCTIONS(USER, .sample_period = MILLION));
	struct nmis before = nmis_now();

	event_enable(sampler.fd);
	spin(3 * MILLION + MILLION / 2);
	file_write(NMI_FILE, "1");
	spin(2 * MILLION);
	event_disable(sampler.fd);

	EXPECT_EQ(nmis_since(before).unclaimed, 1);
	EXPECT_EQ(sampler_drain(&sampler), 5);
}

TEST_HARNESS_MAIN
