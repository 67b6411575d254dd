// SPDX-License-Identifier: GPL-2.0
/* The events that the ARMv7 architecture defines, as in ARM-software/data. */
#include "shared.h"

#define NR_PMUV1_EVENTS	0x13

static const struct xpmu_named_event common_events[] = {
	{ 0x00, "SW_INCR" },
	{ 0x01, "L1I_CACHE_REFILL" },
	{ 0x02, "L1I_TLB_REFILL" },
	{ 0x03, "L1D_CACHE_REFILL" },
	{ 0x04, "L1D_CACHE" },
	{ 0x05, "L1D_TLB_REFILL" },
	{ 0x06, "LD_RETIRED" },
	{ 0x07, "ST_RETIRED" },
	{ 0x08, "INST_RETIRED" },
	{ 0x09, "EXC_TAKEN" },
	{ 0x0a, "EXC_RETURN" },
	{ 0x0b, "CID_WRITE_RETIRED" },
	{ 0x0c, "PC_WRITE_RETIRED" },
	{ 0x0d, "BR_IMMED_RETIRED" },
	{ 0x0e, "BR_RETURN_RETIRED" },
	{ 0x0f, "UNALIGNED_LDST_RETIRED" },
	{ 0x10, "BR_MIS_PRED" },
	{ 0x11, "CPU_CYCLES" },
	{ 0x12, "BR_PRED" },
	/* PMUv2 */
	{ 0x13, "MEM_ACCESS" },
	{ 0x14, "L1I_CACHE" },
	{ 0x15, "L1D_CACHE_WB" },
	{ 0x16, "L2D_CACHE" },
	{ 0x17, "L2D_CACHE_REFILL" },
	{ 0x18, "L2D_CACHE_WB" },
	{ 0x19, "BUS_ACCESS" },
	{ 0x1a, "MEMORY_ERROR" },
	{ 0x1b, "INST_SPEC" },
	{ 0x1c, "TTBR_WRITE_RETIRED" },
	{ 0x1d, "BUS_CYCLES" },
};

static const char *const counter_names[XPMU_MAX_COUNTERS] = {
	"PMCCNTR", "PMN0", "PMN1", "PMN2", "PMN3", "PMN4", "PMN5", "PMN6",
	"PMN7", "PMN8", "PMN9", "PMN10", "PMN11", "PMN12", "PMN13", "PMN14",
};

static const struct xpmu_field format[] = {
	{ .name = "event", .mask = ARMV7_TYPE_EVENT },
};

/* Older versions of libpfm4 put the filters into the code, as well as into exclude_*. */
#define ARMV7_FAMILY				\
	.backend	= ARMV7_BACKEND,	\
	.counter_names	= counter_names,	\
	.width		= 32,			\
	.overflow_bit	= 32,			\
	.format		= XPMU_LIST(format),	\
	.ignored	= ARMV7_TYPE_P | ARMV7_TYPE_U | ARMV7_TYPE_NSH,	\
	.why_dead	= "secure debug may be off",	\
	.decode		= armv7_decode,		\
	.max_offers	= 2,			\
	.registers	= XPMU_ON_HOST(armv7_list_registers)

const struct xpmu_family armv7_pmuv1 = {
	ARMV7_FAMILY,
	.events		= { common_events, NR_PMUV1_EVENTS },
};

const struct xpmu_family armv7_pmuv2 = {
	ARMV7_FAMILY,
	.events		= XPMU_LIST(common_events),
	.optional_levels = XPMU_HV,
	.filters	= XPMU_USER | XPMU_KERNEL | XPMU_HV,
};

const struct xpmu_family armv7_pmuv2_no_hyp = {
	ARMV7_FAMILY,
	.events		= XPMU_LIST(common_events),
	.filters	= XPMU_USER | XPMU_KERNEL,
};
