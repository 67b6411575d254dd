// SPDX-License-Identifier: GPL-2.0
#include "arch-acme/family.h"

static const struct xpmu_id ids[] = { { .value = 0xac3e0100, .mask = 0xffffff00 } };

/* On this model, the divider reaches only one counter. */
static const struct xpmu_rule rules[] = {
	XPMU_ONLY_ON(ACME_SLOW_TICKS, ACME_EVENT, BIT(1)),
};

static const struct xpmu_table acme_1 = {
	.name		= "acme-1",
	.pmu_name	= "acme",
	.source		= "arch-acme/perf/device.h",
	.family		= &acme_family,
	.ids		= XPMU_LIST(ids),
	.counters	= GENMASK(1, 0),
	.rules		= XPMU_LIST(rules),
	.generic	= { [PERF_COUNT_HW_CPU_CYCLES] = XPMU_APPROX(ACME_TICKS, "nanoseconds") },
};

XPMU_REGISTER(acme_1);
