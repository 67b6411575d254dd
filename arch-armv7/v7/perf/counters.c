// SPDX-License-Identifier: GPL-2.0
/* The backend's operations on the ARMv7 registers. */
#include "arch-armv7/perf/counters.h"
#include "arch-armv7/perf/regs.h"
#include "arch-armv7/v7/model/armv7.h"

/* Point PMXEVTYPER and PMXEVCNTR at a counter. An interrupt could point them elsewhere. */
static inline void armv7_select(unsigned int counter)
{
	lockdep_assert_irqs_disabled();
	write_sysreg((counter - 1) & 31, PMSELR);
	isb();
}

u32 armv7_probe_counters(void)
{
	/* A hypervisor may keep some for itself. */
	u32 nr = (read_sysreg(PMCR) & PMCR_N) >> __ffs(PMCR_N);

	return ARMV7_COUNTERS(nr < ARMV7_MAX_EVENT_COUNTERS ? nr : ARMV7_MAX_EVENT_COUNTERS);
}

/* This also keeps the cycle counter's divider off. */
void armv7_pause(void)
{
	write_sysreg(0, PMCR);
	isb();
}

void armv7_resume(void)
{
	isb();
	write_sysreg(PMCR_E, PMCR);
}

void armv7_reset(const struct xpmu_caps *caps)
{
	if (caps->features & ARMV7_SECURE_USER)
		write_sysreg(read_sysreg(SDER) | SDER_SUNIDEN, SDER);

	armv7_pause();
	write_sysreg(~0U, PMCNTENCLR);
	write_sysreg(~0U, PMINTENCLR);
	write_sysreg(~0U, PMOVSR);
	isb();
}

void armv7_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		   unsigned long toggled)
{
	if (value & BIT(ARMV7_CYCLE_COUNTER))
		write_sysreg(sched->value[ARMV7_CYCLE_COUNTER], PMCCNTR);
	value &= ~BIT(ARMV7_CYCLE_COUNTER);

	for (unsigned long todo = config | value; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		armv7_select(counter);
		if (config & BIT(counter))
			write_sysreg(sched->config[counter], PMXEVTYPER);
		if (value & BIT(counter))
			write_sysreg(sched->value[counter], PMXEVCNTR);
	}

	if (toggled & ~sched->running)
		write_sysreg(armv7_to_hardware(toggled & ~sched->running), PMCNTENCLR);

	if (toggled & sched->running) {
		write_sysreg(armv7_interrupt_enables(sched), PMINTENSET);
		write_sysreg(armv7_to_hardware(toggled & sched->running), PMCNTENSET);
	}
}

/* Before PMUv2 the cycle counter has no type, and selecting it is unpredictable. */
void armv7_program_pmuv1(const struct xpmu_schedule *sched, unsigned long config,
			 unsigned long value, unsigned long toggled)
{
	armv7_program(sched, config & ~BIT(ARMV7_CYCLE_COUNTER), value, toggled);
}

u64 armv7_read(unsigned int counter)
{
	if (counter == ARMV7_CYCLE_COUNTER)
		return read_sysreg(PMCCNTR);

	armv7_select(counter);
	return read_sysreg(PMXEVCNTR);
}

unsigned long armv7_ack(void)
{
	u32 flags = read_sysreg(PMOVSR);

	write_sysreg(flags, PMOVSR);
	return armv7_from_hardware(flags);
}

bool armv7_overflowed(unsigned int counter)
{
	return armv7_from_hardware(read_sysreg(PMOVSR)) & BIT(counter);
}

void armv7_increment(unsigned long counters)
{
	isb();
	write_sysreg(armv7_to_hardware(counters), PMSWINC);
	isb();
}
