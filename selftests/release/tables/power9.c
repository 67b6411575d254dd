// SPDX-License-Identifier: GPL-2.0
/* IBM POWER9 */
#include "arch-ppc/isa207.h"

static const struct xpmu_id ids[] = { PPC_PVR(0x004e) };

static const struct xpmu_named_event events[] = {
	{ 0x20036, "PM_BR_2PATH" },
	{ 0x4d05e, "PM_BR_CMPL" },
	{ 0x400f6, "PM_BR_MPRED_CMPL" },
	{ 0x1e054, "PM_CMPLU_STALL" },
	{ 0x0001e, "PM_CYC" },
	{ 0x4c042, "PM_DATA_FROM_L3" },
	{ 0x300fe, "PM_DATA_FROM_L3MISS" },
	{ 0x300fc, "PM_DTLB_MISS" },
	{ 0x100f8, "PM_ICT_NOSLOT_CYC" },
	{ 0x0488c, "PM_IC_PREF_WRITE" },
	{ 0x00002, "PM_INST_CMPL" },
	{ 0x200f2, "PM_INST_DISP" },
	{ 0x04080, "PM_INST_FROM_L1" },
	{ 0x400fc, "PM_ITLB_MISS" },
	{ 0x0408c, "PM_L1_DEMAND_WRITE" },
	{ 0x200fd, "PM_L1_ICACHE_MISS" },
	{ 0x20054, "PM_L1_PREF" },
	{ 0x46080, "PM_L2_DISP_ALL_L2MISS" },
	{ 0x16880, "PM_L2_ST" },
	{ 0x26880, "PM_L2_ST_MISS" },
	{ 0x4e052, "PM_L3_PREF_ALL" },
	{ 0x3e054, "PM_LD_MISS_L1" },
	{ 0x2c04e, "PM_LD_MISS_L1_FIN" },
	{ 0x100fc, "PM_LD_REF_L1" },
	{ 0x600f4, "PM_RUN_CYC" },
	{ 0x500fa, "PM_RUN_INST_CMPL" },
	{ 0x300f0, "PM_ST_MISS_L1" },
	{ 0x34340401e0, "mem-loads" },
	{ 0x343c0401e0, "mem-stores" },
};

static const struct xpmu_synonyms synonyms[] = {
	ISA207_RUN_LATCH_SYNONYMS,
	XPMU_SYNONYMS(0x20036, 0x40036),	/* PM_BR_2PATH */
	XPMU_SYNONYMS(0x200f2, 0x300f2),	/* PM_INST_DISP */
	XPMU_SYNONYMS(0x3e054, 0x400f0),	/* PM_LD_MISS_L1 */
};

/* The scale-out chips, which have bit 13 of the PVR clear */
#define DD2(minor)	{ .value = 0x004e0200 | (minor), .mask = 0xffff2f0f }

static const struct xpmu_erratum errata[] = {
	{ 0x4003c, DD2(1) },	/* PM_DISP_HELD_SYNC_HOLD */
	{ 0x100f4, DD2(1) },	/* PM_FLOP_CMPL */
	{ 0x3405e, DD2(1) },	/* PM_IFETCH_THROTTLE */
	{ 0x3e15c, DD2(1) },	/* PM_MRK_L2_TM_ST_ABORT_SISTER */
	{ 0x20112, DD2(1) },	/* PM_MRK_NTF_FIN */
	{ 0x10134, DD2(1) },	/* PM_MRK_ST_DONE_L2 */
	{ 0x1f056, DD2(1) },	/* PM_RADIX_PWC_L1_HIT */
	{ 0x2d024, DD2(1) },	/* PM_RADIX_PWC_L2_HIT */
	{ 0x3f056, DD2(1) },	/* PM_RADIX_PWC_L3_HIT */
	{ 0x3006c, DD2(1) },	/* PM_RUN_CYC_SMT2_MODE */
	{ 0x4e014, DD2(1) },	/* PM_TM_TX_PASS_RUN_INST */
	{ 0x2c05a, DD2(2) },	/* PM_DERAT_MISS_1G */
	{ 0x1c05a, DD2(2) },	/* PM_DERAT_MISS_2M */
	{ 0x4003c, DD2(2) },	/* PM_DISP_HELD_SYNC_HOLD */
	{ 0x1c058, DD2(2) },	/* PM_DTLB_MISS_16G */
	{ 0x4c056, DD2(2) },	/* PM_DTLB_MISS_16M */
	{ 0x4c05a, DD2(2) },	/* PM_DTLB_MISS_1G */
	{ 0x1c05c, DD2(2) },	/* PM_DTLB_MISS_2M */
	{ 0x2c056, DD2(2) },	/* PM_DTLB_MISS_4K */
	{ 0x3c056, DD2(2) },	/* PM_DTLB_MISS_64K */
	{ 0x3d152, DD2(2) },	/* PM_MRK_DERAT_MISS_1G */
	{ 0x2d152, DD2(2) },	/* PM_MRK_DERAT_MISS_2M */
	{ 0x2d15e, DD2(2) },	/* PM_MRK_DTLB_MISS_16G */
	{ 0x4c15e, DD2(2) },	/* PM_MRK_DTLB_MISS_16M */
	{ 0x1d15c, DD2(2) },	/* PM_MRK_DTLB_MISS_1G */
	{ 0x2d156, DD2(2) },	/* PM_MRK_DTLB_MISS_4K */
	{ 0x3d156, DD2(2) },	/* PM_MRK_DTLB_MISS_64K */
};

static const struct xpmu_table power9 = {
	ISA207_TABLE(isa300_family),
	.name		= "power9",
	.source		= "codes, alternatives and maps as in Linux's arch/powerpc/perf",
	.ids		= XPMU_LIST(ids),
	.events		= XPMU_LIST(events),
	.synonyms	= XPMU_LIST(synonyms),
	.errata		= XPMU_LIST(errata),

	.generic = {
		[PERF_COUNT_HW_CPU_CYCLES] = XPMU_CODE(0x1e),
		[PERF_COUNT_HW_INSTRUCTIONS] = XPMU_CODE(0x2),
		[PERF_COUNT_HW_CACHE_REFERENCES] = XPMU_APPROX(0x100fc, "L1 loads only"),
		[PERF_COUNT_HW_CACHE_MISSES] = XPMU_APPROX(0x2c04e, "L1 loads only"),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = XPMU_CODE(0x4d05e),
		[PERF_COUNT_HW_BRANCH_MISSES] = XPMU_CODE(0x400f6),
		[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = XPMU_CODE(0x100f8),
		[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = XPMU_CODE(0x1e054),
	},

	.cache = {
		XPMU_CACHE(L1D, READ, ACCESS) = XPMU_CODE(0x100fc),
		XPMU_CACHE(L1D, READ, MISS) = XPMU_CODE(0x2c04e),
		XPMU_CACHE(L1D, WRITE, MISS) = XPMU_CODE(0x300f0),
		XPMU_CACHE(L1D, PREFETCH, ACCESS) = XPMU_CODE(0x20054),
		XPMU_CACHE(L1I, READ, ACCESS) = XPMU_CODE(0x4080),
		XPMU_CACHE(L1I, READ, MISS) = XPMU_CODE(0x200fd),
		XPMU_CACHE(L1I, WRITE, ACCESS) = XPMU_CODE(0x408c),
		XPMU_CACHE(L1I, PREFETCH, ACCESS) = XPMU_CODE(0x488c),
		XPMU_CACHE(LL, READ, ACCESS) = XPMU_APPROX(0x4c042, "hits only"),
		XPMU_CACHE(LL, READ, MISS) = XPMU_CODE(0x300fe),
		XPMU_CACHE(LL, PREFETCH, ACCESS) = XPMU_CODE(0x4e052),
		XPMU_CACHE(DTLB, READ, MISS) = XPMU_APPROX(0x300fc, "includes stores"),
		XPMU_CACHE(ITLB, READ, MISS) = XPMU_CODE(0x400fc),
		XPMU_CACHE(BPU, READ, ACCESS) = XPMU_CODE(0x4d05e),
		XPMU_CACHE(BPU, READ, MISS) = XPMU_CODE(0x400f6),
	},
};

XPMU_REGISTER(power9);
