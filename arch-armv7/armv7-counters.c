// SPDX-License-Identifier: GPL-2.0
/* The backend's operations on the ARMv7 registers. */
#include <linux/bitfield.h>

#include "armv7.h"
#include "regs.h"

u32 armv7_probe_counters(void)
{
	/* A hypervisor may keep some for itself. */
	u32 nr = FIELD_GET(PMCR_N, read_sysreg(PMCR));

	return ARMV7_COUNTERS(min_t(u32, nr, XPMU_MAX_COUNTERS - 1));
}

/* This also keeps the cycle counter's divider off. */
static void armv7_pause(void)
{
	write_sysreg(0, PMCR);
	isb();
}

static void armv7_resume(void)
{
	isb();
	write_sysreg(PMCR_E, PMCR);
}

static void armv7_reset(const struct xpmu_unit *unit)
{
	armv7_pause();
	write_sysreg(~0U, PMCNTENCLR);
	write_sysreg(~0U, PMINTENCLR);
	write_sysreg(~0U, PMOVSR);
	isb();

	/* Once and for all: a stopped counter does not overflow. */
	write_sysreg(armv7_to_hardware(unit->counters), PMINTENSET);
	isb();
}

static void armv7_program(const struct xpmu_plan *plan, u32 config, u32 value, u32 toggled)
{
	if (value & BIT(ARMV7_CYCLE_COUNTER))
		write_sysreg(plan->value[ARMV7_CYCLE_COUNTER], PMCCNTR);
	value &= ~BIT(ARMV7_CYCLE_COUNTER);

	for (u32 todo = config | value; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		armv7_select(counter);
		if (config & BIT(counter))
			write_sysreg(plan->config[counter], PMXEVTYPER);
		if (value & BIT(counter))
			write_sysreg(plan->value[counter], PMXEVCNTR);
	}

	if (toggled & ~plan->running)
		write_sysreg(armv7_to_hardware(toggled & ~plan->running), PMCNTENCLR);
	if (toggled & plan->running)
		write_sysreg(armv7_to_hardware(toggled & plan->running), PMCNTENSET);
}

/* Before PMUv2 the cycle counter has no type, and selecting it is unpredictable. */
static void armv7_program_pmuv1(const struct xpmu_plan *plan, u32 config, u32 value, u32 toggled)
{
	armv7_program(plan, config & ~BIT(ARMV7_CYCLE_COUNTER), value, toggled);
}

static u64 armv7_read(unsigned int counter)
{
	if (counter == ARMV7_CYCLE_COUNTER)
		return read_sysreg(PMCCNTR);

	armv7_select(counter);
	return read_sysreg(PMXEVCNTR);
}

static u32 armv7_ack(void)
{
	u32 flags = read_sysreg(PMOVSR);

	write_sysreg(flags, PMOVSR);
	return armv7_from_hardware(flags);
}

#define ARMV7_OPS				\
	.reset		= armv7_reset,		\
	.pause		= armv7_pause,		\
	.resume		= armv7_resume,		\
	.read		= armv7_read,		\
	.ack		= armv7_ack,		\
	.cpu_up		= armv7_enable_irq,	\
	.cpu_down	= armv7_disable_irq

const struct xpmu_ops armv7_pmuv1_ops = { ARMV7_OPS, .program = armv7_program_pmuv1 };
const struct xpmu_ops armv7_pmuv2_ops = { ARMV7_OPS, .program = armv7_program };
