// SPDX-License-Identifier: GPL-2.0
/*
 * Fail one allocation of an initcall, which Linux's own fault injection cannot reach.
 * Each try costs a boot, so a place that allocates many times counts once.
 */
#define pr_fmt(fmt) "xpmu-scarcity: " fmt

#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/moduleparam.h>
#include <linux/sched.h>
#include <linux/stacktrace.h>
#include <trace/events/initcall.h>

#include "scarcity.h"

#define FRAMES		32
#define MAX_PLACES	1024

static char *scarce_initcall;
module_param(scarce_initcall, charp, 0);
MODULE_PARM_DESC(scarce_initcall, "the initcall in which an allocation fails");

static unsigned int scarce_place;
module_param(scarce_place, uint, 0);
MODULE_PARM_DESC(scarce_place, "which of its call stacks that allocate, from 1; 0 lists them");

static struct task_struct *victim;
static u32 places[MAX_PLACES];
static unsigned int nr_places;

static bool is_new_place(u32 hash)
{
	for (unsigned int i = 0; i < nr_places; i++)
		if (places[i] == hash)
			return false;

	if (WARN_ON_ONCE(nr_places == MAX_PLACES))
		return false;
	places[nr_places++] = hash;
	return true;
}

bool xpmu_allocation_fails(gfp_t flags)
{
	unsigned long stack[FRAMES];
	unsigned int depth;

	/* Those who want no warning have a way out: the allocators themselves, and kmemleak. */
	if (current != victim || !in_task() || flags & (__GFP_NOFAIL | __GFP_NOWARN))
		return false;

	depth = stack_trace_save(stack, FRAMES, 0);
	if (!is_new_place(jhash(stack, depth * sizeof(*stack), 0)) ||
	    (scarce_place && nr_places != scarce_place))
		return false;

	pr_info("place %u:\n", nr_places);
	stack_trace_print(stack, depth, 0);
	return scarce_place;
}

static void initcall_starts(void *unused, initcall_t initcall)
{
	char name[KSYM_NAME_LEN];

	snprintf(name, sizeof(name), "%ps", initcall);
	victim = strcmp(name, scarce_initcall) ? NULL : current;
}

static int __init scarcity_init(void)
{
	return scarce_initcall ? register_trace_initcall_start(initcall_starts, NULL) : 0;
}

/* The PMUs of POWER and x86 are probed in early initcalls. */
console_initcall(scarcity_init);
