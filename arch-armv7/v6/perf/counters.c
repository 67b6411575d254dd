// SPDX-License-Identifier: GPL-2.0
/*
 * The backend's operations on the ARM11's registers. One bit starts all three
 * counters and none stops a single one: an idle event counter gets an event that
 * does not occur, and an idle cycle counter runs on with its interrupt off.
 */
#include "arch-armv7/perf/counters.h"
#include "arch-armv7/perf/regs.h"
#include "arch-armv7/v6/model/armv6.h"

/*
 * Read PMNC, without the bits that must not be written back: writing 1 clears an overflow flag,
 * and the reset bits read as unpredictable values.
 */
static u32 read_settings(void)
{
	lockdep_assert_irqs_disabled();
	return read_sysreg(PMNC) & PMNC_SETTINGS;
}

void armv6_pause(void)
{
	write_sysreg(read_settings(), PMNC);
}

void armv6_resume(void)
{
	write_sysreg(read_settings() | PMNC_E, PMNC);
}

/* The ARM11 withdraws its interrupt only if the flags are cleared while the PMU is enabled. */
static void clear_flags(u32 settings, u32 flags)
{
	write_sysreg(settings | flags | PMNC_E, PMNC);
	write_sysreg(settings, PMNC);
}

void armv6_reset(const struct xpmu_caps *caps __always_unused)
{
	u32 idle = armv6_settings(NULL, 0);

	write_sysreg(idle, PMNC);
	/* clear_flags() runs CCNT for a moment. Just short of a wrap, it would overflow again. */
	write_sysreg(0, CCNT);
	clear_flags(idle, PMNC_FLAGS);
}

void armv6_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		   unsigned long toggled)
{
	if (config | toggled)
		write_sysreg(armv6_settings(sched, sched->running), PMNC);

	if (value & BIT(ARMV6_CCNT))
		write_sysreg(sched->value[ARMV6_CCNT], CCNT);
	if (value & BIT(ARMV6_PMN0))
		write_sysreg(sched->value[ARMV6_PMN0], PMN0);
	if (value & BIT(ARMV6_PMN1))
		write_sysreg(sched->value[ARMV6_PMN1], PMN1);
}

u64 armv6_read(unsigned int counter)
{
	if (counter == ARMV6_CCNT)
		return read_sysreg(CCNT);
	return counter == ARMV6_PMN0 ? read_sysreg(PMN0) : read_sysreg(PMN1);
}

static u32 flagged_counters(u32 pmnc)
{
	u32 flags = (pmnc & PMNC_FLAGS) >> PMNC_FLAG_SHIFT;

	return (flags << ARMV6_PMN0 | flags >> 2) & ARMV6_COUNTERS;
}

unsigned long armv6_ack(void)
{
	u32 pmnc = read_sysreg(PMNC);

	if (pmnc & PMNC_FLAGS)
		clear_flags(pmnc & PMNC_SETTINGS, pmnc & PMNC_FLAGS);
	return flagged_counters(pmnc);
}

bool armv6_overflowed(unsigned int counter)
{
	return flagged_counters(read_sysreg(PMNC)) & BIT(counter);
}
