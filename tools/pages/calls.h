/* SPDX-License-Identifier: GPL-2.0 */
/* What calls.c and remap.c share. */
#ifndef XPMU_PAGES_CALLS_H
#define XPMU_PAGES_CALLS_H

#include "scan.h"

/* A call's mark tells, on its return, what was found and done on its entry. */
#define CHANGES_MAPPINGS	BIT(0)
#define COLLECTED_SUBJECT	BIT(1)
#define COLLECTED_ALL		BIT(2)

static inline struct range pages_at(u64 address, u64 size)
{
	return widen((struct range){ address, address + size }, BASE_PAGE);
}

/* Many calls begin with an address and a size. */
static inline struct range subject_of(const struct system_call *call)
{
	return pages_at(call->argument[0], call->argument[1]);
}

void before_mremap(struct scan *scan, struct system_call *call);
void after_mremap(struct scan *scan, const struct system_call *call, u64 address);

#endif /* XPMU_PAGES_CALLS_H */
