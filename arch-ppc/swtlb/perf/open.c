// SPDX-License-Identifier: GPL-2.0
/* A miss handler takes the detour through its hook only while an event of its side exists. */
#include <linux/cleanup.h>
#include <linux/mutex.h>
#include <linux/ptrace.h>
#include <linux/sched/task.h>
#include <linux/smp.h>

#include <asm/code-patching.h>
#include <asm/tlbflush.h>
#include <mm/mmu_decl.h>

#include "driver.h"

static DEFINE_MUTEX(patching);
static unsigned int users[2];
static ppc_inst_t displaced[2];

static int take_detour(unsigned int side)
{
	s32 *site = xpmu_swtlb_detours[side].site;
	int err;

	guard(mutex)(&patching);
	if (!users[side]) {
		displaced[side] = ppc_inst_read((u32 *)patch_site_addr(site));
		err = patch_branch_site(site, xpmu_swtlb_detours[side].hook, 0);
		if (err)
			return err;
		kick_all_cpus_sync();
	}
	users[side]++;
	return 0;
}

static void leave_detour(unsigned int side)
{
	guard(mutex)(&patching);
	/* If unpatching fails, keep the count at 1, since the handler is still patched. */
	if (users[side] > 1 ||
	    !patch_instruction_site(xpmu_swtlb_detours[side].site, displaced[side]))
		users[side]--;
}

static void flush_this_cpu(void *unused)
{
	_tlbil_all();
}

static void flush_task(struct task_struct *task)
{
	task_lock(task);
	if (task->mm)
		flush_tlb_mm(task->mm);
	task_unlock(task);
}

/* perf asks whether the caller may watch the task or the CPU only after it has asked us. */
static bool may_watch(struct task_struct *task)
{
	if (task ? ptrace_may_access(task, PTRACE_MODE_READ_REALCREDS) :
		   sysctl_perf_event_paranoid <= 0)
		return true;
	return perfmon_capable();
}

static int flush_target(struct perf_event *event, struct xpmu_reason *reason)
{
	struct task_struct *task = event->hw.target;

	if (!may_watch(task))
		return xpmu_refuse(reason, -EACCES, "flush: you may not watch that %s",
				   task ? "task" : "CPU");

	if (task)
		flush_task(task);
	else
		smp_call_function_single(event->cpu, flush_this_cpu, NULL, true);
	return 0;
}

static unsigned int side_of(const struct perf_event *event)
{
	const struct xpmu_table *table = to_xpmu(event->pmu)->caps.table;
	const struct xpmu_map_entry *entry = xpmu_map_entry(table, &event->attr);

	return (entry ? entry->code : event->attr.config) & SWTLB_INSTRUCTION;
}

static bool asks_for_flush(const struct perf_event *event)
{
	return !event->parent && event->attr.type == event->pmu->type &&
	       event->attr.config & SWTLB_FLUSH;
}

int swtlb_open(struct perf_event *event, struct xpmu_reason *reason)
{
	int err = asks_for_flush(event) ? flush_target(event, reason) : 0;

	if (err)
		return err;

	err = take_detour(side_of(event));
	return err ? xpmu_refuse(reason, err, "the TLB miss handler cannot be patched") : 0;
}

void swtlb_close(struct perf_event *event)
{
	leave_detour(side_of(event));
}
