// SPDX-License-Identifier: GPL-2.0
/* PEBS with one record an interrupt: finding each counter's record, and taking its sample. */
#include <linux/log2.h>

#include "pebs.h"

/**
 * struct pebs_cpu - one CPU's state
 * @record: by counter, its record; valid only in the NMI
 * @in_step: the record at which the LBR was frozen; NULL if there is none
 * @regs: for the sample that is being taken
 */
struct pebs_cpu {
	const struct pebs_record *record[INTEL_FIRST_PMC + INTEL_NR_PMCS];
	const struct pebs_record *in_step;
	struct pt_regs regs;
};

static DEFINE_PER_CPU(struct pebs_cpu, pebs_cpus);

/*
 * Return the counters that wrote @record. Before format 3, its status has the flag of every
 * counter that was armed. Writing a record clears the writer's flag, so the writers are those
 * whose flags are gone from the @next status.
 */
static u32 owners_of(const struct pebs_record *record, u32 enabled, u32 next)
{
	u32 flagged;

	if (!(enabled & (enabled - 1)) || !this_intel()->pebs_format)
		return enabled;

	flagged = intel_from_global(record->status) & enabled;
	return this_intel()->pebs_format >= 3 ? flagged : flagged & ~next ?: flagged;
}

/* Before format 3, events that are only close together can share one record. */
static bool is_certain(u32 owners)
{
	return this_intel()->pebs_format >= 3 ? owners : is_power_of_2(owners);
}

struct pebs_drained xpmu_pebs_drain(u32 enabled, u32 overflowed, bool froze_lbr)
{
	struct debug_store *store = this_cpu_ptr(&cpu_debug_store);
	const void *first = (void *)(unsigned long)store->pebs_buffer_base;
	const void *at = (void *)(unsigned long)store->pebs_index;
	struct pebs_cpu *cpu = this_cpu_ptr(&pebs_cpus);
	struct pebs_drained drained = {};

	for (u32 todo = enabled; todo;)
		cpu->record[xpmu_pop_bit(&todo)] = NULL;

	while (at > first) {
		const struct pebs_record *record = at -= pebs_record_size();
		u32 owners = owners_of(record, enabled, overflowed);

		overflowed = intel_from_global(record->status);
		if (!is_certain(owners)) {
			drained.doubtful |= owners ?: enabled;
			continue;
		}

		drained.fired |= owners;
		while (owners)
			cpu->record[xpmu_pop_bit(&owners)] = record;
	}

	/* The counters are paused, so the records will last. */
	store->pebs_index = store->pebs_buffer_base;
	cpu->in_step = froze_lbr ? first : NULL;
	return drained;
}

enum xpmu_sample xpmu_pebs_sample(struct perf_event *event, u64 config,
				  struct perf_sample_data *data, struct pt_regs **regs)
{
	struct pebs_cpu *cpu = this_cpu_ptr(&pebs_cpus);
	const struct pebs_record *record = cpu->record[event->hw.idx];
	struct pt_regs *interrupted = *regs;

	if (!record || (pebs_needs_lbr(event) && record != cpu->in_step))
		return XPMU_SAMPLE_RETRY;

	cpu->regs = *interrupted;
	xpmu_pebs_load_regs(&cpu->regs, event, config, record, interrupted);
	if (event->attr.exclude_kernel &&
	    (x86_is_kernel_address(cpu->regs.ip) || x86_is_kernel_address(record->sp)))
		return XPMU_SAMPLE_RETRY;

	xpmu_pebs_load_data(data, event, config, record);

	/* A kernel stack may have changed since the record, and cannot be walked from there. */
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN && !user_mode(&cpu->regs))
		perf_sample_save_callchain(data, event, interrupted);
	*regs = &cpu->regs;
	return XPMU_SAMPLE_TAKE;
}
