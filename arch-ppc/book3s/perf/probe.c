// SPDX-License-Identifier: GPL-2.0
/* Taking the PMU over from the stock driver, and tying the backend to the core. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/device.h>
#include <linux/percpu.h>
#include <linux/string_helpers.h>
#include <asm/firmware.h>
#include <asm/perf_regs.h>

#include "core/backend.h"
#include "counters.h"
#include "hooks.h"
#include "regs.h"
#include "samples.h"

struct power_pmu xpmu_power_pmu;

static struct xpmu ppc_xpmu;
static char shown_name[32];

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

static unsigned int isa_of_pvr(u32 pvr)
{
	const struct xpmu_table *table = xpmu_table_by_id(PPC_BACKEND, pvr, 0);

	return table ? ((const struct ppc_family *)table->family)->isa : 0;
}

/*
 * A partition can migrate to another generation of CPU, and keeps its mode. The formats and codes
 * that programs have read from sysfs cannot change under them, so the table stays, as the stock
 * driver's does. Linux has no notifier for a migration, so each new event looks for one.
 */
static int notice_migration(struct perf_event *event, struct xpmu_reason *reason)
{
	static u32 last_pvr;
	const struct xpmu_caps *caps = &ppc_xpmu.caps;
	u32 pvr = mfspr(SPRN_PVR);

	if (likely(pvr == caps->id) || xchg(&last_pvr, pvr) == pvr)
		return 0;

	if (isa_of_pvr(pvr) != ppc_family_of(caps)->isa)
		pr_warn("the partition has moved from PVR 0x%08x to 0x%08x: until it reboots, the codes of %s may count other events\n",
			caps->id, pvr, caps->table->name);
	return 0;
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

/* With no newline, as from the stock driver: the kernel's selftests compare the whole file. */
static ssize_t pmu_name_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return strscpy(page, shown_name, PAGE_SIZE);
}
static DEVICE_ATTR_RO(pmu_name);

static struct attribute *caps_attrs[] = { &dev_attr_pmu_name.attr, NULL };
static const struct attribute_group caps_group = { .name = "caps", .attrs = caps_attrs };
static const struct attribute_group *more_groups[] = { &caps_group, NULL };

static unsigned int __init isa_of_mode(void)
{
	if (cpu_has_feature(CPU_FTR_ARCH_31))
		return 310;
	if (cpu_has_feature(CPU_FTR_ARCH_300))
		return 300;
	return cpu_has_feature(CPU_FTR_ARCH_207S) ? 207 : 0;
}

/*
 * A compatibility mode hides instructions and registers from programs, but the events and the
 * layout of the MMCRs remain the real CPU's. So the real PVR picks the table. Only a CPU that is
 * newer than Linux goes by the logical PVR of its mode, and gets the events of the architecture.
 */
static u32 __init identity(u32 pvr)
{
	u32 logical_pvr = cur_cpu_spec->pvr_value;

	/* The stock driver has more than those for POWER10 DD1, which has no table. */
	if (xpmu_table_by_id(PPC_BACKEND, pvr, 0) || PVR_VER(pvr) == PVR_POWER10)
		return pvr;
	return xpmu_table_by_id(PPC_BACKEND, logical_pvr, 0) ? logical_pvr : pvr;
}

/* A forced table can be anything. */
static bool __init has_registers_for(const struct xpmu_caps *caps)
{
	return ppc_family_of(caps)->isa <= max(isa_of_mode(), isa_of_pvr(caps->id)) &&
	       !(caps->counters & ~PPC_PMCS(1, 6)) && !caps->table->family->is_plan_only;
}

static bool __init has_extended_regs(const struct ppc_family *family)
{
	return family->isa >= 300 && !family->is_architected;
}

static void __init describe_to_the_kernel(const struct xpmu_caps *caps)
{
	const struct ppc_family *family = ppc_family_of(caps);
	unsigned int isa = family->isa;

	strscpy(shown_name, caps->table->name);
	string_upper(shown_name, shown_name);
	if (isa && caps->table->detail)
		strscpy(shown_name, (const char *)caps->table->detail);

	xpmu_power_pmu.name = shown_name;
	xpmu_power_pmu.n_counter = hweight32(caps->counters);
	xpmu_power_pmu.flags = isa ? PPMU_HAS_SIER | PPMU_ARCH_207S : PPMU_HAS_SSLOT;
	if (isa >= 310 && !family->is_architected)
		xpmu_power_pmu.flags |= PPMU_ARCH_31 | PPMU_P10;

	if (has_extended_regs(family))
		PERF_REG_EXTENDED_MASK = isa >= 310 ? PERF_REG_PMU_MASK_31 : PERF_REG_PMU_MASK_300;
	if (isa)
		cur_cpu_spec->cpu_user_features2 |= PPC_FEATURE2_EBB;
}

static int __init start(struct xpmu *xpmu)
{
	const struct ppc_family *family = ppc_family_of(&xpmu->caps);
	int err = reserve_pmc_hardware(interrupt);

	if (err)
		return err;

	ops.read = xpmu->caps.table->no_sampling ? ppc_read_counter : ppc_read_pmc;
	if (firmware_has_feature(FW_FEATURE_LPAR) && !family->is_architected)
		ops.open = notice_migration;
	xpmu->ops = &ops;
	xpmu->is_raw_type = true;
	cpumask_copy(&xpmu->cpus, cpu_possible_mask);
	xpmu->pmu.event_idx = event_idx;
	xpmu->pmu.attr_update = more_groups;
	if (has_extended_regs(family))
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

	if (!xpmu_enabled() || !xpmu_identify(caps, PPC_BACKEND, "PVR", identity(pvr), 0))
		return -ENODEV;

	caps->id = pvr;
	if (isa_of_mode() < ppc_family_of(caps)->isa)
		caps->features |= PPC_IN_OLDER_MODE;
	if (mfmsr() & MSR_HV)
		caps->features |= PPC_IS_HYPERVISOR;

	if (!has_registers_for(caps)) {
		pr_info("standing aside: PVR 0x%08x lacks registers that the %s table needs\n", pvr,
			caps->table->name);
		return -ENODEV;
	}
	return start(&ppc_xpmu);
}
