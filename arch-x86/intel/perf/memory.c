// SPDX-License-Identifier: GPL-2.0
/* Data sources. From the "Data Source Encoding" tables in volume 3B of Intel's SDM. */
#include "driver.h"

#define MEM(field, value)	PERF_MEM_S(field, value)

/* In a record's data source */
#define LOAD_ORIGIN		GENMASK(3, 0)
#define STORE_HIT_L1		BIT(0)
#define MISSED_STLB		BIT(4)
#define WAS_LOCKED		BIT(5)

/* perf has the level twice: as an old flag, and as a newer number. */
#define HIT(flag, number)	(MEM(LVL, HIT) | MEM(LVL, flag) | MEM(LVLNUM, number))
#define HIT_NUMBER(number)	(MEM(LVL, HIT) | MEM(LVLNUM, number))
#define REMOTE			MEM(REMOTE, REMOTE)
#define SNOOP(result)		MEM(SNOOP, result)

static const u64 origins[] = {
	[0x0] = MEM(LVL, MISS) | MEM(LVLNUM, L3) | SNOOP(NA),
	[0x1] = HIT(L1, L1) | SNOOP(NONE),
	[0x2] = HIT(LFB, LFB) | SNOOP(NONE),
	[0x3] = HIT(L2, L2) | SNOOP(NONE),
	[0x4] = HIT(L3, L3) | SNOOP(NONE),
	[0x5] = HIT(L3, L3) | SNOOP(MISS),
	[0x6] = HIT(L3, L3) | SNOOP(HIT),
	[0x7] = HIT(L3, L3) | SNOOP(HITM),
	[0x8] = HIT(REM_CCE1, L3) | REMOTE | SNOOP(HIT),
	[0x9] = HIT(REM_CCE1, L3) | REMOTE | SNOOP(HITM),
	[0xa] = HIT(LOC_RAM, RAM) | SNOOP(HIT),
	[0xb] = HIT(REM_RAM1, RAM) | REMOTE | SNOOP(HIT),
	[0xc] = HIT(LOC_RAM, RAM) | SNOOP(NONE) | SNOOP(MISS),
	[0xd] = HIT(REM_RAM1, RAM) | REMOTE | SNOOP(NONE) | SNOOP(MISS),
	[0xe] = HIT(IO, NA) | SNOOP(NONE),
	[0xf] = HIT(UNC, NA) | SNOOP(NONE),
};

/* Where the generations before and after Sandy Bridge differ from it. */
static const u64 nehalem_origins[ARRAY_SIZE(origins)] = {
	[0x5] = HIT(L3, L3) | SNOOP(HIT),
	[0x6] = HIT(L3, L3) | SNOOP(HITM),
};

static const u64 skylake_origins[ARRAY_SIZE(origins)] = {
	[0x8] = HIT_NUMBER(L4) | SNOOP(HIT),
	[0x9] = HIT_NUMBER(L4) | REMOTE | SNOOP(HIT),
	[0xb] = HIT_NUMBER(RAM) | REMOTE | SNOOP(NONE),
	[0xc] = HIT_NUMBER(ANY_CACHE) | REMOTE | MEM(SNOOPX, FWD),
	[0xd] = HIT_NUMBER(ANY_CACHE) | REMOTE | SNOOP(HITM),
};

static u64 load_origin(unsigned int code)
{
	const struct xpmu_id *has_pmem = &this_intel()->model->has_pmem;
	enum intel_sources sources = this_intel()->model->sources;
	u64 own = sources == INTEL_SOURCES_NEHALEM ? nehalem_origins[code] :
		  sources == INTEL_SOURCES_SKYLAKE ? skylake_origins[code] : 0;

	if ((code == 0x8 || code == 0x9) && has_pmem->mask &&
	    xpmu_id_matches(has_pmem, x86_this_caps()->id))
		own ^= MEM(LVLNUM, L4) ^ MEM(LVLNUM, PMEM);
	return own ?: origins[code];
}

static u64 tlb_and_lock(u64 source)
{
	return (source & WAS_LOCKED ? MEM(LOCK, LOCKED) : 0) | MEM(TLB, L2) |
	       (source & MISSED_STLB ? MEM(TLB, MISS) : MEM(TLB, HIT) | MEM(TLB, L1));
}

static u64 store_level(u64 source)
{
	return MEM(OP, STORE) | MEM(LVL, L1) | MEM(LVLNUM, L1) | SNOOP(NA) |
	       (source & STORE_HIT_L1 ? MEM(LVL, HIT) : MEM(LVL, MISS));
}

u64 xpmu_intel_data_source(enum intel_pebs_kind kind, u64 source)
{
	const u64 unknown_tlb_and_lock = MEM(TLB, NA) | MEM(LOCK, NA);

	switch (kind) {
	case INTEL_PEBS_LOAD_LATENCY:
		return MEM(OP, LOAD) | MEM(BLK, NA) | load_origin(source & LOAD_ORIGIN) |
		       (this_intel()->model->quirks & INTEL_LOADS_LACK_TLB ? unknown_tlb_and_lock :
									  tlb_and_lock(source));
	case INTEL_PEBS_PRECISE_STORE:
		return store_level(source) | tlb_and_lock(source);
	case INTEL_PEBS_STORE_ADDRESS:
		return store_level(source) | unknown_tlb_and_lock;
	case INTEL_PEBS_LOAD_ADDRESS:
		return (PERF_MEM_NA & ~MEM(OP, NA)) | MEM(OP, LOAD);
	default:
		return PERF_MEM_NA;
	}
}
