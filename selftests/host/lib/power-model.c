// SPDX-License-Identifier: GPL-2.0
/* Bits go by IBM's numbers here, from 0 at the top. */
#include <stdlib.h>
#include <string.h>

#include "arch-ppc/book3s/perf/counters.h"
#include "arch-ppc/book3s/perf/regs.h"
#include "power-model.h"

enum { FC = 32, FCS, FCP, PMAE = 37, FCECE, PMC1CE = 48, PMCJCE, PMAO = 56, FC56 = 59, FCH = 63 };

struct model model;

static uint64_t bits(uint64_t reg, unsigned int first, unsigned int width)
{
	return reg << first >> (64 - width);
}

static bool mmcr0_has(unsigned int bit)
{
	return bits(model.mmcr0, bit, 1);
}

static uint64_t mask_of(unsigned int bit)
{
	return UINT64_C(1) << (63 - bit);
}

void model_power_on(enum model_cpu cpu)
{
	memset(&model, 0x5a, sizeof(model));
	model.cpu = cpu;
	memset(model.decoded_lane, -1, sizeof(model.decoded_lane));
	model.in_use = false;
	model.replay_asked = false;
	model.exception_pending = false;
	model.has_alert_defect = false;
	model.tasks_mmcr0 = mask_of(PMAE);
}

static uint32_t rate(unsigned int a, unsigned int b, unsigned int c, unsigned int d)
{
	return (((a * 16 + b) * 16 + c) * 128 + d) * 2654435761U % 1000003 + 1;
}

uint32_t rate_of_bit(enum model_unit unit, unsigned int byte, unsigned int bit,
		     unsigned int storage)
{
	return rate(unit, byte, 8 + bit, storage);
}

uint32_t rate_of_decode(enum model_unit unit, unsigned int byte, unsigned int pmc,
			unsigned int selector)
{
	return rate(unit, byte, pmc, selector);
}

uint32_t rate_of_direct(unsigned int pmc, unsigned int selector)
{
	return selector || pmc > 4 ? rate(NOTHING + 1, 0, pmc, selector) : 0;
}

static enum model_unit unit_on(unsigned int lane)
{
	static const enum model_unit ttm0[] = { FPU, ISU0, IFU, ISU1 };
	static const enum model_unit ttm1[] = { IDU, NOTHING, ISU0, STORAGE };

	switch (bits(model.mmcr1, 8 + 2 * lane, 2)) {
	case 0:
		return ttm0[bits(model.mmcr1, 0, 2)];
	case 1:
		return ttm1[bits(model.mmcr1, 2, 2)];
	case 2:
		return LSU0;
	default:
		return LSU1;
	}
}

static unsigned int byte_on(unsigned int lane)
{
	return unit_on(lane) == LSU1 && bits(model.mmcr1, 4 + lane, 1) ? lane + 4 : lane;
}

static uint32_t bus_bit(unsigned int lane, unsigned int bit)
{
	uint64_t storage = bit < 3 ? bits(model.mmcr1, 16, 2) : bit < 6 ? bits(model.mmcr1, 18, 2) :
			   bit == 6 ? bits(model.mmcr1, 20, 3) : bits(model.mmcr1, 23, 2);

	return rate_of_bit(unit_on(lane), byte_on(lane), bit,
			   unit_on(lane) == STORAGE ? storage : 0);
}

static uint32_t power5_input(unsigned int pmc)
{
	unsigned int selector = bits(model.mmcr1, 24 + 8 * pmc, 7), side = pmc > 2;
	unsigned int upper = 2 * bits(model.mmcr1, 27 + pmc, 1);
	bool plus = model.cpu == MODEL_POWER5_PLUS;
	int lane = model.decoded_lane[pmc - 1];

	if (selector & 0x40 && !(selector & 0x08)) {
		if (selector & 0x10 && !plus)
			return 0;
		side ^= !!(selector & 0x10);
		return bus_bit((selector & 0x20 ? 2 : 0) + side, selector & 7);
	}
	if (lane >= 0)
		return rate_of_decode(unit_on(lane), byte_on(lane), pmc, selector);

	if (selector == 0x08 || (selector == 0x28 && plus)) {
		side ^= selector == 0x28;
		return bus_bit(upper + side, pmc - 1) + bus_bit(upper + side, pmc + 3);
	}
	if (selector == 0x10)
		return bus_bit(upper + side, 4 - pmc) + bus_bit(upper + side, 8 - pmc);
	return rate_of_direct(pmc, selector);
}

static uint32_t input_of(unsigned int pmc)
{
	if (pmc > 4)
		return rate_of_direct(pmc, 0);
	if (model.cpu == MODEL_POWER9)
		return rate_of_direct(pmc, bits(model.mmcr1, 24 + 8 * pmc, 8) % 128);
	return power5_input(pmc);
}

static bool is_free_running(unsigned int pmc)
{
	return model.cpu == MODEL_POWER5_PLUS && pmc > 4;
}

static bool is_frozen(unsigned int pmc, enum model_state state)
{
	static const unsigned int in_mmcr0[] = { FCP, FCS, FCH, FCS };
	static const unsigned int in_mmcr2[] = { 1, 0, 6, 0 };
	unsigned int own = 9 * (pmc - 1);

	if (is_free_running(pmc))
		return false;
	if (mmcr0_has(FC) || mmcr0_has(in_mmcr0[state]))
		return true;

	return model.cpu == MODEL_POWER9 &&
	       (bits(model.mmcr2, own + in_mmcr2[state], 1) || (pmc > 4 && mmcr0_has(FC56)) ||
		(state == IN_WAIT && bits(model.mmcr2, own + 5, 1)));
}

bool model_alerts(void)
{
	return mmcr0_has(PMAO);
}

/* Like POWER8, it alerts only as a counter turns negative. */
static void tick(enum model_state state)
{
	bool alert = false;

	for (unsigned int pmc = 1; pmc <= 6; pmc++) {
		uint32_t before = model.pmc[pmc - 1];

		if (!is_frozen(pmc, state))
			model.pmc[pmc - 1] += input_of(pmc);
		alert |= (~before & model.pmc[pmc - 1]) >> 31 && !is_free_running(pmc) &&
			 mmcr0_has(pmc == 1 ? PMC1CE : PMCJCE);
	}

	if (alert && mmcr0_has(FCECE))
		model.mmcr0 |= mask_of(FC);
	if (alert && mmcr0_has(PMAE)) {
		model.mmcr0 = (model.mmcr0 | mask_of(PMAO)) & ~mask_of(PMAE);
		model.exception_pending = true;
	}
}

unsigned int model_run(enum model_state state, unsigned int ticks)
{
	unsigned int passed = 0;

	for (; passed < ticks && !model_alerts(); passed++)
		tick(state);
	return passed;
}

struct ppc_cpu *ppc_this_cpu(void)
{
	static struct ppc_cpu cpu;

	return &cpu;
}

u64 ppc_read(unsigned int reg)
{
	if (reg == PPC_MMCR1)
		return model.mmcr1;
	return reg == PPC_MMCR0 ? model.mmcr0 : model.pmc[reg - PPC_PMC1];
}

static void write_mmcr0(uint64_t value)
{
	/* On the CPU with the defect, the counters get a moment between two writes. */
	if (model.has_alert_defect && mmcr0_has(PMAO))
		tick(IN_KERNEL);

	model.mmcr0 = value;
	model.exception_pending &= mmcr0_has(PMAO);
}

void ppc_write(unsigned int reg, u64 value)
{
	/* It would count on from the new value at once. */
	if (model.in_use && reg - PPC_PMC1 < 6 && !mmcr0_has(FC))
		abort();

	if (reg == PPC_MMCR0)
		write_mmcr0(value);
	else if (reg == PPC_MMCR1)
		model.mmcr1 = value;
	else if (reg == PPC_MMCRA)
		model.mmcra = value;
	else if (reg == PPC_MMCR2 && model.cpu == MODEL_POWER9)
		model.mmcr2 = value;
	else if (reg == PPC_SIAR || reg == PPC_SDAR)
		model.siar = value;
	else if (reg - PPC_PMC1 < 6 && !is_free_running(reg - PPC_PMC1 + 1))
		model.pmc[reg - PPC_PMC1] = value;
	else
		abort();
}

/* A hypervisor lets others have the PMU that we say we do not use. */
void ppc_set_in_use(bool in_use)
{
	if (in_use && !model.in_use) {
		model.mmcr0 = 0;
		model.mmcr1 = ~model.mmcr1;
		model.mmcr2 = ~model.mmcr2;
		for (unsigned int i = 0; i < 6; i++)
			model.pmc[i] += 0x12345;
	}
	model.in_use = in_use;
}

void ppc_raise_interrupt(void)
{
	model.replay_asked = true;
}

void ppc_mask_interrupt(void)
{
}

void ppc_synchronize(void)
{
}

/* The model has no branch history. */
void ppc_clear_branches(void)
{
}

#define TASKS_BITS	(mask_of(FC) | mask_of(PMAE) | mask_of(PMAO))

u64 ppc_lend_to_task(u64 mmcr0, const struct ppc_image *image, unsigned int isa __always_unused)
{
	model.mmcr2 = image->mmcr[PPC_MMCR2];
	return (mmcr0 & ~TASKS_BITS) | model.tasks_mmcr0;
}

void ppc_take_from_task(u64 mmcr0, unsigned int isa __always_unused)
{
	model.tasks_mmcr0 = mmcr0 & TASKS_BITS;
}

bool ppc_task_would_miss_alert(void)
{
	return model.has_alert_defect && model.tasks_mmcr0 & mask_of(PMAO);
}
