// SPDX-License-Identifier: GPL-2.0-or-later
/* Counting, overflowing and interrupting, whichever registers a core has for that. */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "cpu.h"
#include "exec/helper-proto.h"
#include "hw/irq.h"
#include "state.h"

#define CCNT_DIVIDER	64
#define WRAP		BIT_ULL(32)

static bool is_prohibited(const struct arm_pmu *pmu, bool user)
{
	switch (pmu->secure_debug) {
	case DEBUG_OFF:
		return true;
	case DEBUG_BY_SDER:
		return !(pmu->sder & SDER_SUNIDEN);
	case DEBUG_USER:
		return !(pmu->sder & SDER_SUNIDEN) || !user;
	default:
		return false;
	}
}

static unsigned int current_sources(const struct arm_pmu *pmu, int n)
{
	uint32_t type = pmu->counter[n].type;
	bool user = arm_current_el(&pmu->cpu->env) == 0;

	if (!(pmu->control & PMCRE) || !(pmu->enabled & BIT(n)))
		return 0;
	if (type & (user ? PMXEVTYPER_U : PMXEVTYPER_P))
		return 0;
	if (n == CCNT)
		return is_prohibited(pmu, user) && (pmu->control & PMCRDP) ? 0 : CYCLES;
	return is_prohibited(pmu, user) ? 0 : pmu->model->events[type % EVENT_CODES];
}

/* A cycle is a nanosecond of the virtual clock. */
static int ns_per_count(const struct arm_pmu *pmu, int n)
{
	return n == CCNT && (pmu->control & PMCRD) ? CCNT_DIVIDER : 1;
}

static int64_t sum_of_sources(const struct arm_pmu *pmu, int n, int64_t now)
{
	unsigned int sources = pmu->counter[n].sources;
	int64_t sum = 0;

	if (sources == CYCLES)
		return now / ns_per_count(pmu, n);
	for (int kind = 0; kind < TALLY_KINDS; kind++) {
		if (sources & BIT(kind))
			sum += pmu->cpu->pmu_report.tally[kind];
	}
	return sum;
}

static void overflow(struct arm_pmu *pmu, int n)
{
	const struct arm_pmu_options *options = pmu->options;
	struct pmu_counter *c = &pmu->counter[n];
	bool faulty = ++pmu->overflows > options->healthy_overflows;

	if (faulty && options->drop_overflow &&
	    (pmu->overflows - options->healthy_overflows) % options->drop_overflow == 0)
		return;
	if (faulty && !(pmu->flags & BIT(n)) && options->irq_delay > c->value)
		c->irq_wait = options->irq_delay - c->value;
	pmu->flags |= BIT(n);
}

void pmu_add(struct arm_pmu *pmu, int n, uint64_t counts)
{
	struct pmu_counter *c = &pmu->counter[n];
	bool wraps = c->value + counts >= WRAP;

	c->value += counts;
	c->irq_wait -= MIN(c->irq_wait, counts);
	if (wraps)
		overflow(pmu, n);
}

static void catch_up(struct arm_pmu *pmu, int n, int64_t now)
{
	struct pmu_counter *c = &pmu->counter[n];
	int64_t sum = sum_of_sources(pmu, n, now);

	if (sum > c->seen) {
		pmu_add(pmu, n, sum - c->seen);
		c->seen = sum;
	}
}

static void update_irq(struct arm_pmu *pmu)
{
	bool level = false;
	int n;

	if (pmu->irq_wired && (pmu->control & PMCRE)) {
		for_each_counter(n, pmu->flags & pmu->irq_enabled)
			level |= !pmu->counter[n].irq_wait;
	}
	if (level != pmu->irq_level) {
		pmu->irq_level = level;
		qemu_set_irq(pmu->cpu->pmu_interrupt, level);
	}
}

/* The counts that remain until the counter overflows, or its late interrupt is due */
static int64_t counts_left(const struct pmu_counter *c)
{
	return MIN(WRAP - c->value, c->irq_wait ?: WRAP);
}

static void set_timer(struct arm_pmu *pmu)
{
	int n;

	for_each_counter(n, pmu->present) {
		const struct pmu_counter *c = &pmu->counter[n];

		if (c->sources == CYCLES)
			timer_mod_anticipate_ns(pmu->timer,
						(c->seen + counts_left(c)) * ns_per_count(pmu, n));
	}
}

static void set_limits(struct arm_pmu *pmu)
{
	struct arm_pmu_report *report = &pmu->cpu->pmu_report;
	int n;

	report->due = 0;
	for (int kind = 0; kind < TALLY_KINDS; kind++)
		report->limit[kind] = INT64_MAX;

	for_each_counter(n, pmu->present) {
		const struct pmu_counter *c = &pmu->counter[n];

		for (int kind = 0; kind < TALLY_KINDS; kind++) {
			int64_t share;

			if (!(c->sources & BIT(kind)))
				continue;
			/* A sum cannot overflow before one of its parts has added its share. */
			share = (counts_left(c) - 1) / ctpop32(c->sources);
			report->limit[kind] = MIN(report->limit[kind], report->tally[kind] + share);
		}
	}
}

int64_t pmu_pause(struct arm_pmu *pmu)
{
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	int n;

	for_each_counter(n, pmu->present)
		catch_up(pmu, n, now);
	return now;
}

void pmu_resume(struct arm_pmu *pmu, int64_t now)
{
	int n;

	for_each_counter(n, pmu->present) {
		struct pmu_counter *c = &pmu->counter[n];

		c->sources = current_sources(pmu, n);
		c->seen = sum_of_sources(pmu, n, now);
		if (!(pmu->flags & BIT(n)))
			c->irq_wait = 0;
	}
	set_limits(pmu);
	set_timer(pmu);
	update_irq(pmu);
}

/* The P and C bits zero the counters, in the same places on the ARM11 and on ARMv7. */
void pmu_write_control(struct arm_pmu *pmu, uint32_t value, uint32_t writable)
{
	int n;

	for_each_counter(n, pmu->present) {
		if (value & (n == CCNT ? PMCRC : PMCRP))
			pmu->counter[n].value = 0;
	}
	pmu->control = value & writable;
}

uint32_t pmu_type_mask(const struct arm_pmu *pmu, unsigned int n)
{
	uint32_t filters = PMXEVTYPER_P | PMXEVTYPER_U | PMXEVTYPER_NSK | PMXEVTYPER_NSU |
			   PMXEVTYPER_NSH;

	if (!(pmu->present & BIT(n)))
		return 0;
	return (pmu->model->version == PMU_V2 ? filters : 0) | (n == CCNT ? 0 : EVENT_CODES - 1);
}

static void cycles_due(void *opaque)
{
	struct arm_pmu *pmu = opaque;
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	int n;

	for_each_counter(n, pmu->present) {
		if (pmu->counter[n].sources == CYCLES)
			catch_up(pmu, n, now);
	}
	set_timer(pmu);
	update_irq(pmu);
}

/* Translated code calls this when a tally has passed its limit. */
void helper_pmu_poll(CPUARMState *env)
{
	struct arm_pmu *pmu = env_archcpu(env)->pmu_model;
	CPUState *cs = env_cpu(env);
	uint32_t could_do_io = cs->can_do_io;
	int n;

	qemu_mutex_lock_iothread();
	/* -icount cannot tell the time within a block, so the counters of cycles are left alone. */
	for_each_counter(n, pmu->present) {
		if (pmu->counter[n].sources != CYCLES)
			catch_up(pmu, n, 0);
	}
	set_limits(pmu);

	/* -icount forbids an interrupt here only so that runs repeat, and this point does. */
	cs->can_do_io = 1;
	update_irq(pmu);
	cs->can_do_io = could_do_io;
	qemu_mutex_unlock_iothread();
}

/* Everything since the last change of mode belongs to the old mode. */
static void mode_changed(ARMCPU *cpu, void *opaque)
{
	struct arm_pmu *pmu = opaque;

	if (pmu->control & PMCRE)
		pmu_resume(pmu, pmu_pause(pmu));
}

void pmu_init_counters(struct arm_pmu *pmu)
{
	pmu->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, cycles_due, pmu);
	arm_register_el_change_hook(pmu->cpu, mode_changed, pmu);
}
