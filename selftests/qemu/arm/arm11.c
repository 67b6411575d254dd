// SPDX-License-Identifier: GPL-2.0-or-later
/* The ARM11's registers, in c15. One of them, PMNC, controls everything. */
#include "qemu/osdep.h"
#include "cp15.h"

enum {
	ARM11_PMNC	= 0xfc0,
	ARM11_CCNT	= 0xfc1,
	ARM11_PMN0	= 0xfc2,
	ARM11_PMN1	= 0xfc3,
};

/* Its bits E, P, C and D are in the same places as those of ARMv7's PMCR. */
#define PMNC_IRQ_ENABLED_SHIFT	4
#define PMNC_FLAGS_SHIFT	8
#define PMNC_X			BIT(11)
#define PMNC_EVENT1_SHIFT	12
#define PMNC_EVENT0_SHIFT	20

/* The three-bit fields of PMNC are in the order PMN0, PMN1, CCNT. */
static uint32_t to_pmnc_bits(uint32_t counters)
{
	return (counters & 3) | (counters >> CCNT) << 2;
}

static uint32_t from_pmnc_bits(uint32_t bits)
{
	return (bits & 3) | (bits >> 2) << CCNT;
}

static uint32_t read_pmnc(const struct arm_pmu *pmu)
{
	return pmu->control |
	       to_pmnc_bits(pmu->irq_enabled) << PMNC_IRQ_ENABLED_SHIFT |
	       to_pmnc_bits(pmu->flags) << PMNC_FLAGS_SHIFT |
	       pmu->counter[1].type << PMNC_EVENT1_SHIFT |
	       pmu->counter[0].type << PMNC_EVENT0_SHIFT;
}

static void write_pmnc(struct arm_pmu *pmu, uint32_t value)
{
	pmu_write_control(pmu, value, PMCRE | PMCRD | PMNC_X);
	pmu->irq_enabled = from_pmnc_bits(extract32(value, PMNC_IRQ_ENABLED_SHIFT, 3));
	pmu->flags &= ~from_pmnc_bits(extract32(value, PMNC_FLAGS_SHIFT, 3));
	pmu->counter[0].type = extract32(value, PMNC_EVENT0_SHIFT, 8);
	pmu->counter[1].type = extract32(value, PMNC_EVENT1_SHIFT, 8);
}

static struct pmu_counter *counter_at(struct arm_pmu *pmu, int id)
{
	return &pmu->counter[id == ARM11_CCNT ? CCNT : id - ARM11_PMN0];
}

static uint32_t read_register(struct arm_pmu *pmu, int id)
{
	return id == ARM11_PMNC ? read_pmnc(pmu) : counter_at(pmu, id)->value;
}

static void write_register(struct arm_pmu *pmu, int id, uint32_t value)
{
	if (id == ARM11_PMNC)
		write_pmnc(pmu, value);
	else
		counter_at(pmu, id)->value = value;
}

static const struct pmu_register registers[] = {
	{ "PMNC", ARM11_PMNC, PL1_RW },
	{ "CCNT", ARM11_CCNT, PL1_RW },
	{ "PMN0", ARM11_PMN0, PL1_RW },
	{ "PMN1", ARM11_PMN1, PL1_RW },
	{ }
};

const struct pmu_register_set pmu_arm11_registers = { registers, read_register, write_register };
