// SPDX-License-Identifier: GPL-2.0
/*
 * What every Intel CPU since Core 2 has. It matches none, for the stock driver
 * knows more of most: boot with xpmu.cpu=intel-arch.
 */
#include "arch-x86/intel.h"

static const struct intel_model model = { .stock_name = "generic_arch_v2+" };

static const struct xpmu_table intel_arch = {
	.name		= "intel-arch",
	.pmu_name	= "cpu",
	.source		= "Intel SDM volume 3B, Architectural Performance Monitoring",
	.family		= &xpmu_intel_v3,
	.counters	= INTEL_COUNTERS(2),
	.features	= INTEL_HAS_ANY_THREAD,
	.more_events	= true,
	.detail		= &model,
	.generic	= { INTEL_GENERIC_MAP },
};

XPMU_REGISTER(intel_arch);
