/* SPDX-License-Identifier: GPL-2.0 */
/* From Intel options to register values, for the backend and libxpmu alike. */
#ifndef XPMU_X86_INTEL_IMAGE_H
#define XPMU_X86_INTEL_IMAGE_H

#include "core/plan.h"
#include "core/unit.h"
#include "intel.h"

/* The notes in an option's config. */
#define NOTE_KIND_SHIFT		56
#define NOTE_KIND		GENMASK_ULL(58, 56)
#define NOTE_PEBS		BIT_ULL(59)
#define NOTE_BRANCH_STACK	BIT_ULL(60)
#define NOTE_HOST_ONLY		BIT_ULL(61)
#define NOTE_GUEST_ONLY		BIT_ULL(62)
#define NOTE_LBR		BIT_ULL(63)

static inline const struct intel_model *intel_model_of(const struct xpmu_unit *unit)
{
	return unit->table->detail;
}

static inline enum intel_pebs_kind intel_pebs_kind(u64 config)
{
	return (config & NOTE_KIND) >> NOTE_KIND_SHIFT;
}

/* The global registers have the general counters from bit 0, and the fixed ones from bit 32. */
static inline u64 intel_to_global(u32 counters)
{
	return counters >> INTEL_FIRST_PMC | (u64)(counters & INTEL_FIXED) << 32;
}

static inline u32 intel_from_global(u64 bits)
{
	return ((u32)bits << INTEL_FIRST_PMC & INTEL_PMCS(0, INTEL_NR_PMCS - 1)) |
	       (bits >> 32 & INTEL_FIXED);
}

/* A fixed counter has four bits of IA32_FIXED_CTR_CTRL: OS, USR, any and INT. */
static inline u64 intel_fixed_field(unsigned int counter, u64 config)
{
	u64 field = (config & EVTSEL_OS ? 1 : 0) | (config & EVTSEL_USR ? 2 : 0) |
		    (config & EVTSEL_ANY ? 4 : 0) | (config & EVTSEL_INT ? 8 : 0);

	return field << 4 * counter;
}

/* IA32_PEBS_ENABLE, for those of the @counters that use PEBS. */
static inline u64 intel_pebs_enable(const struct xpmu_plan *plan, u32 counters)
{
	u64 enable = 0;

	while (counters) {
		unsigned int counter = xpmu_pop_bit(&counters);
		u64 config = plan->config[counter], bit = intel_to_global(BIT(counter));

		if (config & NOTE_PEBS)
			enable |= bit;
		if (intel_pebs_kind(config) == INTEL_PEBS_LOAD_LATENCY)
			enable |= bit << 32;
		if (intel_pebs_kind(config) == INTEL_PEBS_PRECISE_STORE)
			enable |= BIT_ULL(63);
	}
	return enable;
}

/* Whether the event takes the newest branch to find its instruction. */
static inline bool intel_rewinds(const struct xpmu_unit *unit, const struct perf_event_attr *attr)
{
	return attr->precise_ip > 1 && !(unit->features & INTEL_HAS_EVENTING_IP);
}

unsigned int xpmu_intel_max_precise(const struct xpmu_unit *unit);

/* family-intel-lbr.c: offer @option with each value of MSR_LBR_SELECT that suits the event. */
int xpmu_intel_offer_with_lbr(struct xpmu_mapping *mapping, const struct xpmu_option *option);

/* The family's @registers. */
unsigned int xpmu_intel_list_registers(const struct xpmu_unit *unit, const struct xpmu_plan *plan,
				       struct xpmu_register_value *list);

#endif /* XPMU_X86_INTEL_IMAGE_H */
