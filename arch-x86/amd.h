/* SPDX-License-Identifier: GPL-2.0 */
/* What an AMD table is made of. */
#ifndef XPMU_X86_AMD_H
#define XPMU_X86_AMD_H

#include "family.h"

#define AMD_BACKEND		"amd"

#define AMD_NR_COUNTERS		6
#define AMD_COUNTERS(first, last) GENMASK(last, first)

#define AMD_SIGNATURE(family)	(((family) - 0xf) << 20 | 0xf00)
#define AMD_FAMILY(family)	{ AMD_SIGNATURE(family), X86_FAMILY_BITS }
/* The sixteen models from @first on. */
#define AMD_MODELS(family, first) \
	{ AMD_SIGNATURE(family) | X86_MODEL(first), X86_FAMILY_BITS | X86_MODEL(0xf0) }

/* An event's number has twelve bits, in two pieces like a model's. */
#define AMD_EVENT(number)	((number) * 0x1000001ULL & 0xf000000ff)
#define AMD_EVENT_BITS		AMD_EVENT(0xfff)

#define AMD_GUEST_ONLY		BIT_ULL(40)
#define AMD_HOST_ONLY		BIT_ULL(41)

/* In an option's config: the next counter holds the Merge event, and this one's top bits. */
#define NOTE_MERGED		BIT_ULL(56)
#define AMD_MERGE		(AMD_EVENT(0xfff) | EVTSEL_EN)

/* The resources of a table that has northbridge events, or of one that merges counters. */
extern const struct xpmu_resource xpmu_amd_northbridge[4];
extern const struct xpmu_resource xpmu_amd_pairs[AMD_NR_COUNTERS / 2];

/**
 * struct amd_model - an AMD table's detail
 * @has_northbridge_events: events 0xe0-0xff use the counter of the same number in
 *	the northbridge, which the node's cores share
 * @merged_event: can occur more often in a cycle than one counter can add; or 0
 * @counters_for: optional: what a rule cannot say, as it depends on the unit mask's weight
 */
struct amd_model {
	bool has_northbridge_events;
	u64 merged_event;
	u32 (*counters_for)(u64 code);
};

u32 xpmu_amd_15h_counters_for(u64 code);

extern const struct xpmu_family xpmu_amd_core;

#define AMD_GENERIC_MAP							\
	[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(0x0076),	\
	[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x00c0),	\
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_CODE(0x00c2),	\
	[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(0x00c3)

#define AMD_CACHE_MAP								\
	[PERF_COUNT_HW_CACHE_L1D][PERF_COUNT_HW_CACHE_OP_READ]			\
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS] = XPMU_APPROX(0x0040, "includes stores"), \
	XPMU_CACHE(L1I, READ, ACCESS)	= XPMU_CODE(0x0080),			\
	XPMU_CACHE(L1I, READ, MISS)	= XPMU_CODE(0x0081),			\
	XPMU_CACHE(BPU, READ, ACCESS)	= XPMU_CODE(0x00c2),			\
	XPMU_CACHE(BPU, READ, MISS)	= XPMU_CODE(0x00c3)

/* What the families before Zen add to those. */
#define AMD_K8_EVENTS						\
	[0] = { 0x0141, "DATA_CACHE_MISSES" },			\
	{ 0x0746, "L1_DTLB_AND_L2_DTLB_MISS" },			\
	{ 0x014b, "PREFETCH_INSTRUCTIONS_DISPATCHED.LOAD" },	\
	{ 0x0167, "DATA_PREFETCHES.CANCELLED" },		\
	{ 0x0267, "DATA_PREFETCHES.ATTEMPTED" },		\
	{ 0x037d, "REQUESTS_TO_L2.FILLS" },			\
	{ 0x077d, "REQUESTS_TO_L2" },				\
	{ 0x037e, "L2_CACHE_MISS.FILLS" },			\
	{ 0x077e, "L2_CACHE_MISS" },				\
	{ 0x017f, "L2_FILL_WRITEBACK.FILLS" },			\
	{ 0x0385, "L1_ITLB_MISS_AND_L2_ITLB_MISS" },		\
	{ 0x00d0, "DECODER_EMPTY" },				\
	{ 0x00d1, "DISPATCH_STALLS" }

#define AMD_K8_GENERIC_MAP							\
	[PERF_COUNT_HW_CACHE_REFERENCES] = XPMU_APPROX(0x077d, "L2 cache"),	\
	[PERF_COUNT_HW_CACHE_MISSES]	= XPMU_APPROX(0x077e, "L2 cache"),	\
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= XPMU_CODE(0x00d0),		\
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= XPMU_CODE(0x00d1)

#define AMD_K8_CACHE_MAP								\
	[PERF_COUNT_HW_CACHE_L1D][PERF_COUNT_HW_CACHE_OP_READ]				\
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = XPMU_APPROX(0x0141, "includes stores"),	\
	XPMU_CACHE(L1D, PREFETCH, ACCESS) = XPMU_CODE(0x0267),				\
	XPMU_CACHE(L1D, PREFETCH, MISS)	= XPMU_APPROX(0x0167, "cancelled prefetches"),	\
	XPMU_CACHE(L1I, PREFETCH, ACCESS) = XPMU_APPROX(0x014b, "PREFETCH instructions"), \
	XPMU_CACHE(LL, READ, ACCESS)	= XPMU_APPROX(0x037d, "L2 cache"),		\
	XPMU_CACHE(LL, READ, MISS)	= XPMU_APPROX(0x037e, "L2 cache"),		\
	XPMU_CACHE(LL, WRITE, ACCESS)	= XPMU_APPROX(0x017f, "L2 fills"),		\
	XPMU_CACHE(DTLB, READ, ACCESS)	= XPMU_APPROX(0x0040, "includes stores"),	\
	XPMU_CACHE(DTLB, READ, MISS)	= XPMU_APPROX(0x0746, "includes stores"),	\
	XPMU_CACHE(ITLB, READ, ACCESS)	= XPMU_CODE(0x0080),				\
	XPMU_CACHE(ITLB, READ, MISS)	= XPMU_CODE(0x0385)

/* The family's @registers. */
unsigned int xpmu_amd_list_registers(const struct xpmu_unit *unit, const struct xpmu_plan *plan,
				     struct xpmu_register_value *list);

#endif /* XPMU_X86_AMD_H */
