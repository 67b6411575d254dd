/* SPDX-License-Identifier: GPL-2.0 */
/* The families of POWER8 and its successors, and their resources. */
#ifndef XPMU_PPC_ISA207_MODEL_H
#define XPMU_PPC_ISA207_MODEL_H

#include "arch-ppc/family.h"

enum {
	ISA207_L1_QUALIFIER,
	ISA207_SAMPLING,
	ISA207_THRESHOLD_EVENT,
	ISA207_THRESHOLD_SPAN,
	ISA207_THRESHOLD_VALUE,
	ISA207_FABRIC_MATCH,
	ISA207_SDAR_MODE,
	ISA207_L2L3_GROUP,
	ISA207_L2L3_ON_PMC4,
	ISA207_RADIX_SCOPE,
	ISA207_BRANCH_FILTER,
	ISA207_OWNER,
	ISA207_NR_RESOURCES
};

extern const struct ppc_family isa207_family, isa300_family, isa310_family;
/* For a CPU that is known only by the version of the architecture that it implements */
extern const struct ppc_family isa300_architected_family, isa310_architected_family;
extern const struct xpmu_resource isa207_resources[ISA207_NR_RESOURCES];

#define ISA207_TABLE(its_family)			\
	.pmu_name	= "cpu",			\
	.family		= &(its_family).common,		\
	.counters	= PPC_PMCS(1, 6),		\
	.resources	= XPMU_LIST(isa207_resources),	\
	.more_events	= true

/* PMC1 to PMC4 count these; PMC5 and PMC6 only the one event each. */
#define ISA207_CYCLES		0x0001e
#define ISA207_INSTRUCTIONS	0x00002
#define ISA207_PMC5_EVENT	0x500fa
#define ISA207_PMC6_EVENT	0x600f4

#endif /* XPMU_PPC_ISA207_MODEL_H */
