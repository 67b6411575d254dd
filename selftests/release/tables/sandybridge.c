// SPDX-License-Identifier: GPL-2.0
#include "arch-x86/sandybridge.h"

static const struct xpmu_id ids[] = { INTEL_MODEL(0x2a) };

static const struct intel_extra extras[] = {
	{ 0x01b7, INTEL_OFFCORE_0, 0x3f807f8fff },
	{ 0x01bb, INTEL_OFFCORE_1, 0x3f807f8fff },
	{ 0x01cd, INTEL_LATENCY, 0xffff },
};

/* No microcode is known to mend PEBS on the earlier steppings. */
static const struct intel_defect defects[] = {
	{ INTEL_STEPPING(0x2a, 0, 0xc), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },
	{ INTEL_STEPPING(0x2a, 4, 0xe), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },
	{ INTEL_STEPPING(0x2a, 6, 0xf), INTEL_HAS_PEBS, INTEL_NEVER_FIXED },
	{ INTEL_STEPPING(0x2a, 7, 0xf), INTEL_HAS_PEBS, 0x28 },
};

static const struct intel_model model = {
	SANDYBRIDGE_MODEL,
	.extras		= XPMU_LIST(extras),
	.defects	= XPMU_LIST(defects),
};

static const struct xpmu_table sandybridge = {
	SANDYBRIDGE_TABLE,
	.name		= "sandybridge",
	.ids		= XPMU_LIST(ids),
	.detail		= &model,
	.cache		= { SANDYBRIDGE_CACHE_MAP },
};

XPMU_REGISTER(sandybridge);
