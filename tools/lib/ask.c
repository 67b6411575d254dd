// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "parse.h"
#include "question.h"

struct owned_answer {
	struct xpmu_answer answer;
	struct xpmu_arena arena;
};

static struct xpmu_answer *out_of_memory(struct xpmu_error *error)
{
	xpmu_error_set(error, XPMU_NO_POSITION, "out of memory");
	return NULL;
}

static struct xpmu_answer *answer_question(struct xpmu_question *question)
{
	struct owned_answer *owned = xpmu_arena_alloc(&question->arena, 1, sizeof(*owned));

	if (!owned)
		return NULL;

	question->answer = &owned->answer;
	xpmu_vet(question);
	xpmu_split(&question->split);
	xpmu_lay_out(question);

	owned->arena = question->arena;
	if (!question->arena.exhausted)
		return &owned->answer;
	xpmu_arena_free(question->arena);
	return NULL;
}

static struct xpmu_answer *ask(const struct xpmu_model *model, const struct xpmu_spec *specs,
			       unsigned int nr, unsigned int flags, struct xpmu_error *error)
{
	unsigned int most = nr + XPMU_MAX_RESOURCES;
	struct xpmu_question *question;
	struct xpmu_answer *answer;

	if (flags & ~XPMU_SYSTEM_WIDE) {
		xpmu_error_set(error, XPMU_NO_POSITION, "unknown flags 0x%x",
			       flags & ~XPMU_SYSTEM_WIDE);
		return NULL;
	}

	question = calloc(1, sizeof(*question) + most * sizeof(*question->entry));
	if (!question)
		return out_of_memory(error);

	question->model = model;
	question->per_task = !(flags & XPMU_SYSTEM_WIDE);
	question->fitter.table = model->caps.table;
	question->nr_entries = nr;
	question->most_entries = most;
	for (unsigned int i = 0; i < nr; i++) {
		question->entry[i].spec = specs[i];
		question->entry[i].index = (int)i;
	}

	answer = answer_question(question);
	free(question);
	return answer ?: out_of_memory(error);
}

struct xpmu_answer *xpmu_ask(const struct xpmu_model *model, const char *events,
			     unsigned int flags, struct xpmu_error *error)
{
	struct xpmu_spec *specs = calloc(XPMU_LIST_LIMIT, sizeof(*specs));
	struct xpmu_answer *answer;
	unsigned int nr;

	if (!specs)
		return out_of_memory(error);

	nr = xpmu_parse(model, events, specs, error);
	answer = nr ? ask(model, specs, nr, flags, error) : NULL;
	free(specs);
	return answer;
}

static bool check_group(const struct perf_event_attr *const *attrs, unsigned int nr,
			struct xpmu_error *error)
{
	if (!nr || nr > XPMU_LIST_LIMIT)
		return xpmu_fail(error, XPMU_NO_POSITION, "a group has 1 to %d events, not %u",
				 XPMU_LIST_LIMIT, nr);

	for (unsigned int i = 0; i < nr; i++) {
		if (attrs[i]->type == PERF_TYPE_TRACEPOINT ||
		    attrs[i]->type == PERF_TYPE_BREAKPOINT)
			return xpmu_fail(error, XPMU_NO_POSITION,
					 "event %u is a tracepoint or breakpoint; leave it out", i);
		if (attrs[i]->size && attrs[i]->size < PERF_ATTR_SIZE_VER0)
			return xpmu_fail(error, XPMU_NO_POSITION, "event %u has a size of only %u",
					 i, attrs[i]->size);
	}
	return true;
}

struct xpmu_answer *xpmu_ask_group(const struct xpmu_model *model,
				   const struct perf_event_attr *const *attrs, unsigned int nr,
				   unsigned int flags, struct xpmu_error *error)
{
	struct xpmu_answer *answer;
	struct xpmu_spec *specs;

	if (!check_group(attrs, nr, error))
		return NULL;

	specs = calloc(nr, sizeof(*specs));
	if (!specs)
		return out_of_memory(error);

	for (unsigned int i = 0; i < nr; i++) {
		xpmu_spec_from_attr(&specs[i], attrs[i]);
		specs[i].group = 1;
	}
	answer = ask(model, specs, nr, flags, error);
	free(specs);
	return answer;
}

void xpmu_answer_free(struct xpmu_answer *answer)
{
	if (answer)
		xpmu_arena_free(((struct owned_answer *)answer)->arena);
}
