// SPDX-License-Identifier: GPL-2.0
/* An event with an erratum is refused on the revisions that have it, and on no others. */
#include "lib/harness.h"

#include "core/model/map.h"

#define CORTEX_A9(variant, revision)	(0x410fc090U | (variant) << 20 | (revision))
#define NEON_INSTRUCTIONS		0x74

static struct xpmu_reason reason;

static int map_on_a9(u32 midr, u64 code)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW, .config = code };
	struct xpmu_mapping mapping;
	struct xpmu_caps caps;

	xpmu_caps_init(&caps, xpmu_table_by_name("cortex-a9"));
	caps.id = midr;
	xpmu_reason_clear(&reason);
	return xpmu_map(&mapping, &caps, &attr, NULL, false, &reason);
}

TEST(cortex_a9_refuses_neon_instructions_before_r3)
{
	EXPECT_EQ(map_on_a9(CORTEX_A9(0, 1), NEON_INSTRUCTIONS), -EINVAL);
	EXPECT_EQ(map_on_a9(CORTEX_A9(1, 3), NEON_INSTRUCTIONS), -EINVAL);
	EXPECT_EQ(map_on_a9(CORTEX_A9(2, 10), NEON_INSTRUCTIONS), -EINVAL);
	EXPECT_STREQ(reason.text,
		     "config: this revision of cortex-a9 (0x412fc09a) counts it wrongly");
}

TEST(cortex_a9_opens_them_from_r3_on)
{
	EXPECT_EQ(map_on_a9(CORTEX_A9(3, 0), NEON_INSTRUCTIONS), 0);
	EXPECT_EQ(map_on_a9(CORTEX_A9(4, 1), NEON_INSTRUCTIONS), 0);
}

TEST(cortex_a9_refuses_no_other_event_for_its_revision)
{
	for (u64 code = 0; code <= 0xff; code++)
		if (code != NEON_INSTRUCTIONS)
			EXPECT_EQ(map_on_a9(CORTEX_A9(2, 10), code),
				  map_on_a9(CORTEX_A9(4, 1), code));
}

TEST_HARNESS_MAIN
