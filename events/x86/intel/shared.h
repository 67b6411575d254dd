/* SPDX-License-Identifier: GPL-2.0 */
/* What Intel's tables share. */
#ifndef XPMU_EVENTS_INTEL_H
#define XPMU_EVENTS_INTEL_H

#include "arch-x86/intel/model/intel.h"

/* Each adds to the raw format: any; offcore_rsp and ldlat; in_tx and in_tx_cp; frontend. */
extern const struct xpmu_family xpmu_intel_core2;
extern const struct xpmu_family xpmu_intel_v3;
extern const struct xpmu_family xpmu_intel_nehalem;
extern const struct xpmu_family xpmu_intel_haswell;
extern const struct xpmu_family xpmu_intel_skylake;

#define INTEL_GENERIC_MAP						\
	[PERF_COUNT_HW_CPU_CYCLES]		= XPMU_CODE(0x003c),	\
	[PERF_COUNT_HW_INSTRUCTIONS]		= XPMU_CODE(0x00c0),	\
	[PERF_COUNT_HW_CACHE_REFERENCES]	= XPMU_CODE(0x4f2e),	\
	[PERF_COUNT_HW_CACHE_MISSES]		= XPMU_CODE(0x412e),	\
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= XPMU_CODE(0x00c4),	\
	[PERF_COUNT_HW_BRANCH_MISSES]		= XPMU_CODE(0x00c5),	\
	[PERF_COUNT_HW_BUS_CYCLES]		= XPMU_CODE(0x013c),	\
	[PERF_COUNT_HW_REF_CPU_CYCLES]		= XPMU_CODE(INTEL_REF_CYCLES)

/* The names by which perf knows these. They come first in a list, in this order. */
#define INTEL_TOPDOWN_EVENTS								\
	[0] = { 0x010e, "topdown-slots-issued" }, { 0x02c2, "topdown-slots-retired" },	\
	{ 0x019c, "topdown-fetch-bubbles" }

#define INTEL_TSX_EVENTS								\
	[3] = { 0x01c9, "tx-start" }, { 0x02c9, "tx-commit" }, { 0x04c9, "tx-abort" },	\
	{ 0x01c8, "el-start" }, { 0x02c8, "el-commit" }, { 0x04c8, "el-abort" },	\
	{ 0x0154, "tx-conflict" }, { 0x0254, "tx-capacity" },				\
	{ 0x0154, "el-conflict" }, { 0x0254, "el-capacity" },				\
	{ 0x003c | INTEL_IN_TX, "cycles-t" },						\
	{ 0x003c | INTEL_IN_TX | INTEL_IN_TX_CP, "cycles-ct" }

/* The cache map entry for the @requests that leave the core and get one of the @responses. */
#define INTEL_OFFCORE(requests, responses)	XPMU_CODE_WITH(0x01b7, (requests) | (responses))

#endif /* XPMU_EVENTS_INTEL_H */
