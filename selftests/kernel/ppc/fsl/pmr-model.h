/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The performance monitor registers of one core, from the PowerPC e500 Core Family Reference
 * Manual, chapter 7. The later cores' wider event field and further counters are as Linux's
 * reg_fsl_emb.h has them. It shares no code with the backend, and builds for the host too.
 */
#ifndef XPMU_TEST_PMR_MODEL_H
#define XPMU_TEST_PMR_MODEL_H

#include "core/base.h"

#define PMR_MODEL_COUNTERS	6

struct pmr_model {
	unsigned int nr_counters;
	unsigned int event_bits;
	bool has_thresholds;

	u32 pmgc0;
	u32 pmlca[PMR_MODEL_COUNTERS];
	u32 pmlcb[PMR_MODEL_COUNTERS];
	u32 pmc[PMR_MODEL_COUNTERS];
};

/**
 * struct pmr_events - some events of one kind
 * @number: as in PMLCa
 * @amount: how many
 * @duration: of each, for a threshold
 * @user: MSR[PR] at the time
 * @marked: MSR[PMM] at the time
 */
struct pmr_events {
	unsigned int number;
	u32 amount;
	unsigned int duration;
	bool user;
	bool marked;
};

/* The core with this upper half of a PVR, after a hard reset. */
void pmr_model_init(struct pmr_model *model, unsigned int version);

/* The supervisor's register with this PMR number; NULL if an access is an illegal instruction. */
u32 *pmr_model_register(struct pmr_model *model, unsigned int number);

void pmr_model_count(struct pmr_model *model, const struct pmr_events *events);

bool pmr_model_is_frozen(const struct pmr_model *model);

/* Whether the interrupt is taken once MSR[EE] is set */
bool pmr_model_interrupts(const struct pmr_model *model);

#endif /* XPMU_TEST_PMR_MODEL_H */
