// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of the MMCRs that each counter has to itself, and the defaults of
 * the rest. The layouts are as Linux's arch/powerpc/perf documents them.
 */
#include "code.h"

/*
 * MMCR2 has nine bits for each counter, from the top down. They freeze it
 *
 *      8            7        6-4    3       2
 * | supervisor | problem |      | wait | hypervisor |
 */
static inline u64 freeze_bits(const struct xpmu_caps *caps, unsigned int excluded)
{
	unsigned int states = ppc_frozen_states(caps, excluded);

	return (states & XPMU_USER ? BIT(7) : 0) | (states & XPMU_KERNEL ? BIT(8) : 0) |
	       (states & XPMU_HV ? BIT(2) : 0) | (states & XPMU_IDLE ? BIT(3) : 0);
}

#define PMC4_FROZEN	((BIT_ULL(8) | BIT_ULL(7) | BIT_ULL(2)) << 28)

/*
 * MMCR1 has, for PMC1 to PMC4 from the top down in each part,
 *
 *    63-48     47-40      39-32      31-0
 * | unit x4 | shared | combine x4 | selector x4 |
 *
 * POWER8's combine bits are single, in 35-32. MMCR3 has 15 bits for each.
 */
static void select_events(struct ppc_image *image, const struct xpmu_caps *caps,
			  const u64 *configs, u32 running)
{
	unsigned int isa = ppc_family_of(caps)->isa;
	u64 mmcr1 = 0, mmcr3 = 0;

	/* Unrolled, each field moves with one instruction. */
#pragma GCC unroll 4
	for (unsigned int i = 0; i < 4; i++) {
		u64 config = running & BIT(i) ? configs[i] : 0;

		mmcr1 |= ppc_get(UNIT, config) << (60 - 4 * i) |
			 ppc_get(SELECTOR, config) << (24 - 8 * i) |
			 (isa >= 300 ? ppc_get(COMBINE, config) << (38 - 2 * i) :
				       ppc_get(P8_COMBINE, config) << (35 - i));
		if (isa >= 310)
			mmcr3 |= ppc_get(DATA_SOURCE, config) << (49 - 15 * i);
	}
	image->mmcr[PPC_MMCR1] |= mmcr1;
	image->mmcr[PPC_MMCR3] |= mmcr3;
}

static void filter_events(struct ppc_image *image, const struct xpmu_caps *caps,
			  const u64 *configs, u32 running)
{
	for (unsigned int shift = 55; running; running >>= 1, shift -= 9) {
		unsigned int excluded = *configs++ >> EXCLUDED_SHIFT;

		if (excluded && running & 1)
			image->mmcr[PPC_MMCR2] |= freeze_bits(caps, excluded) << shift;
	}
}

void isa207_finish(struct ppc_image *image, const struct xpmu_caps *caps,
		   const struct xpmu_schedule *sched, u32 running)
{
	u64 sdar_mode = ppc_family_of(caps)->isa >= 300 ? SDAR_CACHE : SDAR_TLB;
	const struct xpmu_usage *usage = &sched->usage;
	/* Its selector picks the others' bank, even while its own event is throttled. */
	u32 relied_on = usage->needs & BIT(ISA207_L2L3_ON_PMC4) ? PPC_PMC(4) : 0;
	u32 in_force = ppc_in_force(sched, running);

	select_events(image, caps, sched->config, running | relied_on);
	filter_events(image, caps, sched->config, running);
	if (unlikely(relied_on & ~running))
		image->mmcr[PPC_MMCR2] |= PMC4_FROZEN;
	if (!(in_force & BIT(ISA207_SDAR_MODE)))
		image->mmcr[PPC_MMCRA] |= sdar_mode << SDAR_MODE_SHIFT;
	if (!(running & PPC_PMCS(5, 6)))
		image->mmcr[PPC_MMCR0] |= PPC_FC56;

	image->user_owned = xpmu_usage_value(usage, ISA207_OWNER);
	image->branches = in_force & BIT(ISA207_BRANCH_FILTER);
	/* An EBB handler that was written for an older CPU has the history without asking. */
	if (unlikely(image->user_owned) && caps->features & PPC_IN_OLDER_MODE)
		image->branches = true;
	/* Before POWER10 the history cannot be turned off, and the bit means something else. */
	if (image->branches && ppc_family_of(caps)->isa >= 310)
		image->mmcr[PPC_MMCRA] &= ~PPC_BHRB_DISABLE;
}
