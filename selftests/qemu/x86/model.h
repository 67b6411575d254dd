/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a CPU's PMU is described. The descriptions are in intel.c and amd.c. */
#ifndef X86_PMU_MODEL_H
#define X86_PMU_MODEL_H

#include "pmu.h"

#define PMU_MAX_EVENT_LISTS	6

enum {
	UMASK_IS,
	UMASK_HAS,	/* with no bits, this matches any unit mask */
};

enum {
	EVENT_PEBS		= BIT(0),
	EVENT_DATA_ADDRESS	= BIT(1),	/* its PEBS records have one */
	EVENT_LATENCY		= BIT(2),	/* needs the counter's load-latency bit */
	EVENT_PRECISE_STORE	= BIT(3),	/* needs the precise-store bit */
};

/* A counter counts the sources of all the rows that match its event select. */
struct pmu_event {
	uint16_t code;
	uint8_t match;		/* UMASK_* */
	uint8_t umask;
	uint32_t sources;	/* PMU_EV_* */
	uint8_t flags;		/* EVENT_* */
	uint8_t counters;	/* the only ones that can count it; 0 for all */
};

/* These have the numbers that IA32_PERF_CAPABILITIES reports. */
enum {
	LBR_FORMAT_LIP = 1,
	LBR_FORMAT_EIP,
	LBR_FORMAT_FLAGS,
	LBR_FORMAT_TSX,
	LBR_FORMAT_INFO,
};

struct pmu_model {
	const char *name;
	/* CPUs share lists. Each list ends with an empty row. */
	const struct pmu_event *events[PMU_MAX_EVENT_LISTS];
	uint8_t counters;
	uint8_t width;

	bool amd;
	uint64_t amd_select_bits;	/* those above bit 31 */

	uint8_t version;		/* of Intel's architectural PMU */
	uint8_t absent_events;		/* CPUID.0AH:EBX */
	uint8_t max_counters;		/* with hyperthreading off, if that has more */
	bool full_width_writes;
	bool uncore_pmi;
	bool core_scope;		/* threads share LBR_SELECT and OFFCORE_RSP */
	bool leaks;			/* events 0xd0 to 0xd3 count on the other thread too */
	uint8_t offcore_msrs;
	uint64_t offcore_bits;
	uint64_t frontend_bits;

	uint8_t lbr_depth;
	uint8_t lbr_format;
	uint16_t lbr_select_bits;	/* 0 for the older LBR, at 0x40 and 0x60 */

	uint8_t pebs_counters;
	uint8_t pebs_format;
	bool precise_store;
	bool tlb_in_source;		/* data sources tell TLB misses and locks */
};

/* Each array ends with a model that has no name. */
extern const struct pmu_model pmu_intel_models[];
extern const struct pmu_model pmu_amd_models[];

#endif /* X86_PMU_MODEL_H */
