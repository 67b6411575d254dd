// SPDX-License-Identifier: GPL-2.0
#include "arch-x86/intel.h"

static const struct xpmu_id ids[] = {
	INTEL_MODEL(0x0f), INTEL_MODEL(0x16), INTEL_MODEL(0x17), INTEL_MODEL(0x1d),
};

static const struct xpmu_named_event events[] = {
	{ 0x0208, "DTLB_MISSES.MISS_LD" },
	{ 0x0808, "DTLB_MISSES.MISS_ST" },
	{ 0x4129, "L2_LD.SELF.DEMAND.I_STATE" },
	{ 0x4f29, "L2_LD.SELF.DEMAND.MESI" },
	{ 0x412a, "L2_ST.SELF.I_STATE" },
	{ 0x4f2a, "L2_ST.SELF.MESI" },
	{ 0x0140, "L1D_CACHE_LD.I_STATE" },
	{ 0x0f40, "L1D_CACHE_LD.MESI" },
	{ 0x0141, "L1D_CACHE_ST.I_STATE" },
	{ 0x0f41, "L1D_CACHE_ST.MESI" },
	{ 0x104e, "L1D_PREFETCH.REQUESTS" },
	{ 0x0080, "L1I_READS" },
	{ 0x0081, "L1I_MISSES" },
	{ 0x1282, "ITLB.MISSES" },
};

static const struct xpmu_rule rules[] = {
	XPMU_ONLY_ON(0x10, EVTSEL_EVENT, INTEL_PMC(0)),		/* FP_COMP_OPS_EXE */
	XPMU_ONLY_ON(0x11, EVTSEL_EVENT, INTEL_PMC(1)),		/* FP_ASSIST */
	XPMU_ONLY_ON(0x12, EVTSEL_EVENT, INTEL_PMC(1)),		/* MUL */
	XPMU_ONLY_ON(0x13, EVTSEL_EVENT, INTEL_PMC(1)),		/* DIV */
	XPMU_ONLY_ON(0x14, EVTSEL_EVENT, INTEL_PMC(0)),		/* CYCLES_DIV_BUSY */
	XPMU_ONLY_ON(0x18, EVTSEL_EVENT, INTEL_PMC(0)),		/* IDLE_DURING_DIV */
	XPMU_ONLY_ON(0x19, EVTSEL_EVENT, INTEL_PMC(1)),		/* DELAYED_BYPASS */
	XPMU_ONLY_ON(0xa1, EVTSEL_EVENT, INTEL_PMC(0)),		/* RS_UOPS_DISPATCHED.PORT* */
	XPMU_ONLY_ON(0xc9, EVTSEL_EVENT, INTEL_PMC(0)),		/* ITLB_MISS_RETIRED */
	XPMU_ONLY_ON(0xcb, EVTSEL_EVENT, INTEL_PMC(0)),		/* MEM_LOAD_RETIRED */
};

static const struct intel_precise precise[] = {
	INTEL_PEBS_CODE(0x00c0),
	INTEL_PEBS_CODE(0xfec1),
	INTEL_PEBS_CODE(0x00c5),
	INTEL_PEBS_CODE(0x1fc7),
	INTEL_PEBS_EVENT(0xcb),
};

/* AJ67, AJ68, AJ69, AJ106: records at the wrong privilege, late, or with the LBR not frozen. */
static const struct intel_defect defects[] = {
	{ INTEL_MODEL(0x0f), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },
	{ INTEL_MODEL(0x16), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },	/* AR63, AR64 */
};

static const struct intel_model model = {
	.quirks		= INTEL_LBR_IS_UNFILTERED,
	.pebs_counters	= INTEL_PMC(0),
	.precise	= XPMU_LIST(precise),
	.precise_cycles	= X86_FEWER_THAN(16, 0x00c0),
	.defects	= XPMU_LIST(defects),
	INTEL_LBR_AS_CORE2(4),
};

static const struct xpmu_table core2 = {
	.name		= "core2",
	.pmu_name	= "cpu",
	.source		= "Intel SDM volume 3B, Core microarchitecture; "
			  "maps and errata as Linux 6.12 has them",
	.family		= &xpmu_intel_core2,
	.ids		= XPMU_LIST(ids),
	.counters	= INTEL_COUNTERS(2),
	.features	= INTEL_HAS_LBR | INTEL_HAS_PEBS,
	.events		= XPMU_LIST(events),
	.more_events	= true,
	.resources	= XPMU_LIST(xpmu_intel_per_thread),
	.rules		= XPMU_LIST(rules),
	.detail		= &model,

	.generic = { INTEL_GENERIC_MAP },

	.cache = {
		XPMU_CACHE(L1D, READ, ACCESS)		= XPMU_CODE(0x0f40),
		XPMU_CACHE(L1D, READ, MISS)		= XPMU_CODE(0x0140),
		XPMU_CACHE(L1D, WRITE, ACCESS)		= XPMU_CODE(0x0f41),
		XPMU_CACHE(L1D, WRITE, MISS)		= XPMU_CODE(0x0141),
		XPMU_CACHE(L1D, PREFETCH, ACCESS)	= XPMU_CODE(0x104e),
		XPMU_CACHE(L1I, READ, ACCESS)		= XPMU_CODE(0x0080),
		XPMU_CACHE(L1I, READ, MISS)		= XPMU_CODE(0x0081),
		XPMU_CACHE(LL, READ, ACCESS)		= XPMU_CODE(0x4f29),
		XPMU_CACHE(LL, READ, MISS)		= XPMU_CODE(0x4129),
		XPMU_CACHE(LL, WRITE, ACCESS)		= XPMU_CODE(0x4f2a),
		XPMU_CACHE(LL, WRITE, MISS)		= XPMU_CODE(0x412a),
		XPMU_CACHE(DTLB, READ, ACCESS)		= XPMU_CODE(0x0f40),
		XPMU_CACHE(DTLB, READ, MISS)		= XPMU_CODE(0x0208),
		XPMU_CACHE(DTLB, WRITE, ACCESS)		= XPMU_CODE(0x0f41),
		XPMU_CACHE(DTLB, WRITE, MISS)		= XPMU_CODE(0x0808),
		XPMU_CACHE(ITLB, READ, ACCESS)		= XPMU_APPROX(0x00c0, "instructions"),
		XPMU_CACHE(ITLB, READ, MISS)		= XPMU_CODE(0x1282),
		XPMU_CACHE(BPU, READ, ACCESS)		= XPMU_CODE(0x00c4),
		XPMU_CACHE(BPU, READ, MISS)		= XPMU_CODE(0x00c5),
	},
};

XPMU_REGISTER(core2);
