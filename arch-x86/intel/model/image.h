/* SPDX-License-Identifier: GPL-2.0 */
/* From Intel options to register values, for the backend and libxpmu alike. */
#ifndef XPMU_X86_INTEL_IMAGE_H
#define XPMU_X86_INTEL_IMAGE_H

#include "core/family.h"
#include "intel.h"

/* The notes in an option's config. */
#define NOTE_GATHER		BIT_ULL(54)	/* its PEBS records may wait in the buffer */
#define NOTE_TASK_LBR		BIT_ULL(55)	/* the LBR has a call stack, or is a guest's */
#define NOTE_KIND_SHIFT		56
#define NOTE_KIND		GENMASK_ULL(58, 56)
#define NOTE_PEBS		BIT_ULL(59)
#define NOTE_BRANCH_STACK	BIT_ULL(60)
#define NOTE_HOST_ONLY		BIT_ULL(61)
#define NOTE_GUEST_ONLY		BIT_ULL(62)
#define NOTE_LBR		BIT_ULL(63)	/* the LBR holds the latest branches */

/* In MSR_LBR_SELECT: leave out the branches that end in the kernel; keep a call stack. */
#define LBR_SELECT_NO_KERNEL	BIT_ULL(0)
#define LBR_SELECT_CALL_STACK	BIT_ULL(9)
/* A guest writes that MSR itself. It claims this value, which no other event does. */
#define LBR_SELECT_GUEST	BIT_ULL(63)

static inline const struct intel_model *intel_model_of(const struct xpmu_caps *caps)
{
	return caps->table->detail;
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

/**
 * struct intel_image - what a set of running events asks of the registers that they share
 * @fixed_ctrl: IA32_FIXED_CTR_CTRL
 * @pebs_enable: IA32_PEBS_ENABLE
 * @pebs: the counters that use PEBS
 * @gather: those of @pebs whose records may wait
 * @lbr: those that need the latest branches
 * @task_lbr: those that need the LBR to follow a task
 * @in_host: those that IA32_PERF_GLOBAL_CTRL enables while the host runs
 * @in_guest: and while a guest does
 */
struct intel_image {
	u64 fixed_ctrl;
	u64 pebs_enable;
	u32 pebs;
	u32 gather;
	u32 lbr;
	u32 task_lbr;
	u32 in_host;
	u32 in_guest;
};

void xpmu_intel_build_image(struct intel_image *image, const struct xpmu_schedule *sched,
			    u32 running);

/* The resources among those in @claimed that this CPU has an MSR for. */
static inline u32 intel_claimed_msrs(const struct xpmu_caps *caps, unsigned long claimed)
{
	if (intel_model_of(caps)->quirks & INTEL_LBR_IS_UNFILTERED)
		claimed &= ~BIT(INTEL_LBR_SELECT);
	return claimed & INTEL_MSR_RESOURCES;
}

/* Whether the event takes the newest branch to find its instruction. */
static inline bool intel_rewinds(const struct xpmu_caps *caps, const struct perf_event_attr *attr)
{
	return attr->precise_ip > 1 && !(caps->features & INTEL_HAS_EVENTING_IP);
}

unsigned int xpmu_intel_max_precise(const struct xpmu_caps *caps);

/* gather.c: whether a PEBS record has all that a sample of this event needs. */
bool xpmu_intel_can_gather(const struct xpmu_caps *caps, const struct perf_event_attr *attr);

/* lbr.c: offer @option with each value of MSR_LBR_SELECT that suits the event. */
int xpmu_intel_offer_with_lbr(struct xpmu_mapping *mapping, const struct xpmu_option *option);
/* Offer the whole LBR, and no counter. */
int xpmu_intel_offer_guest_lbr(struct xpmu_mapping *mapping);

#endif /* XPMU_X86_INTEL_IMAGE_H */
