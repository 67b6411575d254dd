// SPDX-License-Identifier: GPL-2.0
/* The software TLB-miss counter as a PMU, beside the CPU's own. */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/percpu.h>

#include <asm/interrupt.h>
#include <asm/irq_regs.h>

#include "driver.h"
#include "hooks.h"

static_assert(offsetof(struct swtlb_slot, left) == SWTLB_LEFT);
static_assert(offsetof(struct swtlb_slot, ip) == SWTLB_IP);
static_assert(offsetof(struct swtlb_slot, address) == SWTLB_ADDRESS);
static_assert(offsetof(struct swtlb_slot, extra) == SWTLB_EXTRA);
static_assert(sizeof(struct swtlb_slot) == 1 << SWTLB_SLOT_SHIFT);
static_assert(offsetof(struct swtlb_area, slot[SWTLB_SLOT(SWTLB_INSTRUCTION, false)]) ==
	      SWTLB_INSTRUCTION_SLOTS);
static_assert(offsetof(struct swtlb_area, resume_ip) == SWTLB_RESUME_IP);
static_assert(offsetof(struct swtlb_area, resume_msr) == SWTLB_RESUME_MSR);
static_assert(offsetof(struct swtlb_area, work_pending) == SWTLB_WORK_PENDING);
static_assert(sizeof(struct swtlb_area) == 1 << SWTLB_AREA_SHIFT);

/* Not per-CPU data, whose offset would cost each miss three instructions to fetch. */
struct swtlb_area xpmu_swtlb_areas[NR_CPUS];

static DEFINE_PER_CPU(struct swtlb_counters, counters);
static struct xpmu swtlb;
static bool driving __ro_after_init;

static void reset(const struct xpmu_caps *caps)
{
	swtlb_reset(this_cpu_ptr(&counters), xpmu_swtlb_areas[smp_processor_id()].slot);
}

static void pause(void)
{
	swtlb_pause(this_cpu_ptr(&counters));
}

static void resume(void)
{
	swtlb_resume(this_cpu_ptr(&counters));
}

static void program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		    unsigned long toggled)
{
	swtlb_program(this_cpu_ptr(&counters), sched, config, value);
}

static u64 read(unsigned int counter)
{
	return swtlb_read(this_cpu_ptr(&counters), counter);
}

static unsigned long ack(void)
{
	return swtlb_ack(this_cpu_ptr(&counters));
}

static enum xpmu_sample sample(struct perf_event *event, struct perf_sample_data *data,
			       struct pt_regs **regs)
{
	const struct swtlb_miss *miss = swtlb_miss_of(this_cpu_ptr(&counters), event->hw.idx);

	if (!miss)
		return XPMU_SAMPLE_RETRY;

	swtlb_fill_sample(event, miss, data, regs);
	return XPMU_SAMPLE_TAKE;
}

bool xpmu_swtlb_takes(const struct perf_event *event)
{
	const struct xpmu_map_entry *entry;

	if (!driving)
		return false;

	entry = xpmu_map_entry(swtlb.caps.table, &event->attr);
	return entry && entry->present;
}

/* Raw codes and other generic events are the CPU's own PMU's, even where it has no driver. */
static bool forward(struct perf_event *event)
{
	return event->attr.type != swtlb.pmu.type && !xpmu_swtlb_takes(event);
}

static const struct xpmu_ops ops = {
	.reset		= reset,
	.pause		= pause,
	.resume		= resume,
	.program	= program,
	.read		= read,
	.ack		= ack,
	.sample		= sample,
	.forward	= forward,
	.open		= swtlb_open,
	.close		= swtlb_close,
};

static void serve(struct pt_regs *regs)
{
	__this_cpu_inc(irq_stat.pmu_irqs);
	__this_cpu_write(counters.misses_to_skip, swtlb_misses_to_skip(regs));
	xpmu_overflow(&swtlb, regs);
	/* Misses are skipped only for the interrupted instruction, and not at later resumes. */
	__this_cpu_write(counters.misses_to_skip, 0);
}

DEFINE_INTERRUPT_HANDLER_ASYNC(xpmu_swtlb_exception)
{
	struct pt_regs *outer = set_irq_regs(regs);

	serve(regs);
	set_irq_regs(outer);
}

void xpmu_swtlb_catch_up(struct pt_regs *regs)
{
	if (driving && swtlb_wants_interrupt(this_cpu_ptr(&counters)))
		serve(regs);
}

static int __init swtlb_probe(void)
{
	unsigned int cpu;
	int err;

	if (!xpmu_enabled() ||
	    !xpmu_identify(&swtlb.caps, SWTLB_BACKEND, "PVR", mfspr(SPRN_PVR), 0))
		return 0;

	/* A CPU that comes online later runs the hook before the core has reset it. */
	for_each_possible_cpu(cpu) {
		xpmu_swtlb_areas[cpu].work_pending = per_cpu_ptr(&irq_work_pending, cpu);
		swtlb_reset(per_cpu_ptr(&counters, cpu), xpmu_swtlb_areas[cpu].slot);
	}

	swtlb.ops = &ops;
	cpumask_copy(&swtlb.cpus, cpu_possible_mask);
	swtlb.pmu.capabilities = PERF_PMU_CAP_NO_NMI;

	err = xpmu_register(&swtlb);
	driving = !err;
	return err;
}
arch_initcall(swtlb_probe);
