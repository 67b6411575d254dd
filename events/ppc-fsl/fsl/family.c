// SPDX-License-Identifier: GPL-2.0
/*
 * Freescale's embedded performance monitor, and the events that the e500, e500mc and e5500 share.
 * The numbers are from FreeBSD's hwpmc_e500.c and OProfile's events/ppc/e500mc. They are decimal,
 * as in the manuals.
 *
 * Events 82 to 85 have no name here. They count a counter's wraps to 0, for chaining, and a counter
 * is reloaded long before that.
 */
#include "shared.h"

static const struct xpmu_named_event e500_events[] = {
	{ 1, "CPU_CLK" },
	{ 2, "COMPLETED_INSNS" },
	{ 3, "COMPLETED_OPS" },
	{ 4, "INSTRUCTION_FETCHES" },
	{ 5, "DECODED_OPS" },
	{ 6, "PM_EVENT_TRANSITIONS" },
	{ 7, "PM_EVENT_CYCLES" },
	{ 8, "COMPLETED_BRANCHES" },
	{ 9, "COMPLETED_LOAD_OPS" },
	{ 10, "COMPLETED_STORE_OPS" },
	{ 11, "COMPLETION_REDIRECTS" },
	{ 12, "BRANCHES_FINISHED" },
	{ 13, "TAKEN_BRANCHES_FINISHED" },
	{ 14, "UNCONDITIONAL_BTB_MISSES" },
	{ 15, "BRANCHES_MISPREDICTED" },
	{ 16, "BRANCHES_MISPREDICTED_DIRECTION" },
	{ 17, "BTB_HITS" },
	{ 18, "DECODE_STALLED" },
	{ 19, "ISSUE_STALLED" },
	{ 20, "BRANCH_ISSUE_STALLED" },
	{ 21, "SU1_SCHEDULE_STALLED" },
	{ 22, "SU2_SCHEDULE_STALLED" },
	{ 23, "MU_SCHEDULE_STALLED" },
	{ 24, "LSU_SCHEDULE_STALLED" },
	{ 25, "BU_SCHEDULE_STALLED" },
	{ 26, "TOTAL_TRANSLATED" },
	{ 27, "LOADS_TRANSLATED" },
	{ 28, "STORES_TRANSLATED" },
	{ 29, "TOUCHES_TRANSLATED" },
	{ 30, "CACHEOPS_TRANSLATED" },
	{ 31, "CACHE_INHIBITED_TRANSLATED" },
	{ 32, "GUARDED_LOADS_TRANSLATED" },
	{ 33, "WRITETHROUGH_STORES_TRANSLATED" },
	{ 34, "MISALIGNED_TRANSLATED" },
	{ 35, "DLFB_ALLOCATIONS" },
	{ 36, "DLFB_LOAD_ALLOCATIONS" },
	{ 37, "DLFB_STORE_ALLOCATIONS" },
	{ 38, "DLFB_TOUCH_ALLOCATIONS" },
	{ 39, "STORES_COMPLETED" },
	{ 40, "DL1_LOCKS" },
	{ 41, "DL1_RELOADS" },
	{ 42, "DL1_CASTOUTS" },
	{ 43, "DLFB_FULL_REPLAYS" },
	{ 44, "LOAD_QUEUE_FULL_REPLAYS" },
	{ 45, "GUARDED_LOAD_REPLAYS" },
	{ 46, "STORE_QUEUE_FULL_REPLAYS" },
	{ 47, "ADDRESS_COLLISION_REPLAYS" },
	{ 48, "DMMU_MISS_REPLAYS" },
	{ 49, "DMMU_BUSY_REPLAYS" },
	{ 50, "MISALIGNED_MISS_REPLAYS" },
	{ 51, "DLFB_FULL_CYCLES" },
	{ 52, "LOAD_QUEUE_FULL_CYCLES" },
	{ 53, "GUARDED_LOAD_CYCLES" },
	{ 54, "STORE_QUEUE_FULL_CYCLES" },
	{ 55, "ADDRESS_COLLISION_CYCLES" },
	{ 56, "DMMU_MISS_CYCLES" },
	{ 57, "DMMU_BUSY_CYCLES" },
	{ 58, "MISALIGNED_MISS_CYCLES" },
	{ 59, "IL1_LOCKS" },
	{ 60, "IL1_FETCH_RELOADS" },
	{ 61, "FETCHES" },
	{ 62, "IMMU_TLB4K_RELOADS" },
	{ 63, "IMMU_VSP_RELOADS" },
	{ 64, "DMMU_TLB4K_RELOADS" },
	{ 65, "DMMU_VSP_RELOADS" },
	{ 66, "L2MMU_MISSES" },
	{ 67, "BIU_MASTER_REQUESTS" },
	{ 68, "BIU_MASTER_I_REQUESTS" },
	{ 69, "BIU_MASTER_D_REQUESTS" },
	{ 70, "BIU_MASTER_D_CASTOUT_REQUESTS" },
	{ 72, "SNOOP_REQUESTS" },
	{ 73, "SNOOP_HITS" },
	{ 74, "SNOOP_PUSHES" },
	{ 76, "DLFB_LOAD_MISS_CYCLES" },
	{ 77, "ILFB_FETCH_MISS_CYCLES" },
	{ 78, "EXTERNAL_INTERRUPT_LATENCY" },
	{ 79, "CRITICAL_INTERRUPT_LATENCY" },
	{ 80, "EXTERNAL_INTERRUPT_PENDING_LATENCY" },
	{ 81, "CRITICAL_INTERRUPT_PENDING_LATENCY" },
	{ 86, "INTERRUPTS" },
	{ 87, "EXTERNAL_INTERRUPTS" },
	{ 88, "CRITICAL_INTERRUPTS" },
	{ 89, "SC_TRAP_INTERRUPTS" },
};

static const char *const counter_names[XPMU_MAX_COUNTERS] = {
	"PMC0", "PMC1", "PMC2", "PMC3", "PMC4", "PMC5",
};

static const struct xpmu_field e500_format[] = {
	{ .name = "event", .mask = GENMASK_ULL(6, 0) },
	{ .name = "threshold", .mask = FSL_THRESHOLD },
	{ .name = "threshmul", .mask = FSL_THRESHMUL },
};

static const struct xpmu_field e500mc_format[] = {
	{ .name = "event", .mask = GENMASK_ULL(7, 0) },
	{ .name = "threshold", .mask = FSL_THRESHOLD },
	{ .name = "threshmul", .mask = FSL_THRESHMUL },
};

static const struct xpmu_field e6500_format[] = {
	{ .name = "event", .mask = FSL_EVENT },
};

/* The stock driver ignores the rest of a code's upper half. */
#define FSL_FAMILY									\
	.backend	= FSL_BACKEND,							\
	.counter_names	= counter_names,						\
	.width		= 32,								\
	.overflow_bit	= 31,								\
	.ignored	= GENMASK_ULL(63, 32) & ~(FSL_THRESHOLD | FSL_THRESHMUL),	\
	.filters	= XPMU_USER | XPMU_KERNEL,					\
	.decode		= fsl_decode,							\
	.registers	= XPMU_ON_HOST(fsl_list_registers)

const struct xpmu_family fsl_e500 = {
	FSL_FAMILY,
	.format		= XPMU_LIST(e500_format),
	.events		= XPMU_LIST(e500_events),
	.features	= FSL_HAS_THRESHOLDS,
};

const struct xpmu_family fsl_e500mc = {
	FSL_FAMILY,
	.format		= XPMU_LIST(e500mc_format),
	.events		= XPMU_LIST(e500_events),
	.features	= FSL_HAS_THRESHOLDS,
};

const struct xpmu_family fsl_e6500 = {
	FSL_FAMILY,
	.format		= XPMU_LIST(e6500_format),
};
