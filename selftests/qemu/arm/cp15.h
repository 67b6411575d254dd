/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The PMU's registers in coprocessor 15. */
#ifndef ARM_PMU_CP15_H
#define ARM_PMU_CP15_H

#include "state.h"
#include "cpregs.h"

struct pmu_register {
	const char *name;
	int id;			/* CRn, CRm and opc2, as three hexadecimal digits */
	CPAccessRights access;
};

/* Both functions find the counters up to date, and may change what they count. */
struct pmu_register_set {
	const struct pmu_register *registers;	/* ends with one that has no name */
	uint32_t (*read)(struct arm_pmu *pmu, int id);
	void (*write)(struct arm_pmu *pmu, int id, uint32_t value);
};

extern const struct pmu_register_set pmu_arm11_registers;
extern const struct pmu_register_set pmu_v1_registers;
/* These are what PMUv2 adds to PMUv1. */
extern const struct pmu_register_set pmu_v2_registers;
extern const struct pmu_register_set pmu_secure_registers;

#endif /* ARM_PMU_CP15_H */
