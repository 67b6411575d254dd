// SPDX-License-Identifier: GPL-2.0
/* What this Intel machine has of what its table offers. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/bitfield.h>
#include <linux/cpu_smt.h>
#include <linux/slab.h>

#include "pebs.h"

#define PERFMON_LEAF		0xa

/* IA32_PERF_CAPABILITIES */
#define CAP_LBR_FORMAT		GENMASK_ULL(5, 0)
#define CAP_PEBS_TRAP		BIT_ULL(6)
#define CAP_PEBS_FORMAT		GENMASK_ULL(11, 8)
#define CAP_FULL_WIDTH_WRITES	BIT_ULL(13)

#define LAST_PEBS_FORMAT	3

static bool __init enumerate(struct intel_pmu *intel)
{
	struct xpmu_caps *caps = &intel->xpmu.caps;
	union cpuid10_eax general;
	union cpuid10_edx fixed;
	u32 lacking, unused;

	if (!boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		return false;

	cpuid(PERFMON_LEAF, &general.full, &lacking, &unused, &fixed.full);
	intel->version = general.split.version_id;
	if (intel->version < 2 || general.split.bit_width < 32 || general.split.bit_width > 63)
		return false;

	/* Some Core 2s and Atoms do not report their fixed counters. */
	if (intel->version < 5 && !boot_cpu_has(X86_FEATURE_HYPERVISOR))
		fixed.split.num_counters_fixed = INTEL_NR_FIXED;
	caps->counters = (BIT(min_t(u32, fixed.split.num_counters_fixed, INTEL_NR_FIXED)) - 1) |
			 INTEL_PMCS(0, min_t(u32, general.split.num_counters, INTEL_NR_PMCS) - 1);

	intel->present = caps->counters;
	intel->lacking_events = lacking;
	intel->nr_arch_events = general.split.mask_length;
	intel->spare_bits = 64 - general.split.bit_width;
	xpmu_range_init(&caps->range, general.split.bit_width, 64);

	for (unsigned int i = 0; i < INTEL_NR_ARCH_EVENTS; i++)
		if (i >= general.split.mask_length || lacking & BIT(i))
			caps->features |= INTEL_LACKS_EVENT(i);
	if (intel->version < 3 || fixed.split.anythread_deprecated)
		caps->features &= ~INTEL_HAS_ANY_THREAD;
	return true;
}

static void __init read_capabilities(struct intel_pmu *intel)
{
	struct xpmu_caps *caps = &intel->xpmu.caps;
	u64 capabilities = 0;
	bool full_width;

	if (boot_cpu_has(X86_FEATURE_PDCM))
		rdmsrl(MSR_IA32_PERF_CAPABILITIES, capabilities);
	intel->lbr_format = FIELD_GET(CAP_LBR_FORMAT, capabilities);
	intel->pebs_format = FIELD_GET(CAP_PEBS_FORMAT, capabilities);
	intel->pebs_is_trap = capabilities & CAP_PEBS_TRAP;

	/* Without full-width writes, WRMSR takes 32 bits and extends their sign. */
	full_width = capabilities & CAP_FULL_WIDTH_WRITES;
	intel->first_count = full_width ? MSR_IA32_PMC0 : MSR_ARCH_PERFMON_PERFCTR0;
	if (!full_width)
		xpmu_range_limit(&caps->range, S32_MAX);

	if (!boot_cpu_has(X86_FEATURE_DTES64) || !boot_cpu_has(X86_FEATURE_PEBS) ||
	    intel->pebs_format > LAST_PEBS_FORMAT)
		caps->features &= ~INTEL_HAS_PEBS;
	if (intel->pebs_format < 2)
		caps->features &= ~INTEL_HAS_EVENTING_IP;
	if (!boot_cpu_has(X86_FEATURE_RTM) && !boot_cpu_has(X86_FEATURE_HLE))
		caps->features &= ~INTEL_HAS_TSX;
}

static void __init drop_what_is_broken(struct intel_pmu *intel)
{
	struct xpmu_caps *caps = &intel->xpmu.caps;
	const struct intel_model *model = intel->model;

	xpmu_intel_apply_errata(intel);
	if (caps->features & INTEL_HAS_LBR && !xpmu_lbr_probe(intel)) {
		pr_info("the LBR is off: its registers do not work\n");
		caps->features &= ~INTEL_HAS_LBR;
	}
	if (!(caps->features & INTEL_HAS_LBR) ||
	    (caps->features & INTEL_HAS_CALL_STACK &&
	     !xpmu_x86_msr_works(MSR_LBR_SELECT, LBR_SELECT_CALL_STACK)))
		caps->features &= ~INTEL_HAS_CALL_STACK;

	for (unsigned int i = 0; i < model->extras.nr; i++) {
		const struct intel_extra *extra = &model->extras.item[i];

		if (!xpmu_x86_msr_works(xpmu_intel_msrs[extra->resource], extra->valid & 0x17))
			caps->features |= INTEL_LACKS_MSR(extra->resource);
	}
}

static bool __init is_firmwares(unsigned int counter, u64 fixed_ctrl, u64 pebs_enable)
{
	if (counter >= INTEL_FIRST_PMC)
		return xpmu_x86_is_firmwares(MSR_ARCH_PERFMON_EVENTSEL0 + counter - INTEL_FIRST_PMC,
					     pebs_enable & intel_to_global(BIT(counter)));

	/* A fixed counter that interrupts is left from a crashed kernel. The reset stops it. */
	return fixed_ctrl & intel_fixed_field(counter, EVTSEL_USR | EVTSEL_OS) &&
	       !(fixed_ctrl & intel_fixed_field(counter, EVTSEL_INT));
}

/* Find the firmware's counters. One that is off in IA32_PERF_GLOBAL_CTRL is not in use. */
static void __init find_firmware(struct intel_pmu *intel)
{
	struct xpmu_caps *caps = &intel->xpmu.caps;
	u64 global_ctrl = 0, fixed_ctrl = 0, pebs_enable = 0;

	rdmsrl_safe(MSR_CORE_PERF_GLOBAL_CTRL, &global_ctrl);
	if (caps->counters & INTEL_FIXED)
		rdmsrl_safe(MSR_CORE_PERF_FIXED_CTR_CTRL, &fixed_ctrl);
	if (caps->features & INTEL_HAS_PEBS)
		rdmsrl_safe(MSR_IA32_PEBS_ENABLE, &pebs_enable);

	for (u32 todo = caps->counters & intel_from_global(global_ctrl); todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		if (!is_firmwares(counter, fixed_ctrl, pebs_enable))
			continue;

		if (counter < INTEL_FIRST_PMC)
			intel->foreign_fixed |= fixed_ctrl & intel_fixed_field(counter, ~0ULL);
		intel->foreign |= intel_to_global(BIT(counter));
		xpmu_x86_leave_alone(caps, counter, X86_FIRMWARES);
	}
}

static void __init allocate(struct intel_pmu *intel)
{
	struct xpmu_caps *caps = &intel->xpmu.caps;

	if ((caps->features & INTEL_HAS_PEBS || intel->awaits_microcode) && !xpmu_pebs_alloc()) {
		pr_info("PEBS is off: no memory for its buffers\n");
		caps->features &= ~INTEL_HAS_PEBS;
		intel->awaits_microcode = false;
	}

	if (!(caps->features & INTEL_HAS_CALL_STACK))
		return;
	intel->xpmu.pmu.task_ctx_cache = xpmu_task_lbr_create_cache();
	if (!intel->xpmu.pmu.task_ctx_cache) {
		pr_info("LBR call stacks are off: no memory for them\n");
		caps->features &= ~INTEL_HAS_CALL_STACK;
	}
}

static bool __init intel_probe(struct xpmu *xpmu)
{
	struct intel_pmu *intel = to_intel_pmu(xpmu);
	struct xpmu_caps *caps = &xpmu->caps;

	intel->model = intel_model_of(caps);
	if (!enumerate(intel)) {
		pr_info("standing aside: CPUID shows no performance monitoring of version 2 or later\n");
		return false;
	}

	read_capabilities(intel);
	drop_what_is_broken(intel);
	find_firmware(intel);
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
	    !boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT))
		intel->tsx_counter = caps->counters & INTEL_TSX_COUNTER;

	/* SMT that is only off for now can be turned on under running events. */
	if (!(intel->model->quirks & INTEL_LEAKS_ACROSS_THREADS) || !cpu_smt_possible()) {
		caps->shared &= ~caps->isolation;
		caps->isolation = 0;
	}

	allocate(intel);
	return true;
}

static void __init intel_unprobe(struct xpmu *xpmu)
{
	xpmu_pebs_free();
	kmem_cache_destroy(xpmu->pmu.task_ctx_cache);
}

static bool __init intel_msrs(unsigned int counter, u32 *select, u32 *count)
{
	*select = MSR_ARCH_PERFMON_EVENTSEL0 + counter - INTEL_FIRST_PMC;
	*count = MSR_ARCH_PERFMON_PERFCTR0 + counter - INTEL_FIRST_PMC;
	return counter >= INTEL_FIRST_PMC;
}

const struct x86_vendor xpmu_intel_vendor __refconst = {
	.backend	= INTEL_BACKEND,
	.ops		= &xpmu_intel_ops,
	.size		= sizeof(struct intel_pmu),
	.probe		= intel_probe,
	.unprobe	= intel_unprobe,
	.describe	= xpmu_intel_describe,
	.msrs		= intel_msrs,
	.rdpmc_index	= xpmu_intel_rdpmc,
	.wipe		= xpmu_intel_wipe,
	.poll		= xpmu_intel_poll,
	.groups		= xpmu_intel_groups,
};
