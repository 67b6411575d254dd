// SPDX-License-Identifier: GPL-2.0-or-later
/* The registers of ARMv7's PMUv1 and PMUv2, in c9. */
#include "qemu/osdep.h"
#include "cp15.h"

enum {
	SDER		= 0x111,
	PMCR		= 0x9c0,
	PMCNTENSET	= 0x9c1,
	PMCNTENCLR	= 0x9c2,
	PMOVSR		= 0x9c3,
	PMSWINC		= 0x9c4,
	PMSELR		= 0x9c5,
	PMCEID0		= 0x9c6,
	PMCEID1		= 0x9c7,
	PMCCNTR		= 0x9d0,
	PMXEVTYPER	= 0x9d1,
	PMXEVCNTR	= 0x9d2,
	PMINTENSET	= 0x9e1,
	PMINTENCLR	= 0x9e2,
	PMOVSSET	= 0x9e3,
};

/* PMXEVCNTR is unpredictable unless PMSELR names an event counter. Here it then reads as zero. */
static bool event_counter_selected(const struct arm_pmu *pmu)
{
	return pmu->selected < pmu->model->counters;
}

static uint32_t common_events(const struct arm_pmu *pmu)
{
	uint32_t mask = 0;

	for (int code = 0; code < 32; code++)
		mask |= pmu->model->events[code] ? BIT(code) : 0;
	return mask;
}

static uint32_t read_register(struct arm_pmu *pmu, int id)
{
	switch (id) {
	case SDER:
		return pmu->sder;
	case PMCR:
		return pmu->model->id | pmu->model->counters << PMCRN_SHIFT | pmu->control;
	case PMCNTENSET:
	case PMCNTENCLR:
		return pmu->enabled;
	case PMOVSR:
	case PMOVSSET:
		return pmu->flags;
	case PMSELR:
		return pmu->selected;
	case PMCEID0:
		return common_events(pmu);
	case PMCCNTR:
		return pmu->counter[CCNT].value;
	case PMXEVTYPER:
		return pmu->counter[pmu->selected].type;
	case PMXEVCNTR:
		return event_counter_selected(pmu) ? pmu->counter[pmu->selected].value : 0;
	case PMINTENSET:
	case PMINTENCLR:
		return pmu->irq_enabled;
	default:
		return 0;
	}
}

static void increment(struct arm_pmu *pmu, uint32_t counters)
{
	int n;

	for_each_counter(n, counters) {
		if (pmu->counter[n].sources == SOFTWARE)
			pmu_add(pmu, n, 1);
	}
}

static void write_register(struct arm_pmu *pmu, int id, uint32_t value)
{
	uint32_t counters = value & pmu->present;

	switch (id) {
	case SDER:
		pmu->sder = value & 3;
		break;
	case PMCR:
		pmu_write_control(pmu, value, PMCRE | PMCRD | PMCRX | PMCRDP);
		break;
	case PMCNTENSET:
		pmu->enabled |= counters;
		break;
	case PMCNTENCLR:
		pmu->enabled &= ~counters;
		break;
	case PMOVSR:
		pmu->flags &= ~counters;
		break;
	case PMOVSSET:
		pmu->flags |= counters;
		break;
	case PMSWINC:
		increment(pmu, counters);
		break;
	case PMSELR:
		pmu->selected = value % MAX_COUNTERS;
		break;
	case PMCCNTR:
		pmu->counter[CCNT].value = value;
		break;
	case PMXEVTYPER:
		pmu->counter[pmu->selected].type = value & pmu_type_mask(pmu, pmu->selected);
		break;
	case PMXEVCNTR:
		if (event_counter_selected(pmu))
			pmu->counter[pmu->selected].value = value;
		break;
	case PMINTENSET:
		pmu->irq_enabled |= counters;
		break;
	case PMINTENCLR:
		pmu->irq_enabled &= ~counters;
		break;
	}
}

static const struct pmu_register v1[] = {
	{ "PMCR",	PMCR,		PL0_RW },
	{ "PMCNTENSET",	PMCNTENSET,	PL0_RW },
	{ "PMCNTENCLR",	PMCNTENCLR,	PL0_RW },
	{ "PMOVSR",	PMOVSR,		PL0_RW },
	{ "PMSWINC",	PMSWINC,	PL0_W },
	{ "PMSELR",	PMSELR,		PL0_RW },
	{ "PMCCNTR",	PMCCNTR,	PL0_RW },
	{ "PMXEVTYPER",	PMXEVTYPER,	PL0_RW },
	{ "PMXEVCNTR",	PMXEVCNTR,	PL0_RW },
	{ "PMINTENSET",	PMINTENSET,	PL1_RW },
	{ "PMINTENCLR",	PMINTENCLR,	PL1_RW },
	{ }
};

static const struct pmu_register v2[] = {
	{ "PMCEID0",	PMCEID0,	PL0_R },
	{ "PMCEID1",	PMCEID1,	PL0_R },
	{ "PMOVSSET",	PMOVSSET,	PL0_RW },
	{ }
};

/* The kernel can write SDER as if it ran in the Secure state, whatever state the board boots in. */
static const struct pmu_register secure[] = {
	{ "SDER",	SDER,		PL1_RW },
	{ }
};

const struct pmu_register_set pmu_v1_registers = { v1, read_register, write_register };
const struct pmu_register_set pmu_v2_registers = { v2, read_register, write_register };
const struct pmu_register_set pmu_secure_registers = { secure, read_register, write_register };
