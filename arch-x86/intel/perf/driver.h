/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the Intel backend. */
#ifndef XPMU_X86_INTEL_DRIVER_H
#define XPMU_X86_INTEL_DRIVER_H

#include "arch-x86/intel/model/image.h"
#include "arch-x86/perf/driver.h"

/**
 * struct intel_pmu - one kind of core, and what probing found on it
 * @xpmu: the core's side
 * @model: the table's detail
 * @version: of architectural performance monitoring
 * @spare_bits: how many of 64 bits a counter lacks
 * @first_count: the MSR through which PMC0 is written
 * @foreign: the bits of IA32_PERF_GLOBAL_CTRL that the firmware needs set
 * @foreign_fixed: and of IA32_FIXED_CTR_CTRL
 * @pebs_format: as in IA32_PERF_CAPABILITIES
 * @pebs_is_trap: a record has the state after its instruction, and not before
 * @lbr_format: as in IA32_PERF_CAPABILITIES
 */
struct intel_pmu {
	struct xpmu xpmu;
	const struct intel_model *model;
	unsigned int version;
	u8 spare_bits;
	u32 first_count;
	u64 foreign;
	u64 foreign_fixed;
	unsigned int pebs_format;
	bool pebs_is_trap;
	unsigned int lbr_format;
};

static inline struct intel_pmu *to_intel_pmu(struct xpmu *xpmu)
{
	return container_of(xpmu, struct intel_pmu, xpmu);
}

/* The PMU of the current CPU. */
static inline const struct intel_pmu *this_intel(void)
{
	return to_intel_pmu(x86_this_pmu());
}

static inline bool intel_has(u32 feature)
{
	return x86_this_caps()->features & feature;
}

/* counters.c */
extern const struct xpmu_ops xpmu_intel_ops;
extern const u32 xpmu_intel_msrs[INTEL_NR_RESOURCES];
u32 xpmu_intel_rdpmc(unsigned int counter);
/* Whether counters should stop while the firmware runs; and apply that to this CPU. */
extern bool xpmu_intel_freeze_on_smi;
void xpmu_intel_set_smi_freeze(void *unused);
void xpmu_intel_wipe(unsigned int counter);
bool xpmu_intel_poll(void);
struct perf_guest_switch_msr *xpmu_intel_guest_msrs(int *nr, void *kvm_pmu);

/* open.c: the operations that touch no counter */
void xpmu_intel_cpu_up(struct xpmu *xpmu, unsigned int cpu);
void xpmu_intel_cpu_down(struct xpmu *xpmu, unsigned int cpu);
u32 xpmu_intel_l2_of(unsigned int cpu);
int xpmu_intel_open(struct perf_event *event, struct xpmu_reason *reason);
void xpmu_intel_close(struct perf_event *event);

/* sysfs.c */
extern const struct attribute_group *xpmu_intel_groups[];

/* lbr.c */
bool xpmu_lbr_probe(const struct intel_pmu *intel);
void xpmu_lbr_start(void);
void xpmu_lbr_stop(void);
/* Put the branches so far out of reach of later samples. */
void xpmu_lbr_forget(void);
void xpmu_lbr_newest(unsigned long *from, unsigned long *to);
/* Where the branch before the newest one led, or 0 if there is no such entry. */
unsigned long xpmu_lbr_older_target(void);
/* This CPU's branches, as the event wants them. They last until the next call. */
struct perf_branch_stack *xpmu_lbr_read(const struct perf_event *event);

/*
 * rewind.c: move a record's *@ip back by one instruction, if the LBR shows how. Returns
 * true if it has, and no other instruction can have caused the event that @config selects.
 */
bool xpmu_x86_rewind(unsigned long *ip, u64 config, bool is_64bit);

/* memory.c: a PEBS record's data source, in perf's terms. */
u64 xpmu_intel_data_source(enum intel_pebs_kind kind, u64 source);

/* pebs.c */

/*
 * The value to which a PEBS record resets its counter. It is 1, so that the total includes the
 * recorded event.
 */
#define PEBS_RESET	1

/**
 * struct pebs_drained - whose records the buffer held
 * @fired: counters that have one of their own
 * @doubtful: counters that may have written a record whose owner cannot be told
 */
struct pebs_drained {
	u32 fired;
	u32 doubtful;
};

bool xpmu_pebs_alloc(void);
void xpmu_pebs_free(void);
void xpmu_pebs_reset(void);
/* Tell the CPU where its buffer is. */
void xpmu_pebs_set_area(void);
/* Throw away the records; false if there were none. */
bool xpmu_pebs_discard(void);
/*
 * Take the records of the @enabled counters, of which the @overflowed still have
 * their flag set. If @froze_lbr, the first record is what froze it.
 */
struct pebs_drained xpmu_pebs_drain(u32 enabled, u32 overflowed, bool froze_lbr);
/* The backend's sample operation, for an event that uses PEBS. */
enum xpmu_sample xpmu_pebs_sample(struct perf_event *event, u64 config,
				  struct perf_sample_data *data, struct pt_regs **regs);

#endif /* XPMU_X86_INTEL_DRIVER_H */
