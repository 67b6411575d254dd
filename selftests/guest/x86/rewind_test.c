// SPDX-License-Identifier: GPL-2.0
/*
 * Which rewound addresses are marked exact, on an Intel CPU before Haswell that delays
 * a record which is due after MOV SS, POP SS or STI.
 *
 * A delayed record agrees with its own registers, so these cannot tell where its event
 * was. The period does: a track runs once for each of its instructions, with a period
 * that ends on that instruction.
 */
#include "lib/test.h"
#include "lib/track.h"

/* A period that ends in the padding before a track */
#define PROBE_PERIOD	200

/* The first sample of one run. It is not inlined, so that each run has the same instructions. */
static __attribute__((__noinline__)) struct sample sample_once(const struct track *track,
							       uint64_t period)
{
	struct sampler sampler = sampler_open(PRECISE_INSTRUCTIONS(2, period));
	struct sample sample;

	event_enable(sampler.fd);
	track->run();
	event_disable(sampler.fd);
	MUST(sampler_next(&sampler, &sample));
	sampler_close(&sampler);
	return sample;
}

FIXTURE(track) {
	/* The one that ends on the first hurdle */
	uint64_t period;
};

FIXTURE_VARIANT(track) {
	struct track track;
};

FIXTURE_VARIANT_ADD(track, bits_64) { { run_64, hurdles_64, end_64 } };
FIXTURE_VARIANT_ADD(track, bits_32) { { run_32, hurdles_32, end_32 } };

FIXTURE_SETUP(track)
{
	struct sample sample;

	/* Take its page faults now. */
	variant->track.run();
	sample = sample_once(&variant->track, PROBE_PERIOD);
	ASSERT_TRUE(sample.exact);
	ASSERT_LT(variant->track.first->address - sample.ip, TRACK_PADDING);
	self->period = PROBE_PERIOD + variant->track.first->address - sample.ip;
}

FIXTURE_TEARDOWN(track)
{
}

TEST_F(track, exact_address_is_where_the_event_was)
{
	const struct track *track = &variant->track;
	int exact = 0;

	for (const struct hurdle *event = track->first; event < track->end; event++) {
		struct sample sample = sample_once(track, self->period + (event - track->first));

		if (sample.exact)
			EXPECT_EQ(sample.ip, event->address);
		exact += sample.exact;
	}
	EXPECT_GT(exact, 0);
}

/*
 * The emulator fuses nothing, and gives each instruction of a pair a record. On real
 * hardware, the one after the jump may stand for either.
 */
TEST_F(track, only_the_flag_is_dropped_and_only_in_doubt)
{
	const struct track *track = &variant->track;

	for (const struct hurdle *event = track->first; event < track->end; event++) {
		struct sample sample = sample_once(track, self->period + (event - track->first));
		bool is_delayed = event + 1 < track->end && event[1].doubt == SHADOWED;
		const struct hurdle *named = event + is_delayed;

		EXPECT_EQ(sample.ip, named->address);
		EXPECT_EQ(sample.exact,
			  named->doubt == CERTAIN || (named->doubt == FUSED && !skips_fused()))
			TH_LOG("the event was at %#lx", event->address);
	}
}

/* Neither MOV SS nor a compare has such an event. Core 2 has no precise one. */
TEST(branch_events_stay_exact)
{
	struct perf_event_attr *attr = BRANCH_INSTRUCTIONS(USER, PRECISE(2), .sample_period = 211);
	int shadowed = 0, fused = 0;
	struct sampler sampler;
	struct sample sample;

	if (this_cpu()->pebs_counters == 1) {
		EXPECT_LT(event_open(attr, NO_GROUP), 0);
		return;
	}

	/* The odd spin keeps the period from falling into step with the track. */
	sampler = sampler_open(attr);
	event_enable(sampler.fd);
	for (int i = 0; i < 2000; i++) {
		run_64();
		spin(2 + i % 7 * 2);
	}
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample)) {
		for (const struct hurdle *at = hurdles_64; at < end_64; at++) {
			if (sample.ip != at->address)
				continue;
			EXPECT_TRUE(sample.exact);
			shadowed += at->doubt == SHADOWED;
			fused += at->doubt == FUSED;
		}
	}
	EXPECT_GT(shadowed, 0);
	EXPECT_GT(fused, 0);
}

/*
 * Only the kernel may run STI, and there a period cannot be aimed. So the course runs,
 * where each event of STI or MOV SS has its record after the next step.
 */
TEST(no_sample_is_exact_in_the_kernels_shadows)
{
	const struct course *course = course_get(IN_KERNEL);
	const uint64_t laps = 150 + course_wakeup_laps(course);
	uint64_t period = course_period(course, ALL_STEPS, laps);
	struct sampler sampler = sampler_open(INSTRUCTIONS(KERNEL, PRECISE(2),
							   .sample_period = period));
	int samples[MAX_STEPS] = {}, exact[MAX_STEPS] = {};
	struct sample sample;

	/* The handler's own events count too, so any one period may skip many steps. */
	for (int i = 0; i < 8; i++, period++) {
		MUST(!ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
		course_run_counted(course, sampler.fd, 100 * laps);
		while (sampler_next(&sampler, &sample)) {
			int at = course_find(course, sample.ip);

			if (at >= 0) {
				samples[at]++;
				exact[at] += sample.exact;
			}
		}
	}

	EXPECT_EQ(course_count(course, KIND(SHADOW)), 2);
	for (int at = 0; at < course->length; at++) {
		if (course_step(course, at)->kind != STEP_SHADOW)
			continue;
		EXPECT_EQ(samples[at], 0);
		EXPECT_GT(samples[at + 1], 0);
		EXPECT_EQ(exact[at + 1], 0);
	}
}

TEST_HARNESS_MAIN
