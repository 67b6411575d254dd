// SPDX-License-Identifier: GPL-2.0
/*
 * AMD's core counters. Each has its own enable bit and there is no common one.
 * There are no overflow flags either: a counter has overflowed once it is positive.
 */
#define pr_fmt(fmt) "xpmu: " fmt

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/topology.h>

#include "arch-x86/amd/model/amd.h"
#include "arch-x86/perf/driver.h"

#define WIDTH		48

/**
 * struct amd_cpu - one CPU's state
 * @enabled: counters whose event select says that they count
 * @armed: counters that were loaded, and have not been seen to overflow
 * @borrowed: odd counters whose value a merged event has destroyed
 * @unusable: bits that must stay out of the event selects
 */
struct amd_cpu {
	u32 enabled;
	u32 armed;
	u32 borrowed;
	u64 unusable;
};

static DEFINE_PER_CPU(struct amd_cpu, amd_cpus);

/* The four legacy counters' MSRs are in two rows; the six newer ones' alternate. */
static u32 first_select __ro_after_init, first_count __ro_after_init, stride __ro_after_init;

static void write_select(unsigned int counter, u64 value)
{
	wrmsrl(first_select + stride * counter, value);
}

static void write_count(unsigned int counter, u64 value)
{
	wrmsrl(first_count + stride * counter, value & GENMASK_ULL(WIDTH - 1, 0));
}

/* While SVM is off, a host-only counter counts nothing. */
static void check_svm(struct amd_cpu *cpu)
{
	u64 efer;

	rdmsrl(MSR_EFER, efer);
	cpu->unusable = efer & EFER_SVME ? 0 : AMD_HOST_ONLY;
}

static void amd_wipe(unsigned int counter)
{
	/* The second counter of a merged pair holds no count, and the pair may be running. */
	if (this_cpu_read(amd_cpus.borrowed) & BIT(counter))
		return;

	this_cpu_and(amd_cpus.armed, ~BIT(counter));
	write_count(counter, 0);
}

static void amd_reset(const struct xpmu_caps *caps)
{
	struct amd_cpu *cpu = this_cpu_ptr(&amd_cpus);

	*cpu = (struct amd_cpu){};
	check_svm(cpu);
	xpmu_x86_reset(caps);
	for (u32 todo = caps->counters; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		write_select(counter, 0);
		amd_wipe(counter);
	}
}

/*
 * Disable a counter, but leave its event selected: the event decides whether a read returns the
 * core's counter or the northbridge's.
 */
static void select_disabled(const struct amd_cpu *cpu, unsigned int counter, u64 config)
{
	write_select(counter, amd_event_select(config) & ~(cpu->unusable | EVTSEL_EN));
}

static void amd_pause(void)
{
	const struct xpmu_schedule *sched = this_cpu_read(xpmu_x86_cpu.sched);
	const struct amd_cpu *cpu = this_cpu_ptr(&amd_cpus);

	for (u32 todo = this_cpu_xchg(amd_cpus.enabled, 0); todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		select_disabled(cpu, counter, cpu->borrowed & BIT(counter) ? 0 :
					      sched->config[counter]);
	}
}

static void amd_resume(void)
{
	struct x86_cpu *x86 = this_cpu_ptr(&xpmu_x86_cpu);
	struct amd_cpu *cpu = this_cpu_ptr(&amd_cpus);

	for (u32 todo = x86_begin_resume(x86); todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);
		u64 config = x86->sched->config[counter];

		/* The Merge event must be there first. */
		if (unlikely(amd_next_event_select(config))) {
			write_select(counter + 1, amd_next_event_select(config));
			cpu->enabled |= BIT(counter + 1);
		}
		write_select(counter, amd_event_select(config) & ~cpu->unusable);
		cpu->enabled |= BIT(counter);
	}
	x86_end_resume(x86);
}

/* A merged pair counts in 64 bits, and overflows only if its top 16 are set. */
static void borrow_next(struct amd_cpu *cpu, unsigned int counter)
{
	this_cpu_and(amd_cpus.armed, ~BIT(counter + 1));
	cpu->borrowed |= BIT(counter + 1);
	write_count(counter + 1, 0xffff);
}

/* A counter gets its event while disabled; amd_resume() enables it with a second write. */
static void amd_program(const struct xpmu_schedule *sched, unsigned long config,
			unsigned long value, unsigned long toggled)
{
	struct amd_cpu *cpu = this_cpu_ptr(&amd_cpus);

	x86_note_program(sched, config);
	/* Another core may have used a shared northbridge counter, so reload it as well. */
	if (x86_this_caps()->shared)
		value |= config;
	cpu->borrowed &= ~sched->running;

	for (u32 todo = (config | value | toggled) & sched->running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		if (config & BIT(counter))
			select_disabled(cpu, counter, sched->config[counter]);
		if (unlikely(sched->config[counter] & NOTE_MERGED))
			borrow_next(cpu, counter);
		if (value & BIT(counter)) {
			write_count(counter, sched->value[counter]);
			this_cpu_or(amd_cpus.armed, BIT(counter));
		}
	}
}

/*
 * Note an overflow as soon as a read shows it. The core may reload the counter before the NMI
 * arrives, and the handler could then not tell that the NMI is ours.
 */
static u64 amd_read(unsigned int counter)
{
	s64 value = sign_extend64(native_read_pmc(counter), WIDTH - 1);

	if (unlikely(value >= 0) && this_cpu_read(amd_cpus.armed) & BIT(counter)) {
		this_cpu_and(amd_cpus.armed, ~BIT(counter));
		xpmu_x86_notice(BIT(counter));
	}
	return value;
}

static bool amd_poll(void)
{
	u32 todo = this_cpu_read(amd_cpus.armed) & this_cpu_read(xpmu_x86_cpu.sched)->running;

	while (todo)
		amd_read(xpmu_pop_bit(&todo));
	return false;
}

/* Read the counters again: the pause may have cancelled the NMI of one that had just overflowed. */
static unsigned long amd_ack(void)
{
	amd_poll();
	return this_cpu_xchg(xpmu_x86_cpu.pending, 0);
}

static u32 amd_node_of(unsigned int cpu)
{
	return topology_amd_node_id(cpu);
}

static bool amd_forward_to_ibs(struct perf_event *event)
{
	u32 type = event->attr.type;

	if (event->attr.precise_ip && get_ibs_caps())
		forward_event_to_ibs(event);
	return event->attr.type != type;
}

void xpmu_amd_svm_changed(void)
{
	if (xpmu_x86_vendor != &xpmu_amd_vendor)
		return;

	guard(irqsave)();
	check_svm(this_cpu_ptr(&amd_cpus));
	amd_resume();
}

static const struct xpmu_ops amd_ops = {
	.reset		= amd_reset,
	.pause		= amd_pause,
	.resume		= amd_resume,
	.program	= amd_program,
	.read		= amd_read,
	.ack		= amd_ack,
	.cpu_up		= xpmu_x86_cpu_up,
	.domain		= amd_node_of,
	.forward	= amd_forward_to_ibs,
	.open		= xpmu_x86_open,
	.lacks_flags	= true,
};

static bool __init amd_probe(struct xpmu *xpmu)
{
	bool extended = boot_cpu_has(X86_FEATURE_PERFCTR_CORE);
	struct xpmu_caps *caps = &xpmu->caps;

	/* PerfMonV2 adds a global control, which this backend does not set. */
	if (boot_cpu_has(X86_FEATURE_PERFMON_V2)) {
		pr_info("standing aside: this CPU has AMD's PerfMonV2\n");
		return false;
	}

	first_select = extended ? MSR_F15H_PERF_CTL : MSR_K7_EVNTSEL0;
	first_count = extended ? MSR_F15H_PERF_CTR : MSR_K7_PERFCTR0;
	stride = extended ? 2 : 1;
	if (!extended)
		caps->counters &= AMD_COUNTERS(0, 3);

	for (u32 todo = caps->counters; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		if (xpmu_x86_is_firmwares(first_select + stride * counter, false))
			xpmu_x86_leave_alone(caps, counter, X86_FIRMWARES);
	}
	return true;
}

/* A guest may have all the counters that the CPU has. Its events then compete for those left. */
static void __init amd_describe(const struct xpmu *xpmu, struct xpmu_x86_facts *facts)
{
	bool extended = boot_cpu_has(X86_FEATURE_PERFCTR_CORE);

	facts->capability.num_counters_gp = extended ? AMD64_NUM_COUNTERS_CORE : AMD64_NUM_COUNTERS;
	facts->capability.bit_width_gp = WIDTH;
}

static bool __init amd_msrs(unsigned int counter, u32 *select, u32 *count)
{
	*select = first_select + stride * counter;
	*count = first_count + stride * counter;
	return true;
}

static u32 amd_rdpmc(unsigned int counter)
{
	return counter;
}

/* IBS is a PMU of its own. */
static DEVICE_STRING_ATTR_RO(max_precise, 0444, "0");

static struct attribute *caps_attrs[] = { &dev_attr_max_precise.attr.attr, NULL };
static const struct attribute_group caps_group = { .name = "caps", .attrs = caps_attrs };
static const struct attribute_group *amd_groups[] = { &caps_group, NULL };

const struct x86_vendor xpmu_amd_vendor __refconst = {
	.backend	= AMD_BACKEND,
	.ops		= &amd_ops,
	.size		= sizeof(struct xpmu),
	.probe		= amd_probe,
	.describe	= amd_describe,
	.msrs		= amd_msrs,
	.rdpmc_index	= amd_rdpmc,
	.wipe		= amd_wipe,
	.poll		= amd_poll,
	.groups		= amd_groups,
};
