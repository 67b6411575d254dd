/* SPDX-License-Identifier: GPL-2.0 */
/* The raw codes of POWER8, POWER9 and POWER10, which are Linux's. Power11 has POWER10's. */
#ifndef XPMU_PPC_ISA207_CODE_H
#define XPMU_PPC_ISA207_CODE_H

#include "isa207.h"

/* A raw code's fields on all three. The top four bits ask for things, and select nothing. */
#define SELECTOR	GENMASK_ULL(7, 0)
#define MARKED		BIT_ULL(8)
#define UNIT		GENMASK_ULL(15, 12)
#define PMC		GENMASK_ULL(19, 16)
#define L1_QUALIFIER	GENMASK_ULL(21, 20)
#define SAMPLE_MODE	GENMASK_ULL(28, 24)
#define THRESH_SEL	GENMASK_ULL(31, 29)
#define THRESH_STOP	GENMASK_ULL(35, 32)
#define THRESH_START	GENMASK_ULL(39, 36)
#define THRESH_SPAN	(THRESH_START | THRESH_STOP)
#define EBB_FILTER	GENMASK_ULL(61, 60)
#define EBB_BRANCHES	BIT_ULL(62)
#define EBB		BIT_ULL(63)
#define REQUESTS	GENMASK_ULL(63, 60)

/* POWER8 and POWER9 */
#define CACHE_SEL	GENMASK_ULL(23, 20)
#define THRESH_CMP	GENMASK_ULL(49, 40)
#define P8_COMBINE	BIT_ULL(11)
#define P8_QUALIFIED	BIT_ULL(22)
#define P9_SDAR_MODE	GENMASK_ULL(51, 50)
/* POWER9 and POWER10 */
#define COMBINE		GENMASK_ULL(11, 10)
/* POWER10 */
#define RADIX_SCOPE	BIT_ULL(9)
#define P10_SDAR_MODE	GENMASK_ULL(23, 22)
#define L2L3_SEL	GENMASK_ULL(44, 40)
#define DATA_SOURCE	GENMASK_ULL(59, 45)

/* An option's config is its code, with the excluded levels in the place of REQUESTS. */
#define EXCLUDED_SHIFT	60

/* In MMCRA: the address of a TLB miss, or of a cache miss. */
#define SDAR_MODE_SHIFT	42
#define SDAR_TLB	1ULL
#define SDAR_CACHE	2ULL

void isa207_finish(struct ppc_image *image, const struct xpmu_caps *caps,
		   const struct xpmu_schedule *sched, u32 running);

#endif /* XPMU_PPC_ISA207_CODE_H */
