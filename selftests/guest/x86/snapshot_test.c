// SPDX-License-Identifier: GPL-2.0
/* BPF's bpf_get_branch_snapshot(), on Intel CPUs whose LBR has a filter. */
#include "lib/test.h"

/* As BPF tools open it: it never overflows, and is there only to have the LBR recording. */
#define RECORDER(filter)	STACKS(filter, 0)

static int entries_of(const struct snapshot *snapshot)
{
	return (int)(snapshot->result / (int64_t)sizeof(*snapshot->entry));
}

TEST(snapshot_has_the_latest_branches_in_order)
{
	const struct course *course = course_get(IN_USER);
	struct program program = snapshot_load(SNAPSHOT_ENTRIES);

	ASSERT_GE(event_open(RECORDER(FILTER(USER) | FILTER(ANY)), NO_GROUP), 0);

	/* The second round shows that the first has left the LBR running. */
	for (int round = 0; round < 2; round++) {
		struct snapshot snapshot;
		int in_course = 0;

		spin(1000);
		course_run(course, 100);
		snapshot = snapshot_take(&program);
		ASSERT_GE(entries_of(&snapshot), this_cpu()->lbr_depth - 1);

		for (int i = 0; i < this_cpu()->lbr_depth - 1; i++) {
			int at = course_find(course, snapshot.entry[i].from);

			EXPECT_FALSE(is_in_spin(snapshot.entry[i].from));
			if (at >= 0 && in_course++)
				EXPECT_EQ(snapshot.entry[i].to,
					  course_step(course, at + 1)->address);
		}
		EXPECT_GE(in_course, this_cpu()->lbr_depth / 4);
	}
}

TEST(driver_uses_up_few_entries_itself)
{
	struct extent helper = kernel_function("bpf_get_branch_snapshot");
	struct program program = snapshot_load(SNAPSHOT_ENTRIES);
	struct snapshot snapshot;
	int newer = 0;

	ASSERT_GE(event_open(RECORDER(FILTER(KERNEL) | FILTER(ANY)), NO_GROUP), 0);
	snapshot = snapshot_take(&program);
	ASSERT_EQ(entries_of(&snapshot), this_cpu()->lbr_depth);

	while (newer < entries_of(&snapshot) && !is_within(helper, snapshot.entry[newer].from))
		newer++;
	EXPECT_LE(newer, 1);
}

TEST(snapshot_keeps_to_the_room_that_it_is_given)
{
	struct program program = snapshot_load(3);
	struct snapshot snapshot;

	ASSERT_GE(event_open(RECORDER(FILTER(KERNEL) | FILTER(ANY)), NO_GROUP), 0);
	snapshot = snapshot_take(&program);
	EXPECT_EQ(entries_of(&snapshot), 3);
	EXPECT_TRUE(is_kernel_address(snapshot.entry[2].from));
	EXPECT_EQ(snapshot.entry[3].from, 0ULL);
}

TEST(without_an_event_there_are_no_old_branches)
{
	struct program program = snapshot_load(SNAPSHOT_ENTRIES);
	int fd = event_open(RECORDER(FILTER(KERNEL) | FILTER(ANY)), NO_GROUP);

	ASSERT_GT(snapshot_take(&program).result, 0);
	close(fd);
	EXPECT_EQ(snapshot_take(&program).result, -ENOENT);
}

/* Many overflows fall within a snapshot. */
TEST(lbr_goes_on_after_an_overflow_in_a_snapshot)
{
	struct program program = snapshot_load(SNAPSHOT_ENTRIES);
	struct sampler sampler = sampler_open(STACKS(FILTER(USER) | FILTER(ANY),
						     2003ULL * kernel_cost));
	struct sample sample;
	int in_spin = 0;

	event_enable(sampler.fd);
	for (int i = 0; i < 400; i++) {
		snapshot_take(&program);
		spin(1000ULL * kernel_cost + 2ULL * i);
	}
	event_disable(sampler.fd);

	while (sampler_next(&sampler, &sample)) {
		if (is_in_spin(sample.ip) && sample.nr_branches)
			in_spin += is_in_spin(sample.branches[0].to);
	}
	EXPECT_GT(in_spin, 100);
}

TEST_HARNESS_MAIN
