// SPDX-License-Identifier: GPL-2.0
/*
 * IBM POWER5. IBM's list also calls 0x1 PM_INST_CMPL, and 0x200014 PM_FXU_FIN.
 * They have the names here that its list for POWER5+ gives them.
 */
#include "arch-ppc/power5.h"

static const struct xpmu_id ids[] = { PPC_PVR(0x003a) };

static const struct xpmu_named_event events[] = {
	{ 0x0c50c2, "PM_DC_PREF_STREAM_ALLOC_BLK" },
	{ 0x0c40c4, "PM_DTLB_MISS_16M" },
	{ 0x0c40c0, "PM_DTLB_MISS_4K" },
	{ 0x2c4090, "PM_DTLB_REF" },	/* not in IBM's list: the sum of the next two */
	{ 0x0c40c6, "PM_DTLB_REF_16M" },
	{ 0x0c40c2, "PM_DTLB_REF_4K" },
	{ 0x0120e5, "PM_GRP_BR_REDIR_NONSPEC" },
	{ 0x112091, "PM_GRP_IC_MISS_BR_REDIR_NONSPEC" },
	{ 0x500009, "PM_INST_CMPL" },
	{ 0x0722e1, "PM_L2SB_RCST_DISP_FAIL_RC_FULL" },
	{ 0x0722e2, "PM_L2SC_RCST_DISP_FAIL_RC_FULL" },
	{ 0x0c10c6, "PM_LD_MISS_L1_LSU1" },
	{ 0x0c10c4, "PM_LD_REF_L1_LSU1" },
	{ 0x0c20e3, "PM_LSU0_BUSY_REJECT" },
	{ 0x0c60e3, "PM_LSU0_REJECT_ERAT_MISS" },
	{ 0x0c60e1, "PM_LSU0_REJECT_LMQ_FULL" },
	{ 0x0c60e2, "PM_LSU0_REJECT_RELOAD_CDF" },
	{ 0x0c60e0, "PM_LSU0_REJECT_SRQ_LHS" },
	{ 0x0c20e0, "PM_LSU0_SRQ_STFWD" },
	{ 0x0c20e7, "PM_LSU1_BUSY_REJECT" },
	{ 0x0c60e7, "PM_LSU1_REJECT_ERAT_MISS" },
	{ 0x0c60e5, "PM_LSU1_REJECT_LMQ_FULL" },
	{ 0x0c60e6, "PM_LSU1_REJECT_RELOAD_CDF" },
	{ 0x0c60e4, "PM_LSU1_REJECT_SRQ_LHS" },
	{ 0x0c20e4, "PM_LSU1_SRQ_STFWD" },
	{ 0x1c2090, "PM_LSU_BUSY_REJECT" },
	{ 0x0c20e6, "PM_LSU_LRQ_S0_ALLOC" },
	{ 0x0c20e2, "PM_LSU_LRQ_S0_VALID" },
	{ 0x1c6090, "PM_LSU_REJECT_ERAT_MISS" },
	{ 0x2c6088, "PM_LSU_REJECT_LMQ_FULL" },
	{ 0x2c6090, "PM_LSU_REJECT_RELOAD_CDF" },
	{ 0x1c6088, "PM_LSU_REJECT_SRQ_LHS" },
	{ 0x0c20e5, "PM_LSU_SRQ_S0_ALLOC" },
	{ 0x0c20e1, "PM_LSU_SRQ_S0_VALID" },
	{ 0x1c2088, "PM_LSU_SRQ_STFWD" },
	{ 0x0722e6, "PM_MEM_FAST_PATH_RD_CMPL" },
	{ 0x0727e6, "PM_MEM_HI_PRIO_PW_CMPL" },
	{ 0x0737e6, "PM_MEM_LO_PRIO_PW_CMPL" },
	{ 0x0724e6, "PM_MEM_PWQ_DISP_BUSY2or3" },
	{ 0x0734e6, "PM_MEM_PW_CMPL" },
	{ 0x0702c6, "PM_MEM_READ_CMPL" },
	{ 0x0711c6, "PM_MEM_RQ_DISP_BUSY1to7" },
	{ 0x0721e6, "PM_MEM_RQ_DISP_BUSY8to15" },
	{ 0x0712c6, "PM_MEM_SPEC_RD_CANCEL" },
	{ 0x0723e6, "PM_MEM_WQ_DISP_BUSY1to7" },
	{ 0x0733e6, "PM_MEM_WQ_DISP_BUSY8to15" },
	{ 0x0c40c5, "PM_MRK_DTLB_MISS_16M" },
	{ 0x0c40c1, "PM_MRK_DTLB_MISS_4K" },
	{ 0x0c40c7, "PM_MRK_DTLB_REF_16M" },
	{ 0x0c40c3, "PM_MRK_DTLB_REF_4K" },
	{ 0x0810c0, "PM_MRK_LSU0_FLUSH_ULD" },
	{ 0x0810c1, "PM_MRK_LSU0_FLUSH_UST" },
	{ 0x0c10c5, "PM_ST_REF_L1_LSU1" },
};

static const struct xpmu_rule rules[] = {
	POWER5_MARKED_ANYWHERE(0xc40c1),
	POWER5_MARKED_ANYWHERE(0xc40c3),
	POWER5_MARKED_ANYWHERE(0xc40c5),
	POWER5_MARKED_ANYWHERE(0xc40c7),
};

static const struct xpmu_synonyms synonyms[] = {
	/* The run latch is clear only in the idle task. */
	XPMU_TASK_SYNONYMS(0xf, 0x600005, 0x100005),
	/* IBM's groups use 0x1 under this name. Generic instructions never come to that. */
	XPMU_FALLBACKS(0x500009, 0x100009, 0x200009, 0x1),
	XPMU_SYNONYMS(0x100009, 0x200009, 0x500009),	/* PM_INST_CMPL */
	XPMU_SYNONYMS(0x100005, 0x600005),	/* PM_RUN_CYC */
	XPMU_SYNONYMS(0x230e2, 0x323087),	/* PM_BR_PRED_CR */
	XPMU_SYNONYMS(0x230e3, 0x223087),	/* PM_BR_PRED_TA */
	XPMU_SYNONYMS(0x100c0, 0x40001f),	/* PM_GCT_FULL_CYC */
	XPMU_SYNONYMS(0x120e4, 0x400002),	/* PM_GRP_DISP_REJECT */
	XPMU_SYNONYMS(0x120e1, 0x300009, 0x400009),	/* PM_INST_DISP */
	XPMU_SYNONYMS(0x200015, 0x300015),	/* PM_LSU_LMQ_SRQ_EMPTY_CYC */
	XPMU_SYNONYMS(0x410c7, 0x441084),	/* PM_THRD_L2MISS_BOTH_CYC */
};

static const struct xpmu_table power5 = {
	POWER5_TABLE(power5_family),
	.name		= "power5",
	.source		= "IBM's events in PAPI's src/event_data/power5; Linux's generic maps",
	.ids		= XPMU_LIST(ids),
	.events		= XPMU_LIST(events),
	.rules		= XPMU_LIST(rules),
	.synonyms	= XPMU_LIST(synonyms),

	.generic = {
		POWER5_GENERIC_MAP,
		[PERF_COUNT_HW_CACHE_REFERENCES] = XPMU_APPROX(0x4c1090, "L1 loads only"),
	},

	.cache = {
		POWER5_CACHE_MAP,
		XPMU_CACHE(L1D, READ, ACCESS)	= XPMU_CODE(0x4c1090),
		XPMU_CACHE(L1D, WRITE, ACCESS)	= XPMU_CODE(0x3c1090),
		XPMU_CACHE(LL, READ, MISS)	= XPMU_APPROX(0x3c309b, "L2"),
		XPMU_CACHE(DTLB, READ, ACCESS)	= XPMU_APPROX(0x2c4090, "includes stores"),
	},
};

XPMU_REGISTER(power5);
