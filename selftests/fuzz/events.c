// SPDX-License-Identifier: GPL-2.0
/*
 * A libFuzzer target for event lists. Besides not crashing, the library must
 * point at each mistake, and must take back each group that it prints.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <xpmu.h>

#include "steady.h"

static void check_pass(const struct xpmu_model *model, const struct xpmu_pass *pass)
{
	struct xpmu_answer *again = xpmu_ask(model, pass->group, 0, NULL);

	assert(!strpbrk(pass->group, "' \t\n"));
	assert(again && again->fits && !again->reordered && again->nr_passes == 1);
	assert(!strcmp(again->passes[0]->group, pass->group));
	assert(again->passes[0]->nr_events == pass->nr_events);

	for (unsigned int i = 0; i < pass->nr_events; i++) {
		const struct xpmu_event_info *event = again->passes[0]->events[i];

		assert(event->code == pass->events[i]->code);
		assert(event->attr->config == pass->events[i]->attr->config);
		assert(event->attr->exclude_user == pass->events[i]->attr->exclude_user);
		assert(event->attr->pinned == pass->events[i]->attr->pinned);
	}
	xpmu_answer_free(again);
}

static void ask(const struct xpmu_model *model, const char *text)
{
	struct xpmu_error error = { .position = -1 };
	struct xpmu_answer *answer = xpmu_ask(model, text, 0, &error);

	if (!answer) {
		assert(error.message[0] && !strchr(error.message, '\n'));
		assert(error.position >= 0 && (size_t)error.position <= strlen(text));
		return;
	}

	assert(answer->fits ? answer->nr_passes : answer->nr_conflict && answer->reason[0]);
	for (unsigned int i = 0; i < answer->nr_passes; i++)
		check_pass(model, answer->passes[i]);
	xpmu_answer_free(answer);
}

int test_input(const uint8_t *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int test_input(const uint8_t *data, size_t size)
{
	static struct xpmu_model *plain, *constrained;
	char *text = strndup((const char *)data, size);

	limit_time_of_input();
	if (!plain) {
		plain = xpmu_open("cortex-a8", NULL);
		constrained = xpmu_open("test-constraints", NULL);
	}
	assert(text && plain && constrained);

	ask(size % 2 ? plain : constrained, text);
	free(text);
	return 0;
}
