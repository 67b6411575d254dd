/* SPDX-License-Identifier: GPL-2.0 */
/* What the POWER families share: all counters are described at once, by an image of the MMCRs. */
#ifndef XPMU_PPC_FAMILY_H
#define XPMU_PPC_FAMILY_H

#include "core/family.h"

#define PPC_BACKEND		"ppc"

/* Counter n is PMC n + 1. */
#define PPC_PMC(number)		BIT((number) - 1)
#define PPC_PMCS(first, last)	GENMASK((last) - 1, (first) - 1)
#define PPC_MAX_PMCS		8

/* Any revision of a processor version. */
#define PPC_PVR(version)	{ .value = (u32)(version) << 16, .mask = 0xffff0000 }
/* The logical PVR of a partition's mode. It counts only if Linux does not know the real CPU. */
#define PPC_MODE(logical_pvr)	{ .value = (logical_pvr), .mask = 0xffffffff }

/* From POWER8 on: what caps/pmu_name shows, if that is not the table's name in capitals. */
#define PPC_SHOWN_AS(name)	.detail = (name)

/* The caps' features, which say how the kernel runs */
#define PPC_IN_OLDER_MODE	BIT(0)	/* in the mode of an older CPU than the table's */
#define PPC_IS_HYPERVISOR	BIT(1)	/* in hypervisor state, as on bare metal */

enum ppc_register {
	PPC_MMCR0, PPC_MMCR1, PPC_MMCR2, PPC_MMCR3, PPC_MMCRA,
	PPC_NR_MMCRS,
	/* The counters follow, by their numbers. */
	PPC_PMC1 = PPC_NR_MMCRS,
	PPC_SIAR = PPC_PMC1 + PPC_MAX_PMCS, PPC_SDAR,
};

/* The bits of MMCR0 that we use. In IBM's numbering, 32 is the highest of these. */
#define PPC_FC			BIT_ULL(31)	/* freeze all counters */
#define PPC_FCS			BIT_ULL(30)	/* in supervisor state */
#define PPC_FCP			BIT_ULL(29)	/* in problem state */
#define PPC_PMAE		BIT_ULL(26)	/* raise an alert on an enabled condition */
#define PPC_FCECE		BIT_ULL(25)	/* and freeze */
#define PPC_PMC1CE		BIT_ULL(15)	/* it is one if PMC1 is negative */
#define PPC_PMCJCE		BIT_ULL(14)	/* or if any other is */
#define PPC_PMCCEXT		BIT_ULL(9)	/* hide the sampling registers from user space */
#define PPC_C56RUN		BIT_ULL(8)	/* PMC5 and PMC6 ignore the run latch */
#define PPC_PMAO		BIT_ULL(7)	/* an alert has occurred */
#define PPC_FC56		BIT_ULL(4)	/* freeze them */
#define PPC_FCH			BIT_ULL(0)	/* freeze in hypervisor state */

/* MMCRA */
#define PPC_SAMPLE_ENABLE	BIT_ULL(0)	/* mark instructions */
#define PPC_BHRB_DISABLE	BIT_ULL(37)

/**
 * struct ppc_image - what selects and filters events; interrupts and the freeze are the backend's
 * @mmcr: by enum ppc_register
 * @branches: some event wants the branch history
 * @user_owned: the events are EBB events
 */
struct ppc_image {
	u64 mmcr[PPC_NR_MMCRS];
	bool branches;
	bool user_owned;
};

/* Where a resource's value goes. */
struct ppc_field {
	enum ppc_register mmcr;
	u64 mask;
};

/**
 * struct ppc_family - a POWER PMU
 * @common: the core's side
 * @isa: the version of the Power ISA that describes it, as in 207; 0 for earlier ones
 * @is_architected: the CPU is unknown, so only what that version defines can be relied on
 * @mmcrs: a bit for each that it has
 * @fields: by resource; one with no mask is in no register, or is left to @finish
 * @select: optional: add what a counter's config says to the image
 * @finish: add whatever depends on the whole schedule
 * @idle: the image with no event in it
 * @sampling_mmcra: how SDAR is filled, where events have no say in that
 * @detail: whatever else its decoder needs
 */
struct ppc_family {
	struct xpmu_family common;
	unsigned int isa;
	bool is_architected;
	u32 mmcrs;
	const struct ppc_field *fields;
	void (*select)(struct ppc_image *image, const struct xpmu_caps *caps, unsigned int counter,
		       u64 config);
	void (*finish)(struct ppc_image *image, const struct xpmu_caps *caps,
		       const struct xpmu_schedule *sched, u32 running);
	struct ppc_image idle;
	u64 sampling_mmcra;
	const void *detail;
};

static inline const struct ppc_family *ppc_family_of(const struct xpmu_caps *caps)
{
	return (const struct ppc_family *)caps->table->family;
}

/*
 * The states to freeze for these @excluded levels. On bare metal, hypervisor state is the kernel's.
 * Programs count the hypervisor's level there too, and rightly read 0, so that level still exists.
 */
static inline unsigned int ppc_frozen_states(const struct xpmu_caps *caps, unsigned int excluded)
{
	if (!(caps->features & PPC_IS_HYPERVISOR))
		return excluded;
	return (excluded & ~(XPMU_KERNEL | XPMU_HV)) | (excluded & XPMU_KERNEL ? XPMU_HV : 0);
}

/* MMCR0 with no event. A program for an older CPU expects to read the sampling registers. */
static inline u64 ppc_idle_mmcr0(const struct xpmu_caps *caps)
{
	u64 mmcr0 = ppc_family_of(caps)->idle.mmcr[PPC_MMCR0];

	return caps->features & PPC_IN_OLDER_MODE ? mmcr0 & ~PPC_PMCCEXT : mmcr0;
}

/* The resources of the @running events. The backend is not told when a stopped one leaves. */
static inline u32 ppc_in_force(const struct xpmu_schedule *sched, u32 running)
{
	u32 resources = 0;

	if (likely(running == xpmu_schedule_used(sched)))
		return sched->usage.held;

	while (running)
		resources |= sched->event[xpmu_pop_bit(&running)]->chosen->claims.held;
	return resources;
}

/* A counter that is not @running gets event 0, which never counts. */
void ppc_build_image(struct ppc_image *image, const struct xpmu_caps *caps,
		     const struct xpmu_schedule *sched, u32 running);

/* A field that is in one piece. */
static inline u64 ppc_get(u64 mask, u64 word)
{
	return (word & mask) >> __builtin_ctzll(mask);
}

/* For decoders, whose resources are fields, or a choice that is not empty. The first claim wins. */
static inline void ppc_claim(struct xpmu_option *option, unsigned int resource, u64 value)
{
	if (!(option->claims.held & BIT(resource)))
		xpmu_claim_new(&option->claims, resource, value);
}

extern const char *const ppc_counter_names[XPMU_MAX_COUNTERS];

unsigned int ppc_list_registers(const struct xpmu_caps *caps, const struct xpmu_schedule *sched,
				struct xpmu_register_value *list);

#define PPC_COMMON_FAMILY				\
	.backend	= PPC_BACKEND,			\
	.counter_names	= ppc_counter_names,		\
	.width		= 32,				\
	.overflow_bit	= 31,				\
	.optional_levels = XPMU_HV,			\
	.registers	= XPMU_ON_HOST(ppc_list_registers)

/* Before POWER8, one filter in MMCR0 applies to all counters. It is a resource with this value. */
u64 ppc_shared_filter(const struct xpmu_mapping *mapping);

#define PPC_SHARED_FILTER	{ .name = "the privilege filter", .kind = XPMU_FIELD }
#define PPC_SHARED_FILTER_FIELD	{ PPC_MMCR0, PPC_FCS | PPC_FCP | PPC_FCH }

#endif /* XPMU_PPC_FAMILY_H */
