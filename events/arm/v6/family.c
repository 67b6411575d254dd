// SPDX-License-Identifier: GPL-2.0
/*
 * The events of all ARM11 cores. From "c15, Performance Monitor Control Register" in the
 * ARM1176JZF-S TRM (DDI 0301H). It gives no mnemonics; these are ours.
 */
#include "shared.h"

static const struct xpmu_named_event common_events[] = {
	{ 0x00, "L1I_MISS" },
	{ 0x01, "STALL_INST_BUFFER" },
	{ 0x02, "STALL_DATA_DEPENDENCY" },
	{ 0x03, "MICRO_ITLB_MISS" },
	{ 0x04, "MICRO_DTLB_MISS" },
	{ 0x05, "BR_EXECUTED" },
	{ 0x06, "BR_MIS_PRED" },
	{ 0x07, "INST_EXECUTED" },
	{ 0x09, "L1D_ACCESS_CACHEABLE" },
	{ 0x0a, "L1D_ACCESS" },
	{ 0x0b, "L1D_MISS" },
	{ 0x0c, "L1D_WRITE_BACK" },
	{ 0x0d, "PC_WRITE" },
	{ 0x0f, "MAIN_TLB_MISS" },
	{ 0x10, "EXTERNAL_DATA_ACCESS" },
	{ 0x11, "STALL_LSU_FULL" },
	{ 0x12, "WRITE_BUFFER_DRAIN" },
	{ 0x20, "ETMEXTOUT0" },
	{ 0x21, "ETMEXTOUT1" },
	{ 0x22, "ETMEXTOUT_BOTH" },
	{ ARMV6_CYCLES, "CPU_CYCLES" },
};

static const char *const counter_names[XPMU_MAX_COUNTERS] = { "CCNT", "PMN0", "PMN1" };

static const struct xpmu_field format[] = {
	{ .name = "event", .mask = GENMASK(7, 0) },
};

const struct xpmu_family armv6_arm11 = {
	.backend	= ARMV6_BACKEND,
	.counter_names	= counter_names,
	.width		= 32,
	.overflow_bit	= 32,
	.format		= XPMU_LIST(format),
	.events		= XPMU_LIST(common_events),
	.why_dead	= "secure debug may be off",
	.decode		= armv6_decode,
	.registers	= XPMU_ON_HOST(armv6_list_registers),
};
