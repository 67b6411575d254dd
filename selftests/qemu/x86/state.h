/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of one CPU's PMU, and the functions that the model's files share. */
#ifndef X86_PMU_STATE_H
#define X86_PMU_STATE_H

#include "model.h"
#include "pmu.h"

/* Counters are numbered as their bits in IA32_PERF_GLOBAL_CTRL. */
#define PMU_MAX_GENERAL		8
#define PMU_FIRST_FIXED		32
#define PMU_NUM_FIXED		3
#define PMU_MAX_COUNTER		(PMU_FIRST_FIXED + PMU_NUM_FIXED)
#define PMU_MAX_LBR		32

#define SELECT_USR		BIT_ULL(16)
#define SELECT_OS		BIT_ULL(17)
#define SELECT_EDGE		BIT_ULL(18)
#define SELECT_INT		BIT_ULL(20)
#define SELECT_ANY_THREAD	BIT_ULL(21)
#define SELECT_ENABLE		BIT_ULL(22)
#define SELECT_INVERT		BIT_ULL(23)
#define SELECT_GUEST_ONLY	BIT_ULL(40)
#define SELECT_HOST_ONLY	BIT_ULL(41)

#define FIXED_OS		BIT(0)
#define FIXED_USR		BIT(1)
#define FIXED_ANY_THREAD	BIT(2)
#define FIXED_INT		BIT(3)

#define STATUS_LBR_FROZEN	BIT_ULL(58)
#define STATUS_CTR_FROZEN	BIT_ULL(59)
#define STATUS_ASCI		BIT_ULL(60)
#define STATUS_UNCORE		BIT_ULL(61)
#define STATUS_BUFFER		BIT_ULL(62)
#define STATUS_CHANGED		BIT_ULL(63)

#define DEBUGCTL_LBR		BIT_ULL(0)
#define DEBUGCTL_BTF		BIT_ULL(1)
#define DEBUGCTL_FREEZE_LBR	BIT_ULL(11)
#define DEBUGCTL_FREEZE_CTR	BIT_ULL(12)
#define DEBUGCTL_UNCORE_PMI	BIT_ULL(13)
#define DEBUGCTL_FREEZE_SMM	BIT_ULL(14)

#define PEBS_LATENCY(n)		BIT_ULL(32 + (n))
#define PEBS_PRECISE_STORE	BIT_ULL(63)

struct pmu_counter {
	uint64_t value;
	uint64_t leaked;		/* what the other thread has added to the value */
	uint64_t select;
	bool was_true;			/* in the last cycle, for edge detection */

	/* pmu_decode() derives these from the control registers. */
	uint32_t sources;
	uint8_t flags;			/* EVENT_* */
	bool counts[2];			/* in a cycle without the event, and with it */
	bool edge;
	bool interrupts;
	bool leaks;			/* into the other thread's counter */
};

/* Registers that may belong to the core rather than to the thread */
struct pmu_core_regs {
	uint64_t lbr_select;
	uint64_t offcore[2];
};

struct pmu_branch {
	uint64_t from, to, info;
};

/* The instruction that a PEBS record is about */
struct pmu_sample {
	uint64_t ip, address, source, latency;
};

enum lbr_presence {
	LBR_WORKS,
	LBR_FAULTS,
	LBR_READS_ZERO,
};

struct x86_pmu {
	CPUX86State *env;
	const struct x86_pmu_options *options;
	const struct pmu_model *model;
	enum lbr_presence lbr_presence;
	unsigned int num_general;
	uint64_t present;		/* the counters that exist */
	uint64_t value_mask;
	struct pmu_core_regs *core;
	struct x86_pmu *sibling;	/* the core's other thread; NULL if it has none */

	/* A reset clears everything from here on. */
	struct {} start_reset_fields;

	struct pmu_core_regs own_core;
	struct pmu_counter counter[PMU_MAX_COUNTER];
	uint64_t fixed_ctrl, global_ctrl, status, debugctl, frontend, tsx_force_abort;
	uint64_t smm_debugctl;		/* as it was, if SMM has frozen the PMU */
	uint64_t running[2];		/* counters, in ring 0 and in the other rings */
	bool has_svm;			/* the host has set EFER.SVME */
	bool in_guest;
	bool needs_steps;		/* a tally cannot serve one of them */

	/* The instruction in flight, while stepping */
	uint64_t ip;
	bool user;

	uint64_t pmi_in;		/* 1 + instructions until the PMI; 0 for none */
	uint64_t pmis;

	struct pmu_branch lbr[PMU_MAX_LBR];
	uint64_t lbr_tos;
	uint32_t lbr_cycles;

	uint64_t ds_area, pebs_enable, latency_threshold;
	uint64_t pebs_armed;		/* counters that overflowed and await one more event */
	uint64_t pebs_due;		/* counters that have had that event */
	struct pmu_sample sample;
	bool ds_fault;
	uint64_t ds_fault_address;
	int ds_fault_code;
};

static inline bool pmu_take_counter(uint64_t *set, int *n)
{
	if (!*set)
		return false;
	*n = ctz64(*set);
	*set &= *set - 1;
	return true;
}

#define for_each_counter(n, set) \
	for (uint64_t rest = (set); pmu_take_counter(&rest, &(n));)

/* counters.c */
void pmu_decode(struct x86_pmu *pmu);
uint64_t pmu_read_counter(struct x86_pmu *pmu, unsigned int n);
void pmu_fold_tallies(struct x86_pmu *pmu);
uint64_t pmu_headroom(struct x86_pmu *pmu);
void pmu_count(struct x86_pmu *pmu, uint32_t events);

/* pmi.c */
void pmu_request_pmi(struct x86_pmu *pmu);
void pmu_deliver_pmi(struct x86_pmu *pmu);

/* retire.c */
void pmu_choose_mode(struct x86_pmu *pmu);
void pmu_retire_wrmsr(struct x86_pmu *pmu);

/* lbr.c */
bool pmu_lbr_recording(struct x86_pmu *pmu);
void pmu_lbr_retire(struct x86_pmu *pmu, uint32_t events);
enum x86_pmu_access pmu_lbr_rdmsr(struct x86_pmu *pmu, uint32_t msr, uint64_t *val);
enum x86_pmu_access pmu_lbr_wrmsr(struct x86_pmu *pmu, uint32_t msr, uint64_t val);

/* microcode.c */
enum x86_pmu_access pmu_load_microcode(struct x86_pmu *pmu, uint64_t address);

/* sleep.c */
void pmu_wake_after_sleep(void);

/* pebs.c */
uint64_t pmu_load_latency(uint32_t events);
void pmu_pebs_trigger(struct x86_pmu *pmu, int n, uint32_t events);
void pmu_pebs_assist(struct x86_pmu *pmu);

#endif /* X86_PMU_STATE_H */
