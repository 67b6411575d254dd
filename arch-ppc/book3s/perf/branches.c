// SPDX-License-Identifier: GPL-2.0
/*
 * The branch history buffer (BHRB), newest entry first. A branch to a register
 * takes two entries, its target and then itself; any other only the one.
 */
#include <linux/percpu.h>
#include <linux/uaccess.h>
#include <asm/code-patching.h>

#include "samples.h"

#define DEPTH		32
#define MISPREDICTED	BIT_ULL(0)
#define IS_TARGET	BIT_ULL(1)
#define ADDRESS		GENMASK_ULL(63, 2)

struct history {
	struct perf_branch_stack stack;
	struct perf_branch_entry entries[DEPTH];
};

static DEFINE_PER_CPU(struct history, histories);

/* The target that is written in the instruction; 0 if that cannot be read. */
static u64 immediate_target(u64 address)
{
	u32 instruction;
	long unread;
	u64 target;

	if (is_kernel_addr(address))
		unread = copy_from_kernel_nofault(&instruction, (void *)address,
						  sizeof(instruction));
	else
		unread = copy_from_user_nofault(&instruction, (void __user *)address,
						sizeof(instruction));
	if (unread)
		return 0;

	/* branch_target() computes a relative target from the address of our copy. */
	target = branch_target(&instruction);
	if (target && !(instruction & BRANCH_ABSOLUTE))
		target += address - (u64)&instruction;
	return target;
}

/*
 * Filter by the privilege level of the branch's target. If the kernel's branches are not wanted,
 * hide a source address that is in the kernel.
 */
static bool keep(struct perf_branch_entry *branch, u64 levels)
{
	bool kernel = levels & PERF_SAMPLE_BRANCH_KERNEL, user = levels & PERF_SAMPLE_BRANCH_USER;

	if (!(is_kernel_addr(branch->to ?: branch->from) ? kernel : user))
		return false;

	if (!kernel && is_kernel_addr(branch->from))
		branch->from = 0;
	return true;
}

struct perf_branch_stack *ppc_read_branches(const struct perf_event *event)
{
	struct history *history = this_cpu_ptr(&histories);
	unsigned int index = 0, nr = 0;
	u64 entry;

	while (index < DEPTH && (entry = read_bhrb(index++))) {
		struct perf_branch_entry *branch = &history->entries[nr];

		if (!(entry & ADDRESS))
			continue;

		*branch = (struct perf_branch_entry){
			.mispred = entry & MISPREDICTED,
			.predicted = !(entry & MISPREDICTED),
		};
		if (entry & IS_TARGET) {
			/* Its source may have been lost, or pushed out. */
			branch->to = entry & ADDRESS;
			if (!(read_bhrb(index) & IS_TARGET))
				branch->from = read_bhrb(index++) & ADDRESS;
		} else {
			branch->from = entry & ADDRESS;
			branch->to = immediate_target(branch->from);
		}
		nr += keep(branch, event->attr.branch_sample_type);
	}

	history->stack.nr = nr;
	history->stack.hw_idx = -1ULL;
	return &history->stack;
}
