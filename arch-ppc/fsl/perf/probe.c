// SPDX-License-Identifier: GPL-2.0
/* Taking the PMU over from the stock driver, and tying the backend to the core. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <asm/pmc.h>

#include "arch-ppc/fsl/model/fsl.h"
#include "arch-ppc/swtlb/perf/hooks.h"
#include "core/backend.h"
#include "counters.h"
#include "detect.h"
#include "hooks.h"

static struct xpmu fsl_xpmu;

static void interrupt(struct pt_regs *regs)
{
	fsl_begin_interrupt();
	xpmu_overflow(&fsl_xpmu, regs);
	fsl_end_interrupt();
}

static bool joins_hardware_events(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;

	if (leader == event)
		return false;
	if (leader->pmu == event->pmu)
		return true;

	for_each_sibling_event(sibling, leader)
		if (sibling->pmu == event->pmu)
			return true;
	return false;
}

/*
 * The generic TLB misses go to swtlb, which knows their addresses. But perf keeps a group on one
 * PMU, so a miss event that joins the hardware's events stays here.
 */
static bool forward(struct perf_event *event)
{
	return IS_ENABLED(CONFIG_XPMU_SWTLB) && xpmu_swtlb_takes(event) &&
	       !joins_hardware_events(event);
}

static const struct xpmu_ops ops = {
	.reset		= fsl_reset,
	.pause		= fsl_pause,
	.resume		= fsl_resume,
	.rest		= fsl_rest,
	.program	= fsl_program,
	.read		= fsl_read,
	.ack		= fsl_ack,
	.forward	= forward,
};

static int __init start(struct xpmu *xpmu)
{
	/* A forced table may have more counters than the CPU. */
	xpmu->caps.counters = fsl_detect_counters(xpmu->caps.counters);
	if (!xpmu->caps.counters)
		return -ENODEV;

	xpmu->ops = &ops;
	xpmu->is_raw_type = true;
	cpumask_copy(&xpmu->cpus, cpu_possible_mask);
	return xpmu_register(xpmu);
}

/* Its caller is not marked __init, but only early initcalls call that. */
int __ref xpmu_fsl_take_over(void)
{
	int err;

	if (!xpmu_enabled() ||
	    !xpmu_identify(&fsl_xpmu.caps, FSL_BACKEND, "PVR", mfspr(SPRN_PVR), 0))
		return -ENODEV;

	err = reserve_pmc_hardware(interrupt);
	if (err) {
		pr_info("standing aside: something else has reserved the performance monitor\n");
		return err;
	}

	err = start(&fsl_xpmu);
	if (err)
		release_pmc_hardware();
	return err;
}
