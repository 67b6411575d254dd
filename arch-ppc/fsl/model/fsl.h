/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The raw codes and the registers of Freescale's embedded performance monitor. The registers are
 * those of the PowerPC e500 Core Family Reference Manual, chapter 7.
 */
#ifndef XPMU_PPC_FSL_MODEL_H
#define XPMU_PPC_FSL_MODEL_H

#include "core/table.h"

#define FSL_BACKEND		"fsl"

#define FSL_MAX_COUNTERS	6
#define FSL_COUNTERS(nr)	GENMASK((nr) - 1, 0)

/* Any revision of a processor version */
#define FSL_PVR(version)	{ .value = (version##U) << 16, .mask = 0xffff0000 }

/* A raw code has the event in its lower half. Its upper half is the value for PMLCb. */
#define FSL_EVENT		GENMASK_ULL(8, 0)
#define FSL_THRESHOLD		GENMASK_ULL(37, 32)
#define FSL_THRESHMUL		GENMASK_ULL(42, 40)

/* A family's feature: events 76 to 81 take a threshold, and only PMC0 and PMC1 count them. */
#define FSL_HAS_THRESHOLDS	BIT(0)

/* PMGC0 */
#define FSL_FREEZE_ALL		BIT(31)
#define FSL_INTERRUPT_ENABLE	BIT(30)

/* PMLCa */
#define FSL_FREEZE		BIT(31)
#define FSL_FREEZE_IN_KERNEL	BIT(30)
#define FSL_FREEZE_IN_USER	BIT(29)
#define FSL_FREEZE_IF_MARKED	BIT(28)
#define FSL_OVERFLOW_ENABLE	BIT(26)
#define FSL_EVENT_SHIFT		16

/* An option's encoding has both of its counter's control registers. */
static inline u32 fsl_pmlca(u64 config)
{
	return (u32)config;
}

static inline u32 fsl_pmlcb(u64 config)
{
	return config >> 32;
}

/* The family's @decode and @registers */
int fsl_decode(struct xpmu_mapping *mapping, u64 code);
unsigned int fsl_list_registers(const struct xpmu_caps *caps, const struct xpmu_schedule *sched,
				struct xpmu_register_value *list);

#endif /* XPMU_PPC_FSL_MODEL_H */
