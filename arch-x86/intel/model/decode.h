/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the Intel decoder. */
#ifndef XPMU_X86_INTEL_DECODE_H
#define XPMU_X86_INTEL_DECODE_H

#include "image.h"

static inline const char *cpu_of(const struct xpmu_mapping *m)
{
	return m->caps->table->name;
}

/*
 * The flags that have no effect on this machine. rr asks for in_tx_cp even without TSX, where there
 * is no abort to leave out.
 */
static inline u64 intel_idle_flags(const struct xpmu_mapping *m)
{
	return m->caps->features & INTEL_HAS_TSX ? 0 : INTEL_IN_TX_CP;
}

/* perf numbers the XMM registers from 32. */
static inline bool intel_wants_xmm(const struct perf_event_attr *attr)
{
	return (attr->sample_regs_intr | attr->sample_regs_user) >> 32;
}

/* Whether @code is a metric, or slots in the only form that can lead metrics. */
static inline bool intel_is_topdown(const struct xpmu_mapping *m, u64 code)
{
	if (code == INTEL_SLOTS)
		return m->caps->features & INTEL_HAS_METRICS && !m->attr->sample_period;
	return intel_is_metric(code);
}

/* precise.c: make @option use PEBS, unless the event is to get plain samples. */
int xpmu_intel_use_pebs(struct xpmu_mapping *m, struct xpmu_option *option);

/* topdown.c: give @option its counter, and offer it. */
int xpmu_intel_offer_topdown(struct xpmu_mapping *m, struct xpmu_option *option);

/* lbr.c: offer @option with each value of MSR_LBR_SELECT that suits the event. */
int xpmu_intel_offer_with_lbr(struct xpmu_mapping *m, const struct xpmu_option *option);
/* Offer the whole LBR, and no counter. */
int xpmu_intel_offer_guest_lbr(struct xpmu_mapping *m);

#endif /* XPMU_X86_INTEL_DECODE_H */
