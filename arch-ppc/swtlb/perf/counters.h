/* SPDX-License-Identifier: GPL-2.0 */
/* Counters that are made of a CPU's four slots. This builds for the host too. */
#ifndef XPMU_PPC_SWTLB_COUNTERS_H
#define XPMU_PPC_SWTLB_COUNTERS_H

#include "core/family.h"
#include "slots.h"
#include "arch-ppc/swtlb/model/swtlb.h"

/* A slot's record of a miss, and which slot that was. */
struct swtlb_miss {
	u32 ip;
	u32 address;
	u32 extra;
	unsigned int slot;
};

/**
 * struct swtlb_counters - one CPU's. All but the slots are used with interrupts off.
 * @slot: the SWTLB_SLOTS that the hook counts down
 * @armed: what each was set to by the last resume
 * @paused: what the slots count now is discarded
 * @misses_to_skip: how many misses a resume lets pass on each slot, however short the periods
 * @running: the counters that are started
 * @overflowed: the overflow flags
 * @located: the counters whose @miss is that of their last overflow
 * @watched: by counter, the slots that it adds up
 * @value: by counter, as of the last pause
 * @miss: by counter
 */
struct swtlb_counters {
	struct swtlb_slot *slot;
	s32 armed[SWTLB_SLOTS];
	bool paused;
	u8 misses_to_skip;
	u32 running;
	u32 overflowed;
	u32 located;
	u8 watched[SWTLB_NR_COUNTERS];
	u32 value[SWTLB_NR_COUNTERS];
	struct swtlb_miss miss[SWTLB_NR_COUNTERS];
};

/* As in struct xpmu_ops. */
void swtlb_reset(struct swtlb_counters *counters, struct swtlb_slot *slot);
void swtlb_pause(struct swtlb_counters *counters);
void swtlb_resume(struct swtlb_counters *counters);
void swtlb_program(struct swtlb_counters *counters, const struct xpmu_schedule *sched, u32 config,
		   u32 value);
u32 swtlb_read(const struct swtlb_counters *counters, unsigned int counter);
u32 swtlb_ack(struct swtlb_counters *counters);

/* Whether an interrupt would find anything to do. */
bool swtlb_wants_interrupt(const struct swtlb_counters *counters);

/* The miss that a counter's last overflow is about, if a slot has recorded one. */
static inline const struct swtlb_miss *swtlb_miss_of(const struct swtlb_counters *counters,
						     unsigned int counter)
{
	return counters->located & BIT(counter) ? &counters->miss[counter] : NULL;
}

#endif /* XPMU_PPC_SWTLB_COUNTERS_H */
