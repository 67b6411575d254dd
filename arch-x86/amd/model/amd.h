/* SPDX-License-Identifier: GPL-2.0 */
/* AMD's counters, codes and identities, and the detail of its tables. */
#ifndef XPMU_X86_AMD_MODEL_H
#define XPMU_X86_AMD_MODEL_H

#include "arch-x86/family.h"

#define AMD_BACKEND		"amd"

#define AMD_NR_COUNTERS		6
#define AMD_COUNTERS(first, last) GENMASK(last, first)

#define AMD_SIGNATURE(family)	(((family) - 0xf) << 20 | 0xf00)
#define AMD_FAMILY(family)	{ AMD_SIGNATURE(family), X86_FAMILY_BITS }
/* The sixteen models from @first on. */
#define AMD_MODELS(family, first) \
	{ AMD_SIGNATURE(family) | X86_MODEL(first), X86_FAMILY_BITS | X86_MODEL(0xf0) }

/* An event's number has twelve bits, in two pieces like a model's. */
#define AMD_EVENT(number)	((number) * 0x1000001ULL & 0xf000000ff)
#define AMD_EVENT_BITS		AMD_EVENT(0xfff)

#define AMD_GUEST_ONLY		BIT_ULL(40)
#define AMD_HOST_ONLY		BIT_ULL(41)

/* In an option's config: the next counter holds the Merge event, and this one's top bits. */
#define NOTE_MERGED		BIT_ULL(56)
#define AMD_MERGE		(AMD_EVENT(0xfff) | EVTSEL_EN)

/* The resources of a table that has northbridge events. */
extern const struct xpmu_resource xpmu_amd_northbridge[4];

/**
 * struct amd_model - an AMD table's detail
 * @has_northbridge_events: events 0xe0-0xff use the counter of the same number in
 *	the northbridge, which the node's cores share
 * @merged_event: can occur more often in a cycle than one counter can add; or 0
 * @counters_for: optional: what a rule cannot say, as it depends on the unit mask's weight
 */
struct amd_model {
	bool has_northbridge_events;
	u64 merged_event;
	u32 (*counters_for)(u64 code);
};

u32 xpmu_amd_15h_counters_for(u64 code);

/* A counter's event select while it counts, and that of the next one if it is merged with it. */
static inline u64 amd_event_select(u64 config)
{
	return config & EVTSEL_BITS;
}

static inline u64 amd_next_event_select(u64 config)
{
	return config & NOTE_MERGED ? AMD_MERGE : 0;
}

/* The family's @decode and @registers. */
int xpmu_amd_decode(struct xpmu_mapping *mapping, u64 code);
unsigned int xpmu_amd_list_registers(const struct xpmu_caps *caps,
				     const struct xpmu_schedule *sched,
				     struct xpmu_register_value *list);

#endif /* XPMU_X86_AMD_MODEL_H */
