// SPDX-License-Identifier: GPL-2.0
/* Taking the PMU over from the stock driver, and tying the backend to the core. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/device.h>
#include <linux/percpu.h>
#include <linux/string_helpers.h>
#include <asm/perf_regs.h>

#include "core/backend.h"
#include "counters.h"
#include "hooks.h"
#include "regs.h"
#include "samples.h"

struct power_pmu xpmu_power_pmu;

static struct xpmu ppc_xpmu;
static char upper_name[32];

unsigned long xpmu_ppc_sampled_pmc(int index)
{
	return ppc_this_cpu()->serving ? ppc_this_cpu()->sampled[index] : 0;
}

void xpmu_ppc_before_deep_stop(void)
{
	ppc_save();
}

void xpmu_ppc_after_state_loss(void)
{
	ppc_restore();
}

/* The PMU's interrupt handler. It runs as an NMI if interrupts were only soft-masked. */
static void interrupt(struct pt_regs *regs)
{
	struct ppc_cpu *cpu = ppc_this_cpu();

	/* One that was pending as this CPU came up */
	if (unlikely(!cpu->caps)) {
		ppc_write(PPC_MMCR0, PPC_FC);
		return;
	}

	if (ppc_begin_interrupt(cpu)) {
		ppc_annotate_regs(regs, cpu->family->isa);
		xpmu_overflow(&ppc_xpmu, regs);
		ppc_end_interrupt(cpu);
	}
}

/* The history has no tag for a task, so the new one must not see the old one's branches. */
static void switch_task(const struct xpmu_schedule *sched, struct task_struct *task, void *storage,
			bool sched_in)
{
	if (sched_in)
		ppc_clear_branches();
}

static struct xpmu_ops ops __ro_after_init = {
	.reset		= ppc_reset,
	.pause		= ppc_pause,
	.resume		= ppc_resume,
	.rest		= ppc_rest,
	.program	= ppc_program,
	.ack		= ppc_ack,
	.sample		= ppc_sample,
	.switch_task	= switch_task,
};

/* In the mapped page: the PMC's number, by which an EBB handler finds it. */
static int event_idx(struct perf_event *event)
{
	return event->hw.idx + 1;
}

static DEVICE_STRING_ATTR_RO(pmu_name, 0444, upper_name);

static struct attribute *caps_attrs[] = { &dev_attr_pmu_name.attr.attr, NULL };
static const struct attribute_group caps_group = { .name = "caps", .attrs = caps_attrs };
static const struct attribute_group *more_groups[] = { &caps_group, NULL };

/* A guest in compatibility mode sees the real PVR, and a forced table can be anything. */
static bool __init has_registers_for(const struct xpmu_caps *caps)
{
	unsigned int isa = cpu_has_feature(CPU_FTR_ARCH_31) ? 310 :
			   cpu_has_feature(CPU_FTR_ARCH_300) ? 300 :
			   cpu_has_feature(CPU_FTR_ARCH_207S) ? 207 : 0;

	return ppc_family_of(caps)->isa <= isa && !(caps->counters & ~PPC_PMCS(1, 6)) &&
	       !caps->table->family->is_plan_only;
}

static void __init describe_to_the_kernel(const struct xpmu_caps *caps)
{
	unsigned int isa = ppc_family_of(caps)->isa;

	strscpy(upper_name, caps->table->name);
	string_upper(upper_name, upper_name);
	xpmu_power_pmu.name = upper_name;
	xpmu_power_pmu.n_counter = hweight32(caps->counters);
	xpmu_power_pmu.flags = (isa ? PPMU_HAS_SIER | PPMU_ARCH_207S : PPMU_HAS_SSLOT) |
			       (isa >= 310 ? PPMU_ARCH_31 | PPMU_P10 : 0);

	if (isa >= 300)
		PERF_REG_EXTENDED_MASK = isa >= 310 ? PERF_REG_PMU_MASK_31 : PERF_REG_PMU_MASK_300;
	if (isa)
		cur_cpu_spec->cpu_user_features2 |= PPC_FEATURE2_EBB;
}

static int __init start(struct xpmu *xpmu)
{
	int err = reserve_pmc_hardware(interrupt);

	if (err)
		return err;

	ops.read = xpmu->caps.table->no_sampling ? ppc_read_counter : ppc_read_pmc;
	xpmu->ops = &ops;
	xpmu->is_raw_type = true;
	cpumask_copy(&xpmu->cpus, cpu_possible_mask);
	xpmu->pmu.event_idx = event_idx;
	xpmu->pmu.attr_update = more_groups;
	if (ppc_family_of(&xpmu->caps)->isa >= 300)
		xpmu->pmu.capabilities = PERF_PMU_CAP_EXTENDED_REGS;

	err = xpmu_register(xpmu);
	if (err)
		release_pmc_hardware();
	else
		describe_to_the_kernel(&xpmu->caps);
	return err;
}

int __init xpmu_ppc_take_over(void)
{
	struct xpmu_caps *caps = &ppc_xpmu.caps;
	u32 pvr = mfspr(SPRN_PVR);

	if (!xpmu_enabled() || !xpmu_identify(caps, PPC_BACKEND, "PVR", pvr, 0))
		return -ENODEV;

	if (mfmsr() & MSR_HV)
		caps->optional_levels &= ~XPMU_HV;

	if (!has_registers_for(caps)) {
		pr_info("standing aside: PVR 0x%08x lacks registers that the %s table needs\n", pvr,
			caps->table->name);
		return -ENODEV;
	}
	return start(&ppc_xpmu);
}
