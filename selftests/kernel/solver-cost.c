// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu.time_solver=1: for each table, look for the set of events that keeps the
 * solver longest, and log how long. It runs at boot, while all tables are there.
 */
#include <linux/cleanup.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/prandom.h>
#include <linux/timekeeping.h>

#include "core/check.h"
#include "core/names.h"
#include "core/solver.h"

#define CLIMBS		6
#define STEPS		300

static bool time_solver;
module_param(time_solver, bool, 0444);
MODULE_PARM_DESC(time_solver, "1 logs the longest search that it can find for each table");

struct member {
	struct perf_event_attr attr;
	struct xpmu_request request;
	struct xpmu_option options[XPMU_MAX_OPTIONS];
};

struct climb {
	struct xpmu_check check;
	struct xpmu_unit unit;
	struct rnd_state random;
	struct xpmu_reason reason;
	struct member members[XPMU_MAX_EVENTS + 1];
	struct xpmu_problem problem;
	struct xpmu_solver solver;
	u64 longest;
	unsigned long nodes;
};

static u32 __init below(struct climb *climb, u32 limit)
{
	return prandom_u32_state(&climb->random) % limit;
}

/* A generic or named event, or one that a rule or a synonym is about. */
static void __init draw_attr(struct climb *climb, struct perf_event_attr *attr)
{
	const struct xpmu_table *table = climb->unit.table;
	u32 kind = below(climb, 4), nr_named = table->family->events.nr + table->events.nr;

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
}

static void __init draw(struct climb *climb, struct member *member)
{
	struct xpmu_mapping mapping = {
		.unit = &climb->unit, .attr = &member->attr, .per_task = true,
		.request = &member->request, .reason = &climb->reason,
	};

	do {
		draw_attr(climb, &member->attr);
		xpmu_reason_clear(&climb->reason);
		xpmu_request_init(&member->request, &member->attr, member->options);
	} while (xpmu_map(&mapping));
}

static u64 __init time_search(struct climb *climb)
{
	u64 before, began, took;

	guard(irqsave)();
	before = ktime_get_ns();
	began = ktime_get_ns();
	xpmu_solve(&climb->solver, &climb->problem, xpmu_all_events(&climb->problem));
	took = ktime_get_ns() - began;
	took -= min(took, began - before);

	if (took > climb->longest) {
		climb->longest = took;
		climb->nodes = climb->solver.nodes;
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
		problem->event[i] = &climb->members[i].request;
	}

	for (unsigned int step = 0; step < STEPS; step++) {
		struct xpmu_request **place = &problem->event[below(climb, problem->nr_events)];
		struct member *old = container_of(*place, struct member, request);
		u64 took;

		draw(climb, spare);
		*place = &spare->request;
		took = time_search(climb);
		if (took >= height) {
			height = took;
			spare = old;
		} else {
			*place = &old->request;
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

	xpmu_unit_init(&climb->unit, table);
	prandom_seed_state(&climb->random, 1);
	climb->problem.resources = table->resources.item;
	/* One too many, so that the search has to try everything. */
	climb->problem.nr_events = min(hweight32(table->counters) + 1U, XPMU_MAX_COUNTERS + 0U);

	for (unsigned int i = 0; i < CLIMBS; i++) {
		climb_once(climb);
		cond_resched();
	}
	pr_info("xpmu: solver: table=%s ns=%llu nodes=%lu bound=%llu\n", table->name,
		climb->longest, climb->nodes, xpmu_search_bound(&climb->check));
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
