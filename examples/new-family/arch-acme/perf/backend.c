// SPDX-License-Identifier: GPL-2.0
/* The operations, and the probe. core/backend.h has the contract of each. */
#include <linux/cleanup.h>
#include <linux/irqflags.h>
#include <asm/irq_regs.h>

#include "arch-acme/family.h"
#include "core/backend.h"
#include "device.h"

static struct xpmu acme;

static void acme_pause(void)
{
	acme_write(ACME_RUN, 0);
}

static void acme_resume(void)
{
	acme_write(ACME_RUN, 1);
}

static void acme_reset(const struct xpmu_caps *caps)
{
	acme_pause();
	acme_write(ACME_ENABLE, 0);
	acme_write(ACME_OVERFLOW, ~0U);
}

/* Write all that the masks name, whatever the registers hold. Leave other counters alone. */
static void acme_program(const struct xpmu_schedule *sched, unsigned long config,
			 unsigned long value, unsigned long toggled)
{
	for (unsigned long todo = config | value; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		if (config & BIT(counter))
			acme_write(ACME_SELECT0 + counter, sched->config[counter]);
		if (value & BIT(counter))
			acme_write(ACME_COUNT0 + counter, sched->value[counter]);
	}
	if (toggled)
		acme_write(ACME_ENABLE, sched->running);
}

static u64 acme_read_counter(unsigned int counter)
{
	return acme_read(ACME_COUNT0 + counter);
}

static unsigned long acme_ack(void)
{
	u32 overflowed = acme_read(ACME_OVERFLOW);

	acme_write(ACME_OVERFLOW, overflowed);
	return overflowed;
}

static void acme_interrupt(void)
{
	xpmu_overflow(&acme, get_irq_regs());
}

static void acme_cpu_up(struct xpmu *xpmu, unsigned int cpu)
{
	acme_connect(acme_interrupt);
}

static void acme_cpu_down(struct xpmu *xpmu, unsigned int cpu)
{
	acme_connect(NULL);
}

static const struct xpmu_ops acme_ops = {
	.reset		= acme_reset,
	.pause		= acme_pause,
	.resume		= acme_resume,
	.program	= acme_program,
	.read		= acme_read_counter,
	.ack		= acme_ack,
	.cpu_up		= acme_cpu_up,
	.cpu_down	= acme_cpu_down,
};

static int __init acme_probe(void)
{
	u32 id;

	if (!xpmu_enabled())
		return 0;

	scoped_guard(irqsave)
		id = acme_read(ACME_ID);
	if (!id || !xpmu_identify(&acme.caps, ACME_BACKEND, "ID", id, 0))
		return 0;

	acme.ops = &acme_ops;
	cpumask_copy(&acme.cpus, cpu_possible_mask);
	return xpmu_register(&acme);
}
device_initcall(acme_probe);
