// SPDX-License-Identifier: GPL-2.0-or-later
/* Decoding what the counters count, and counting it. */
#include "qemu/osdep.h"
#include "state.h"

static bool selects(struct x86_pmu *pmu, int n, const struct pmu_event *event)
{
	uint64_t select = pmu->counter[n].select;
	unsigned int code = extract64(select, 0, 8) | extract64(select, 32, 4) << 8;
	unsigned int umask = extract64(select, 8, 8);

	if (event->match == UMASK_HAS)
		umask &= event->umask;
	if (code != event->code || umask != event->umask)
		return false;
	if (event->counters && !(event->counters & BIT(n)))
		return false;
	if ((event->flags & EVENT_LATENCY) && !(pmu->pebs_enable & PEBS_LATENCY(n)))
		return false;
	return !(event->flags & EVENT_PRECISE_STORE) || (pmu->pebs_enable & PEBS_PRECISE_STORE);
}

static void look_up_event(struct x86_pmu *pmu, int n)
{
	const struct pmu_event *const *lists = pmu->model->events;
	struct pmu_counter *c = &pmu->counter[n];

	c->sources = 0;
	c->flags = 0;
	for (int i = 0; i < PMU_MAX_EVENT_LISTS && lists[i]; i++) {
		for (const struct pmu_event *event = lists[i]; event->sources; event++) {
			if (selects(pmu, n, event)) {
				c->sources |= event->sources;
				c->flags |= event->flags;
			}
		}
	}
}

/* With neither of AMD's two bits, a counter counts everywhere. With any, it needs SVM to be on. */
static bool counts_in_this_world(struct x86_pmu *pmu, uint64_t select)
{
	if (!(select & (SELECT_GUEST_ONLY | SELECT_HOST_ONLY)))
		return true;
	return pmu->has_svm && (select & (pmu->in_guest ? SELECT_GUEST_ONLY : SELECT_HOST_ONLY));
}

/* This and decode_fixed() return the rings in which the counter runs, as FIXED_* bits. */
static unsigned int decode_general(struct x86_pmu *pmu, int n)
{
	struct pmu_counter *c = &pmu->counter[n];
	unsigned int cmask = extract64(c->select, 24, 8);
	bool invert = cmask && (c->select & SELECT_INVERT);

	if (!(c->select & SELECT_ENABLE) || !counts_in_this_world(pmu, c->select))
		return 0;
	look_up_event(pmu, n);
	if (!c->sources)
		return 0;

	/* No event happens twice in a cycle, so none reaches a mask above 1. */
	c->counts[false] = invert;
	c->counts[true] = (cmask <= 1) != invert;
	c->edge = c->select & SELECT_EDGE;
	c->interrupts = c->select & SELECT_INT;
	c->leaks = pmu->model->leaks && pmu->sibling && (c->select & 0xfc) == 0xd0;
	return (c->select & SELECT_OS ? FIXED_OS : 0) | (c->select & SELECT_USR ? FIXED_USR : 0);
}

/* Instructions, core cycles and reference cycles are all the same here. */
static unsigned int decode_fixed(struct x86_pmu *pmu, int n)
{
	struct pmu_counter *c = &pmu->counter[n];
	unsigned int ctrl = extract64(pmu->fixed_ctrl, 4 * (n - PMU_FIRST_FIXED), 4);

	c->sources = PMU_EV_INSN;
	c->counts[true] = true;
	c->interrupts = ctrl & FIXED_INT;
	return ctrl & (FIXED_OS | FIXED_USR);
}

static bool can_tally(const struct pmu_counter *c)
{
	return !c->edge && !c->leaks && is_power_of_2(c->sources) && (c->sources & PMU_EV_TALLIED);
}

/* Call this after any change to a control register. */
void pmu_decode(struct x86_pmu *pmu)
{
	uint64_t enabled = pmu->present;
	int n;

	if (pmu->model->version >= 2)
		enabled &= pmu->status & STATUS_CTR_FROZEN ? 0 : pmu->global_ctrl;
	/* Such microcode keeps PMC3 for TSX, unless it has been told to abort every transaction. */
	if (pmu->options->tsx_force_abort && !pmu->tsx_force_abort)
		enabled &= ~BIT_ULL(3);

	memset(pmu->running, 0, sizeof(pmu->running));
	pmu->needs_steps = false;
	for_each_counter(n, enabled) {
		unsigned int rings = n < PMU_FIRST_FIXED ? decode_general(pmu, n) :
							   decode_fixed(pmu, n);

		pmu->running[false] |= rings & FIXED_OS ? BIT_ULL(n) : 0;
		pmu->running[true] |= rings & FIXED_USR ? BIT_ULL(n) : 0;
		pmu->needs_steps |= rings && !can_tally(&pmu->counter[n]);
	}
}

static unsigned int tallied(uint64_t tally, uint32_t event)
{
	return extract64(tally, x86_pmu_tally_shift(event), 16);
}

static uint64_t own_count(struct x86_pmu *pmu, unsigned int n)
{
	const struct pmu_counter *c = &pmu->counter[n];
	uint64_t value = c->value;

	for (int user = 0; user < 2; user++) {
		uint64_t tally = pmu->env->pmu_report.tally[user];

		if (tally && (pmu->running[user] & BIT_ULL(n))) {
			unsigned int with = tallied(tally, c->sources);
			unsigned int without = tallied(tally, PMU_EV_INSN) - with;

			value += c->counts[true] * with + c->counts[false] * without;
		}
	}
	return value;
}

uint64_t pmu_read_counter(struct x86_pmu *pmu, unsigned int n)
{
	return (own_count(pmu, n) + qatomic_read(&pmu->counter[n].leaked)) & pmu->value_mask;
}

/* Move what has been tallied into the counters, so that their settings can change. */
void pmu_fold_tallies(struct x86_pmu *pmu)
{
	uint64_t *tally = pmu->env->pmu_report.tally;
	int n;

	for_each_counter(n, pmu->running[false] | pmu->running[true]) {
		pmu->counter[n].value = own_count(pmu, n);
		assert(pmu->counter[n].value <= pmu->value_mask);
	}
	if (pmu->pmi_in)
		pmu->pmi_in -= tallied(tally[false], PMU_EV_INSN) +
			       tallied(tally[true], PMU_EV_INSN);
	tally[false] = 0;
	tally[true] = 0;
}

/* How many instructions can surely retire without an overflow */
uint64_t pmu_headroom(struct x86_pmu *pmu)
{
	uint64_t room = UINT64_MAX;
	int n;

	for_each_counter(n, pmu->running[false] | pmu->running[true]) {
		if (pmu->pebs_armed & BIT_ULL(n))
			return 0;
		room = MIN(room, pmu->value_mask - pmu->counter[n].value);
	}
	return room;
}

static void overflow(struct x86_pmu *pmu, int n)
{
	struct pmu_counter *c = &pmu->counter[n];

	pmu->status |= BIT_ULL(n);
	if ((c->flags & EVENT_PEBS) && (pmu->pebs_enable & BIT_ULL(n))) {
		/* If it interrupts too, it does so after the record. */
		pmu->pebs_armed |= BIT_ULL(n);
	} else if (c->interrupts) {
		pmu_request_pmi(pmu);
	}
}

/*
 * Errata BJ122, BV98 and HSD29: the other thread's counter of the same number gets the event too,
 * if it is enabled, whatever it counts. That shows in its value, but never makes it overflow.
 */
static void leak(struct x86_pmu *victim, int n)
{
	if ((qatomic_read(&victim->running[false]) | qatomic_read(&victim->running[true])) &
	    BIT_ULL(n))
		qatomic_inc(&victim->counter[n].leaked);
}

/* Count one instruction that has retired. */
void pmu_count(struct x86_pmu *pmu, uint32_t events)
{
	int n;

	if ((events & PMU_EV_LOAD) && pmu_load_latency(events) > pmu->latency_threshold)
		events |= PMU_EV_SLOW_LOAD;

	for_each_counter(n, pmu->running[pmu->user]) {
		struct pmu_counter *c = &pmu->counter[n];
		bool is_true = c->counts[!!(events & c->sources)];
		bool counts = is_true && !(c->edge && c->was_true);

		c->was_true = is_true;
		if (!counts)
			continue;
		if (unlikely(c->leaks))
			leak(pmu->sibling, n);
		if (unlikely(pmu->pebs_armed & BIT_ULL(n)))
			pmu_pebs_trigger(pmu, n, events);
		c->value = (c->value + 1) & pmu->value_mask;
		if (unlikely(!c->value))
			overflow(pmu, n);
	}
}
