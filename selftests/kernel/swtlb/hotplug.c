// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU's e500 board has no power controller, so Linux would never take a CPU
 * offline there. Let an offline CPU wait in a loop instead.
 */
#include <linux/init.h>
#include <linux/sched/hotplug.h>
#include <linux/smp.h>
#include <mm/mmu_decl.h>

static int (*start_for_the_first_time)(int cpu);

/* When this returns, the CPU starts up again. */
static void park(void)
{
	unsigned int cpu = smp_processor_id();

	local_irq_disable();
	idle_task_exit();
	generic_set_cpu_dead(cpu);
	while (!generic_check_cpu_restart(cpu))
		cpu_relax();

	/* It has missed every flush since, and Linux counts on a reset to have emptied the TLB. */
	_tlbil_all();
}

static int start(int cpu)
{
	if (!is_cpu_dead(cpu))
		return start_for_the_first_time(cpu);

	generic_set_cpu_up(cpu);
	return 0;
}

/* Before the CPUs get their files in sysfs */
static int __init parking_init(void)
{
	if (!smp_ops || smp_ops->cpu_offline_self)
		return 0;

	start_for_the_first_time = smp_ops->kick_cpu;
	smp_ops->kick_cpu = start;
	smp_ops->cpu_offline_self = park;
	return 0;
}
arch_initcall(parking_init);
