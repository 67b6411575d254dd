// SPDX-License-Identifier: GPL-2.0
/* What libxpmu offers beyond the command, which system/host_command.py tests. */
#include "lib/harness.h"

#include "tools/lib/xpmu.h"

#define ATTR(...)	(&(struct perf_event_attr){ __VA_ARGS__ })
#define FULL		.size = sizeof(struct perf_event_attr)
#define PMUS_OWN_TYPE	9

FIXTURE(a7) {
	struct xpmu_model *model;
	struct xpmu_answer *answer;
	struct xpmu_error error;
};

FIXTURE_SETUP(a7)
{
	self->model = xpmu_open("cortex-a7", NULL);
	ASSERT_TRUE(self->model);
}

FIXTURE_TEARDOWN(a7)
{
	xpmu_answer_free(self->answer);
	xpmu_close(self->model);
}

TEST_F(a7, group_of_attributes)
{
	const struct perf_event_attr *attrs[] = {
		ATTR(FULL, .type = PERF_TYPE_HARDWARE, .pinned = 1, .exclude_kernel = 1,
		     .exclude_hv = 1, .sample_period = 5000, .sample_type = PERF_SAMPLE_IP),
		ATTR(.type = PMUS_OWN_TYPE, .config = 0x11),
		ATTR(FULL, .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK),
	};
	const struct xpmu_pass *pass;

	self->answer = xpmu_ask_group(self->model, attrs, 3, 0, NULL);
	ASSERT_TRUE(self->answer && self->answer->fits);
	pass = self->answer->passes[0];
	EXPECT_STREQ(pass->group, "{cycles:u,r11,task-clock}:D");
	EXPECT_EQ(memcmp(pass->events[0]->attr, attrs[0], sizeof(*attrs[0])), 0);
	EXPECT_STREQ(pass->events[1]->counter, "PMN0");
	EXPECT_EQ(pass->events[2]->index, 2);
}

TEST_F(a7, attribute_that_no_text_can_say)
{
	const struct perf_event_attr *attr = ATTR(FULL, .sample_type = PERF_SAMPLE_BRANCH_STACK);

	self->answer = xpmu_ask_group(self->model, &attr, 1, 0, NULL);
	ASSERT_TRUE(self->answer);
	EXPECT_FALSE(self->answer->fits);
	EXPECT_STREQ(self->answer->resource, "sample_type");
	EXPECT_EQ(self->answer->nr_passes, 0U);
}

TEST_F(a7, attribute_from_older_headers_is_not_read_past_its_end)
{
	struct perf_event_attr *old = malloc(PERF_ATTR_SIZE_VER0);
	const struct perf_event_attr *attrs[] = { old };

	ASSERT_TRUE(old);
	memcpy(old, ATTR(.size = PERF_ATTR_SIZE_VER0), PERF_ATTR_SIZE_VER0);
	self->answer = xpmu_ask_group(self->model, attrs, 1, 0, NULL);
	free(old);
	EXPECT_TRUE(self->answer && self->answer->fits);
}

TEST_F(a7, bad_questions)
{
	const struct perf_event_attr *tracepoint = ATTR(.type = PERF_TYPE_TRACEPOINT);

	EXPECT_FALSE(xpmu_ask_group(self->model, &tracepoint, 0, 0, &self->error));
	EXPECT_STREQ(self->error.message, "a group has 1 to 512 events, not 0");
	EXPECT_FALSE(xpmu_ask_group(self->model, &tracepoint, 1, 0, &self->error));
	EXPECT_STREQ(self->error.message, "event 0 is a tracepoint or breakpoint; leave it out");
	EXPECT_FALSE(xpmu_ask(self->model, "cycles", 0x80, &self->error));
	EXPECT_STREQ(self->error.message, "unknown flags 0x80");
	EXPECT_EQ(self->error.position, -1);
	EXPECT_FALSE(xpmu_ask(self->model, "cycles,,", 0, &self->error));
	EXPECT_EQ(self->error.position, 7);
	EXPECT_FALSE(xpmu_ask(self->model, "cycels", 0, NULL));
	EXPECT_FALSE(xpmu_open("z80", NULL));
}

TEST_F(a7, answer_outlives_its_model)
{
	self->answer = xpmu_ask(self->model, "cache-misses,cpu/event=4,period=99/", 0, NULL);
	xpmu_close(self->model);
	self->model = NULL;

	ASSERT_TRUE(self->answer);
	EXPECT_STREQ(self->answer->passes[0]->events[0]->name, "cache-misses");
	EXPECT_STREQ(self->answer->passes[0]->events[0]->approximation, "L1 data cache only");
	EXPECT_EQ(self->answer->passes[0]->events[1]->attr->sample_period, 99ULL);
}

TEST(every_listed_event_of_every_cpu_is_placed_under_its_name)
{
	const struct xpmu_event_info *event;
	unsigned int nr = 0;

	for (unsigned int cpu = 0; xpmu_cpu_name(cpu); cpu++) {
		struct xpmu_model *model = xpmu_open(xpmu_cpu_name(cpu), NULL);

		ASSERT_TRUE(model);
		for (unsigned int i = 0; (event = xpmu_list(model, i)); i++, nr++) {
			struct xpmu_answer *answer = xpmu_ask(model, event->name, 0, NULL);
			const struct xpmu_event_info *placed;

			/* One that needs another gets it, and comes after it. */
			ASSERT_TRUE(answer && answer->nr_passes == 1);
			ASSERT_EQ(answer->passes[0]->nr_events, answer->fits ? 1U : 2U);
			placed = answer->passes[0]->events[!answer->fits];
			EXPECT_STREQ(placed->name, event->name);
			EXPECT_EQ(memcmp(placed->attr, event->attr, sizeof(*event->attr)), 0);
			EXPECT_FALSE(placed->unknown);
			xpmu_answer_free(answer);
		}
		xpmu_close(model);
	}
	EXPECT_GT(nr, 200U);
}

TEST_HARNESS_MAIN
