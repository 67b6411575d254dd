// SPDX-License-Identifier: GPL-2.0
/*
 * An Intel CPU before Haswell that interrupts 100,000 instructions late, which
 * leaves time to take away the code that a PEBS record is from.
 */
#include "lib/test.h"

/* One sample from a sled. Returns the address of the instruction that it is about. */
static uint64_t sample_sled(bool hide, struct sample *sample)
{
	const struct course *wait = course_get(IN_KERNEL);
	struct sampler sampler = sampler_open(PRECISE_INSTRUCTIONS(2, 5000));
	struct sled sled = sled_map(300);

	event_enable(sampler.fd);
	spin(4800);
	sled.run();
	if (hide)
		sled_hide(&sled);
	course_run(wait, 5000);
	event_disable(sampler.fd);

	MUST(sampler_next(&sampler, sample) && sled_has_sample(&sled, sample));
	MUST(!sampler_drain(&sampler));
	return sample->regs[PERF_REG_X86_R8];
}

TEST(frozen_lbr_still_gives_the_instruction)
{
	struct sample sample;
	uint64_t address = sample_sled(false, &sample);

	EXPECT_TRUE(sample.exact);
	EXPECT_EQ(sample.ip, address);
}

TEST(unreadable_text_keeps_the_raw_address)
{
	struct sample sample;
	uint64_t address = sample_sled(true, &sample);

	EXPECT_FALSE(sample.exact);
	EXPECT_EQ(sample.ip, address + SLED_INSN_BYTES);
}

TEST_HARNESS_MAIN
