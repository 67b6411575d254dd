// SPDX-License-Identifier: GPL-2.0
/* Idle states, system sleep and shutdown, in which the registers lose their contents. */
#include <linux/cpu_pm.h>
#include <linux/reboot.h>
#include <linux/smp.h>

#include "counter.h"

/* Stopping an event leaves its total, and the rest of its period, in memory. */
void xpmu_save_counters(struct xpmu_cpu *cpu)
{
	struct xpmu_schedule *sched = &cpu->sched;
	unsigned long running;

	lockdep_assert_irqs_disabled();
	xpmu_pause(cpu);
	running = sched->running;
	for (unsigned long todo = running; todo;)
		xpmu_event_stop(cpu, xpmu_pop_event(cpu, &todo));

	/*
	 * Mark the registers as lost before restarting the events, or continue_without_reload()
	 * could rely on a counter's old value.
	 */
	cpu->started = 0;
	sched->new_config = sched->counters;
	sched->new_value = sched->counters;

	while (running)
		xpmu_event_start(cpu, xpmu_pop_event(cpu, &running));
}

void xpmu_restore_counters(struct xpmu *xpmu)
{
	xpmu->ops->reset(&xpmu->caps);
	xpmu_pmu_enable(&xpmu->pmu);
}

/* Deep idle and system sleep both come here, on the CPU concerned and with interrupts off. */
static int notify_power(struct notifier_block *notifier, unsigned long change, void *unused)
{
	struct xpmu *xpmu = container_of(notifier, struct xpmu, power);
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);

	if (change == CPU_PM_ENTER && cpu->ops && !cpu->powered_down) {
		cpu->powered_down = true;
		xpmu_save_counters(cpu);
	} else if ((change == CPU_PM_EXIT || change == CPU_PM_ENTER_FAILED) && cpu->powered_down) {
		cpu->powered_down = false;
		xpmu_restore_counters(xpmu);
	}
	return NOTIFY_OK;
}

static void stop_for_good(void *info)
{
	struct xpmu *xpmu = info;
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);

	if (cpu->ops) {
		xpmu_save_counters(cpu);
		xpmu->ops->reset(&xpmu->caps);
	}
}

/*
 * Clear all counters, in a pause that never ends. After a kexec, the next kernel would take an
 * encoding that was left in one as a sign that the firmware uses it. And perf leaves tasks' events
 * running, which would interrupt that kernel, or write records into its memory.
 */
static int notify_reboot(struct notifier_block *notifier, unsigned long how, void *unused)
{
	struct xpmu *xpmu = container_of(notifier, struct xpmu, reboot);

	on_each_cpu_mask(&xpmu->cpus, stop_for_good, xpmu, true);
	return NOTIFY_OK;
}

void xpmu_power_setup(struct xpmu *xpmu)
{
	/* This runs last, when perf has taken the CPUs' events off. */
	xpmu->reboot.priority = INT_MIN;
	xpmu->reboot.notifier_call = notify_reboot;
	register_reboot_notifier(&xpmu->reboot);

	xpmu->power.notifier_call = notify_power;
	cpu_pm_register_notifier(&xpmu->power);
}

void xpmu_power_free(struct xpmu *xpmu)
{
	cpu_pm_unregister_notifier(&xpmu->power);
	unregister_reboot_notifier(&xpmu->reboot);
}
