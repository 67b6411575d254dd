/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The emulated PMUs of ARM cores, as the rest of QEMU sees them.
 *
 * Unlike QEMU's own PMU, these count without -icount, know branches, loads,
 * stores and exceptions, and can fail as real boards do. A CPU keeps QEMU's
 * own unless it has pmu-model=on. The functions here may be called for either.
 */
#ifndef ARM_PMU_H
#define ARM_PMU_H

#include "cpu.h"

void arm_pmu_add_properties(struct Object *cpu);

/* Call the first before QEMU defines the CPU's registers, and the second to override them. */
bool arm_pmu_realize(ARMCPU *cpu, Error **errp);
void arm_pmu_define_registers(ARMCPU *cpu);

void arm_pmu_reset(ARMCPU *cpu);
void arm_pmu_power_down(ARMCPU *cpu);

/* The line that @cpu's PMU drives on the virt machine. QEMU's own PMU drives only @ppi. */
qemu_irq arm_pmu_virt_irq(ARMCPU *cpu, DeviceState *gic, qemu_irq ppi);

#endif /* ARM_PMU_H */
