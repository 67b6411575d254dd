/* SPDX-License-Identifier: GPL-2.0 */
/* The PMU of POWER10, which Power11 has too. */
#ifndef XPMU_EVENTS_POWER10_H
#define XPMU_EVENTS_POWER10_H

#include "arch-ppc/isa207.h"

/* The start of .perf_events */
#define POWER10_PERF_EVENTS					\
	[0] = { 0x4d05e, "PM_BR_CMPL" },			\
	{ 0x10068, "PM_BR_FIN" },				\
	{ 0x400f6, "PM_BR_MPRED_CMPL" },			\
	{ 0x100f0, "PM_CYC" },					\
	{ 0x300fe, "PM_DATA_FROM_L3MISS" },			\
	{ 0x100f8, "PM_DISP_STALL_CYC" },			\
	{ 0x300fc, "PM_DTLB_MISS" },				\
	{ 0x30008, "PM_EXEC_STALL" },				\
	{ 0x100fe, "PM_INST_CMPL" },				\
	{ 0x200fd, "PM_L1_ICACHE_MISS" },			\
	{ 0x400f0, "PM_LD_DEMAND_MISS_L1_FIN" },		\
	{ 0x3e054, "PM_LD_MISS_L1" },				\
	{ 0x1002c, "PM_LD_PREFETCH_CACHE_LINE_MISS" },		\
	{ 0x100fc, "PM_LD_REF_L1" }

/* That of .events. An _ALT is the stock driver's code, where perf has another for the name. */
#define POWER10_OWN_EVENTS					\
	[0] = { 0x2f04a, "PM_BR_FIN_ALT" },			\
	{ 0x600f4, "PM_CYC_ALT" },				\
	{ 0x1340000001c040, "PM_DATA_FROM_L3_ALT" },		\
	{ 0x040a0, "PM_IC_PREF_REQ" },				\
	{ 0x500fa, "PM_INST_CMPL_ALT" },			\
	{ 0x3f00000001c040, "PM_INST_FROM_L1MISS_ALT" },	\
	{ 0x200fc, "PM_L1_ICACHE_MISS_ALT" },			\
	{ 0x10000046080, "PM_L2_ST" },				\
	{ 0x100000016080, "PM_L3_PF_MISS_L3" },			\
	{ 0x3e098, "PM_MPRED_BR_FIN" },				\
	{ 0x35340401e0, "mem-loads" },				\
	{ 0x353c0401e0, "mem-stores" }

static const struct xpmu_synonyms power10_synonyms[] = {
	/* Here PMC5 and PMC6 can ignore the run latch. */
	XPMU_SYNONYMS(ISA207_PMC5_EVENT, ISA207_INSTRUCTIONS),
	XPMU_SYNONYMS(ISA207_PMC6_EVENT, ISA207_CYCLES),
};

#define POWER10_TABLE										\
	ISA207_TABLE(isa310_family),								\
	.source		= "codes, alternatives and maps as in Linux's arch/powerpc/perf",	\
	.synonyms	= XPMU_LIST(power10_synonyms),						\
	.generic = {										\
		[PERF_COUNT_HW_CPU_CYCLES] = XPMU_CODE(0x600f4),				\
		[PERF_COUNT_HW_INSTRUCTIONS] = XPMU_CODE(0x500fa),				\
		[PERF_COUNT_HW_CACHE_REFERENCES] = XPMU_APPROX(0x100fc, "L1 loads only"),	\
		[PERF_COUNT_HW_CACHE_MISSES] = XPMU_APPROX(0x400f0, "L1 loads only"),		\
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = XPMU_APPROX(0x2f04a, "speculative"),	\
		[PERF_COUNT_HW_BRANCH_MISSES] = XPMU_APPROX(0x3e098, "speculative"),		\
	},											\
	.cache = {										\
		XPMU_CACHE(L1D, READ, ACCESS) = XPMU_CODE(0x100fc),				\
		XPMU_CACHE(L1D, READ, MISS) = XPMU_CODE(0x3e054),				\
		XPMU_CACHE(L1D, WRITE, MISS) = XPMU_CODE(0x300f0),				\
		XPMU_CACHE(L1D, PREFETCH, ACCESS) = XPMU_CODE(0x1002c),				\
		XPMU_CACHE(L1I, READ, ACCESS) = XPMU_CODE(0x4080),				\
		XPMU_CACHE(L1I, READ, MISS) = XPMU_CODE(0x200fc),				\
		XPMU_CACHE(L1I, WRITE, ACCESS) = XPMU_CODE(0x3f00000001c040),			\
		XPMU_CACHE(L1I, PREFETCH, ACCESS) = XPMU_CODE(0x40a0),				\
		XPMU_CACHE(LL, READ, ACCESS) = XPMU_APPROX(0x1340000001c040, "hits only"),	\
		XPMU_CACHE(LL, READ, MISS) = XPMU_CODE(0x300fe),				\
		XPMU_CACHE(LL, WRITE, ACCESS) = XPMU_APPROX(0x10000046080, "L2"),		\
		XPMU_CACHE(LL, WRITE, MISS) = XPMU_APPROX(0x26880, "L2"),			\
		XPMU_CACHE(LL, PREFETCH, ACCESS) = XPMU_APPROX(0x100000016080, "misses only"),	\
		XPMU_CACHE(DTLB, READ, MISS) = XPMU_APPROX(0x300fc, "includes stores"),		\
		XPMU_CACHE(ITLB, READ, MISS) = XPMU_CODE(0x400fc),				\
		XPMU_CACHE(BPU, READ, ACCESS) = XPMU_CODE(0x4d05e),				\
		XPMU_CACHE(BPU, READ, MISS) = XPMU_CODE(0x400f6),				\
	}

#endif /* XPMU_EVENTS_POWER10_H */
