/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a core's PMU is described. The descriptions are in cores.c. */
#ifndef ARM_PMU_MODEL_H
#define ARM_PMU_MODEL_H

#include "pmu.h"

/* The sources of an event are a bit for each tally that it sums, or one of the last two. */
#define INSNS		BIT(TALLY_INSN)
#define LOADS		BIT(TALLY_LOAD)
#define STORES		BIT(TALLY_STORE)
#define EXCEPTIONS	BIT(TALLY_EXCEPTION)
#define RETURNS		BIT(TALLY_EXCEPTION_RETURN)
#define DIRECT		(BIT(TALLY_DIRECT_TAKEN) | BIT(TALLY_DIRECT_SKIPPED))
#define INDIRECT	(BIT(TALLY_INDIRECT_TAKEN) | BIT(TALLY_INDIRECT_SKIPPED))
#define PC_WRITES	(BIT(TALLY_DIRECT_TAKEN) | BIT(TALLY_INDIRECT_TAKEN) | RETURNS)
#define CYCLES		BIT(TALLY_KINDS)
#define SOFTWARE	BIT(TALLY_KINDS + 1)

#define EVENT_CODES	256

enum pmu_version {
	PMU_ARM11,
	PMU_V1,
	PMU_V2,
};

struct pmu_model {
	const char *compatible;		/* the CPU's name in a device tree */
	enum pmu_version version;
	int counters;			/* without the cycle counter */
	uint32_t id;			/* PMCR's implementer and identification codes */
	const uint16_t *events;		/* the sources of each of the EVENT_CODES */
};

/* This returns NULL for a core that has no model. */
const struct pmu_model *pmu_find_model(const char *compatible);

#endif /* ARM_PMU_MODEL_H */
