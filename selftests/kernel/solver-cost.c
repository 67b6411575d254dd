// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu.time_solver=1: for each table, look for the set of events that keeps the
 * solver longest, and log how long.
 */
#include <linux/cleanup.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/prandom.h>
#include <linux/timekeeping.h>

#include "core/diag/model/check.h"
#include "core/model/solver.h"

#define STEPS		1000
/* The long searches are rare, and need events that have several branches. */
#define CLIMBS		300
#define PLAIN_CLIMBS	4

static bool time_solver;
module_param(time_solver, bool, 0444);
MODULE_PARM_DESC(time_solver, "1 logs the longest search that it can find for each table");

struct member {
	struct perf_event_attr attr;
	struct xpmu_mapping mapping;
};

struct climb {
	struct xpmu_check check;
	struct xpmu_caps caps;
	struct rnd_state random;
	struct member members[XPMU_MAX_EVENTS + 1];
	struct xpmu_problem problem;
	struct xpmu_solver solver;
	u64 longest;
	unsigned long steps;
};

static u32 __init below(struct climb *climb, u32 limit)
{
	return prandom_u32_state(&climb->random) % limit;
}

/* A generic or named event, or one that a rule or a synonym is about. */
static void __init draw_attr(struct climb *climb, struct perf_event_attr *attr)
{
	const struct xpmu_table *table = climb->caps.table;
	u32 kind = below(climb, 4), nr_named = xpmu_table_nr_events(table);

	*attr = (struct perf_event_attr){ .type = PERF_TYPE_RAW };
	if (kind == 0 && table->rules.nr) {
		attr->config = table->rules.item[below(climb, table->rules.nr)].code;
	} else if (kind == 1 && table->synonyms.nr) {
		attr->config = table->synonyms.item[below(climb, table->synonyms.nr)].code[0];
	} else if (kind == 2 && nr_named) {
		const struct xpmu_named_event *event;

		event = xpmu_table_event_at(table, below(climb, nr_named));
		attr->config = event->code;
		attr->config1 = event->config1;
	} else {
		xpmu_generic_event(below(climb, XPMU_GENERIC_EVENTS), attr);
	}

	/* All of these make claims on some CPU. A draw that does not map is thrown away. */
	if (!below(climb, 4))
		attr->config ^= BIT_ULL(below(climb, 64));
	if (!below(climb, 8))
		attr->config1 = 1 + below(climb, 4);
	if (!below(climb, 4))
		attr->exclude_kernel = true;
	if (!below(climb, 8))
		attr->precise_ip = 1 + below(climb, XPMU_MOST_PRECISE);
	if (!below(climb, 16)) {
		attr->sample_type = PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | BIT(3 + below(climb, 4));
	}
}

static void __init draw(struct climb *climb, struct member *member)
{
	do
		draw_attr(climb, &member->attr);
	while (xpmu_map(&member->mapping, &climb->caps, &member->attr, NULL, true, NULL));
}

/* Events that are nearly alike compete for the most, and random draws seldom give those. */
static void __init draw_near(struct climb *climb, struct member *member)
{
	const struct xpmu_problem *problem = &climb->problem;

	member->attr = *problem->event[below(climb, problem->nr_events)]->attr;
	if (below(climb, 4))
		member->attr.config ^= BIT_ULL(below(climb, below(climb, 2) ? 24 : 64));
	if (xpmu_map(&member->mapping, &climb->caps, &member->attr, NULL, true, NULL))
		draw(climb, member);
}

static u64 __init time_search(struct climb *climb)
{
	u64 before, began, took;

	guard(irqsave)();
	before = ktime_get_ns();
	began = ktime_get_ns();
	xpmu_solve(&climb->solver, &climb->problem);
	took = ktime_get_ns() - began;
	took -= min(took, began - before);

	if (took > climb->longest) {
		climb->longest = took;
		climb->steps = climb->solver.steps;
	}
	return took;
}

/* From a random set, keep each exchange of one event that makes the search no shorter. */
static void __init climb_once(struct climb *climb)
{
	struct xpmu_problem *problem = &climb->problem;
	struct member *spare = &climb->members[problem->nr_events];
	u64 height = 0;

	for (unsigned int i = 0; i < problem->nr_events; i++) {
		draw(climb, &climb->members[i]);
		problem->event[i] = &climb->members[i].mapping.constraint;
	}

	for (unsigned int step = 0; step < STEPS; step++) {
		struct xpmu_constraint **place = &problem->event[below(climb, problem->nr_events)];
		struct member *old = container_of(*place, struct member, mapping.constraint);
		u64 took;

		if (step % 2)
			draw_near(climb, spare);
		else
			draw(climb, spare);
		*place = &spare->mapping.constraint;
		took = time_search(climb);
		if (took >= height) {
			height = took;
			spare = old;
		} else {
			*place = &old->mapping.constraint;
		}
	}
}

static void __init ignore_fault(struct xpmu_check *check, const char *fault)
{
}

static void __init time_table(struct climb *climb, const struct xpmu_table *table)
{
	memset(climb, 0, sizeof(*climb));
	climb->check.table = table;
	climb->check.report = ignore_fault;
	if (!xpmu_check_table(&climb->check))
		return;

	xpmu_caps_init(&climb->caps, table);
	prandom_seed_state(&climb->random, 1);
	climb->problem.resources = table->resources.item;

	/* One event too many is soon refused, so most climbs are for sets that might fit. */
	for (unsigned int i = 0; i < (climb->check.branches > 1 ? CLIMBS : PLAIN_CLIMBS); i++) {
		int nr = hweight_long(table->counters) + 1 - i % 4;

		climb->problem.nr_events = clamp(nr, 1, XPMU_MAX_COUNTERS);
		climb_once(climb);
		cond_resched();
	}
	pr_info("xpmu: solver: table=%s ns=%llu steps=%lu bound=%llu\n", table->name,
		climb->longest, climb->steps, xpmu_search_bound(&climb->check));
}

static int __init time_tables(void)
{
	if (!time_solver)
		return 0;

	struct climb *climb __free(kvfree) = kvmalloc(sizeof(*climb), GFP_KERNEL);

	if (!climb)
		return -ENOMEM;

	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next)
		time_table(climb, link->table);
	return 0;
}
late_initcall(time_tables);
