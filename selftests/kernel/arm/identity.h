/* SPDX-License-Identifier: GPL-2.0 */
/* Which registers this CPU has, found without either driver. */
#ifndef XPMU_TEST_ARM_IDENTITY_H
#define XPMU_TEST_ARM_IDENTITY_H

#include <asm/cputype.h>

static inline bool is_arm11(void)
{
	return read_cpuid_part() == ARM_CPU_PART_ARM1136 ||
	       read_cpuid_part() == ARM_CPU_PART_ARM1176;
}

static inline bool cycle_counter_has_type(void)
{
	u32 perfmon_model = read_cpuid_ext(CPUID_EXT_DFR0) >> 24 & 0xf;

	return perfmon_model >= 2 && perfmon_model != 0xf;
}

#endif /* XPMU_TEST_ARM_IDENTITY_H */
