/* SPDX-License-Identifier: GPL-2.0 */
/* The resources and the raw codes of POWER5 and POWER5+. */
#ifndef XPMU_PPC_POWER5_MODEL_H
#define XPMU_PPC_POWER5_MODEL_H

#include "arch-ppc/family.h"

enum {
	POWER5_TTM0,
	POWER5_TTM1,
	POWER5_LANE0,
	POWER5_L2_MUX = POWER5_LANE0 + 4,
	POWER5_L3_MUX,
	POWER5_MEMORY_MUX,
	POWER5_FABRIC_MUX,
	POWER5_MARKING,
	POWER5_FILTER,
	POWER5_NR_RESOURCES
};

extern const struct xpmu_resource power5_resources[POWER5_NR_RESOURCES];

/**
 * struct power5_detail - the detail of either family
 * @is_plus: it is POWER5+
 * @marked: the codes that need marking, besides those that a table has rules for
 */
struct power5_detail {
	bool is_plus;
	struct {
		const u32 *item;
		unsigned int nr;
	} marked;
};

/* The families' @fields, @decode and @select. */
extern const struct ppc_field power5_fields[POWER5_NR_RESOURCES];
int power5_decode(struct xpmu_mapping *mapping, u64 code);
void power5_select(struct ppc_image *image, const struct xpmu_caps *caps, unsigned int counter,
		   u64 config);

#define POWER5_PMC_FIELD	GENMASK_ULL(23, 20)
#define POWER5_ALL_FIELDS	GENMASK_ULL(23, 0)

/* A code that names no PMC stands for the same code on each. */
static inline bool power5_covers(u64 listed, u64 code)
{
	return listed == (listed & POWER5_PMC_FIELD ? code : code & ~POWER5_PMC_FIELD);
}

/* Rules for an event that needs marking: on the PMC that its code names, or on any. */
#define POWER5_MARKED(code)	XPMU_CLAIMS(code, POWER5_ALL_FIELDS, POWER5_MARKING, 1)
#define POWER5_MARKED_ANYWHERE(code) \
	XPMU_CLAIMS(code, POWER5_ALL_FIELDS & ~POWER5_PMC_FIELD, POWER5_MARKING, 1)

#endif /* XPMU_PPC_POWER5_MODEL_H */
