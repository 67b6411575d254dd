// SPDX-License-Identifier: GPL-2.0
/* Times when the registers lose what the core takes them to hold. */
#include <linux/cpu_pm.h>

#include "counter.h"

static struct perf_event *pop_event(struct xpmu_cpu *cpu, u32 *counters)
{
	return to_perf_event(cpu->plan.event[xpmu_pop_bit(counters)]);
}

/* Stopping an event leaves its total, and the rest of its period, in memory. */
static void power_down(struct xpmu_cpu *cpu)
{
	xpmu_pause(cpu);
	cpu->suspended = cpu->plan.running;
	for (u32 todo = cpu->suspended; todo;)
		xpmu_stop(cpu, pop_event(cpu, &todo));
	xpmu_resume(cpu);
}

static void power_up(struct xpmu_cpu *cpu, const struct xpmu_unit *unit)
{
	xpmu_pause(cpu);
	cpu->ops->reset(unit);
	xpmu_forget_registers(cpu);
	while (cpu->suspended) {
		struct perf_event *event = pop_event(cpu, &cpu->suspended);

		xpmu_start(cpu, event);
		xpmu_update_userpage(event);
	}
	xpmu_resume(cpu);
}

/* Deep idle and system sleep both come here, on the CPU concerned and with interrupts off. */
static int power_changes(struct notifier_block *notifier, unsigned long change, void *unused)
{
	struct xpmu *xpmu = container_of(notifier, struct xpmu, power);
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);

	if (!cpu->ops)
		return NOTIFY_DONE;

	if (change == CPU_PM_ENTER)
		power_down(cpu);
	else if (change == CPU_PM_EXIT || change == CPU_PM_ENTER_FAILED)
		power_up(cpu, &xpmu->unit);
	return NOTIFY_OK;
}

void xpmu_power_setup(struct xpmu *xpmu)
{
	xpmu->power.notifier_call = power_changes;
	cpu_pm_register_notifier(&xpmu->power);
}

u32 xpmu_give_up_values(struct xpmu *xpmu)
{
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);
	struct xpmu_plan *plan = &cpu->plan;

	xpmu_hold(cpu);
	plan->new_value |= plan->free;
	for (u32 todo = plan->free; todo;)
		plan->value[xpmu_pop_bit(&todo)] = 0;
	xpmu_release(cpu);
	return plan->free;
}
