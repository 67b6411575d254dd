// SPDX-License-Identifier: GPL-2.0-or-later
/* Intel's microcode updates. One changes the revision that the CPU reports, and nothing else. */
#include "qemu/osdep.h"
#include "state.h"

/* The CPU is given the address of an update's data, which its header precedes. */
#define HEADER_BYTES		48
#define REVISION_IN_HEADER	4

enum x86_pmu_access pmu_load_microcode(struct x86_pmu *pmu, uint64_t address)
{
	X86CPU *cpu = env_archcpu(pmu->env);
	uint32_t revision;

	if (cpu_memory_rw_debug(CPU(cpu), address - HEADER_BYTES + REVISION_IN_HEADER, &revision,
				sizeof(revision), false))
		return PMU_MSR_FAULT;

	cpu->ucode_rev = (uint64_t)le32_to_cpu(revision) << 32;
	return PMU_MSR_DONE;
}
