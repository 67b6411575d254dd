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
static DEFINE_PER_CPU(struct ppc_cpu, ppc_cpus);
static char upper_name[32];

static struct ppc_cpu *this_ppc_cpu(void)
{
	return this_cpu_ptr(&ppc_cpus);
}

bool xpmu_ppc_in_use(void)
{
	return this_ppc_cpu()->running;
}

unsigned long xpmu_ppc_sampled_pmc(int index)
{
	return this_ppc_cpu()->serving ? this_ppc_cpu()->sampled[index] : 0;
}

/* It is an NMI where the kernel has only soft-masked interrupts. */
static void interrupt(struct pt_regs *regs)
{
	struct ppc_cpu *cpu = this_ppc_cpu();

	/* One that was pending as this CPU came up */
	if (unlikely(!cpu->unit)) {
		ppc_write(PPC_MMCR0, PPC_FC);
		return;
	}

	if (ppc_begin_interrupt(cpu)) {
		ppc_annotate_regs(regs, cpu->family->isa);
		xpmu_overflow(&ppc_xpmu, regs);
		ppc_end_interrupt(cpu);
	}
}

static void reset(const struct xpmu_unit *unit)
{
	ppc_reset(this_ppc_cpu(), unit);
}

static void pause(void)
{
	ppc_pause(this_ppc_cpu());
}

static void resume(void)
{
	ppc_resume(this_ppc_cpu());
}

static void rest(void)
{
	ppc_rest(this_ppc_cpu());
}

static void program(const struct xpmu_plan *plan, u32 config, u32 value, u32 toggled)
{
	ppc_program(this_ppc_cpu(), plan, config, value, toggled);
}

static u64 read(unsigned int counter)
{
	return ppc_read_counter(this_ppc_cpu(), counter);
}

static u32 ack(void)
{
	return ppc_ack(this_ppc_cpu());
}

static enum xpmu_sample sample(struct perf_event *event, struct perf_sample_data *data,
			       struct pt_regs **regs)
{
	bool usable = ppc_fill_sample(event, data, *regs, this_ppc_cpu()->family->isa);

	return usable ? XPMU_SAMPLE_TAKE : XPMU_SAMPLE_DROP;
}

static const struct xpmu_ops ops = {
	.reset		= reset,
	.pause		= pause,
	.resume		= resume,
	.rest		= rest,
	.program	= program,
	.read		= read,
	.ack		= ack,
	.sample		= sample,
	.switch_task	= ppc_clear_branches,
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
static bool __init has_registers_for(const struct xpmu_unit *unit)
{
	unsigned int isa = cpu_has_feature(CPU_FTR_ARCH_31) ? 310 :
			   cpu_has_feature(CPU_FTR_ARCH_300) ? 300 :
			   cpu_has_feature(CPU_FTR_ARCH_207S) ? 207 : 0;

	return ppc_family_of(unit)->isa <= isa && !(unit->counters & ~PPC_PMCS(1, 6));
}

static void __init describe_to_the_kernel(const struct xpmu_unit *unit)
{
	unsigned int isa = ppc_family_of(unit)->isa;

	strscpy(upper_name, unit->table->name);
	string_upper(upper_name, upper_name);
	xpmu_power_pmu.name = upper_name;
	xpmu_power_pmu.n_counter = hweight32(unit->counters);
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

	xpmu->ops = &ops;
	xpmu->is_raw_type = true;
	cpumask_copy(&xpmu->cpus, cpu_possible_mask);
	xpmu->pmu.event_idx = event_idx;
	xpmu->pmu.attr_update = more_groups;
	if (ppc_family_of(&xpmu->unit)->isa >= 300)
		xpmu->pmu.capabilities = PERF_PMU_CAP_EXTENDED_REGS;

	err = xpmu_register(xpmu);
	if (err)
		release_pmc_hardware();
	else
		describe_to_the_kernel(&xpmu->unit);
	return err;
}

int __init xpmu_ppc_take_over(void)
{
	struct xpmu_unit *unit = &ppc_xpmu.unit;
	const struct xpmu_table *table;
	u32 pvr = mfspr(SPRN_PVR);

	table = xpmu_enabled() ? xpmu_pick_table(PPC_BACKEND, "PVR", pvr) : NULL;
	if (!table)
		return -ENODEV;

	xpmu_unit_init(unit, table);
	unit->id = pvr;
	if (mfmsr() & MSR_HV)
		unit->optional_levels &= ~XPMU_HV;

	if (!has_registers_for(unit)) {
		pr_info("standing aside: PVR 0x%08x lacks registers that the %s table needs\n", pvr,
			table->name);
		return -ENODEV;
	}
	return start(&ppc_xpmu);
}
