// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The PMU's interrupt on the virt machine. A modelled PMU drives its PPI, an
 * SPI of its own, and an SPI that all CPUs share. The device tree names one of
 * the three, and the others stay masked.
 */
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "pmu.h"

#define SHARED_SPI	180
#define FIRST_SPI	181
#define MAX_CPUS	32

static qemu_irq ppis[MAX_CPUS];
/* The CPUs whose PMU is interrupting */
static uint32_t levels;

static void set_irq(void *gic, int cpu, int level)
{
	levels = deposit32(levels, cpu, 1, level);
	qemu_set_irq(ppis[cpu], level);
	qemu_set_irq(qdev_get_gpio_in(gic, FIRST_SPI + cpu), level);
	qemu_set_irq(qdev_get_gpio_in(gic, SHARED_SPI), levels != 0);
}

qemu_irq arm_pmu_virt_irq(ARMCPU *cpu, DeviceState *gic, qemu_irq ppi)
{
	int index = CPU(cpu)->cpu_index;

	if (!cpu->pmu_model || index >= MAX_CPUS)
		return ppi;

	ppis[index] = ppi;
	return qemu_allocate_irq(set_irq, gic, index);
}
