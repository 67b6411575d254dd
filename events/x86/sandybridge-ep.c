// SPDX-License-Identifier: GPL-2.0
#include "events/x86/intel/sandybridge.h"

/* In MSR_OFFCORE_RSP; only the server has bits 23 to 30, for other sockets. */
#define BEYOND_L3	0x3fffc00000
#define ANY_MEMORY	0x1fffc00000
#define REMOTE_MEMORY	0x1fff800000

static const struct xpmu_id ids[] = { INTEL_MODEL(0x2d) };

static const struct intel_extra extras[] = {
	{ 0x01b7, INTEL_OFFCORE_0, 0x3fffff8fff },
	{ 0x01bb, INTEL_OFFCORE_1, 0x3fffff8fff },
	{ 0x01cd, INTEL_LATENCY, 0xffff },
};

/* No microcode is known to mend PEBS on the earlier steppings. */
static const struct intel_defect defects[] = {
	{ INTEL_STEPPING(0x2d, 0, 0xc), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },
	{ INTEL_STEPPING(0x2d, 4, 0xe), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },
	{ INTEL_STEPPING(0x2d, 6, 0xf), INTEL_HAS_PEBS, 0x618 },
	{ INTEL_STEPPING(0x2d, 7, 0xf), INTEL_HAS_PEBS, 0x70c },
};

static const struct intel_model model = {
	SANDYBRIDGE_MODEL,
	.extras		= XPMU_LIST(extras),
	.defects	= XPMU_LIST(defects),
};

static const struct xpmu_table sandybridge_ep = {
	SANDYBRIDGE_TABLE,
	.name		= "sandybridge-ep",
	.ids		= XPMU_LIST(ids),
	.detail		= &model,

	.cache = {
		SANDYBRIDGE_CACHE_MAP,
		XPMU_CACHE(LL, READ, MISS)		= INTEL_OFFCORE(READS, BEYOND_L3),
		XPMU_CACHE(LL, WRITE, MISS)		= INTEL_OFFCORE(WRITES, BEYOND_L3),
		XPMU_CACHE(LL, PREFETCH, MISS)		= INTEL_OFFCORE(PREFETCHES, BEYOND_L3),
		XPMU_CACHE(NODE, READ, ACCESS)		= INTEL_OFFCORE(READS, ANY_MEMORY),
		XPMU_CACHE(NODE, READ, MISS)		= INTEL_OFFCORE(READS, REMOTE_MEMORY),
		XPMU_CACHE(NODE, WRITE, ACCESS)		= INTEL_OFFCORE(WRITES, ANY_MEMORY),
		XPMU_CACHE(NODE, WRITE, MISS)		= INTEL_OFFCORE(WRITES, REMOTE_MEMORY),
		XPMU_CACHE(NODE, PREFETCH, ACCESS)	= INTEL_OFFCORE(PREFETCHES, ANY_MEMORY),
		XPMU_CACHE(NODE, PREFETCH, MISS)	= INTEL_OFFCORE(PREFETCHES, REMOTE_MEMORY),
	},
};

XPMU_REGISTER(sandybridge_ep);
