// SPDX-License-Identifier: GPL-2.0-or-later
/* The cores and their events. */
#include "qemu/osdep.h"
#include "model.h"

static const uint16_t arm11_events[EVENT_CODES] = {
	[0x05] = DIRECT | INDIRECT,
	[0x07] = INSNS,
	[0x09] = LOADS | STORES,
	[0x0a] = LOADS | STORES,
	[0x0d] = BIT(TALLY_INDIRECT_TAKEN) | RETURNS,
	[0xff] = CYCLES,
};

#define ARMV7_EVENTS			\
	[0x00] = SOFTWARE,		\
	[0x04] = LOADS | STORES,	\
	[0x09] = EXCEPTIONS,		\
	[0x0a] = RETURNS,		\
	[0x11] = CYCLES,		\
	[0x12] = DIRECT | INDIRECT

/* The Cortex-A15 has these only as speculative events, under other codes. */
#define ARMV7_RETIRED_EVENTS		\
	[0x06] = LOADS,			\
	[0x07] = STORES,		\
	[0x0c] = PC_WRITES,		\
	[0x0d] = DIRECT

static const uint16_t a7_events[EVENT_CODES] = {
	ARMV7_EVENTS,
	ARMV7_RETIRED_EVENTS,
	[0x08] = INSNS,
	[0x13] = LOADS | STORES,
};

static const uint16_t a8_events[EVENT_CODES] = {
	ARMV7_EVENTS,
	ARMV7_RETIRED_EVENTS,
	[0x08] = INSNS,
};

static const uint16_t a9_events[EVENT_CODES] = {
	ARMV7_EVENTS,
	ARMV7_RETIRED_EVENTS,
	[0x68] = INSNS,
	[0x72] = LOADS | STORES,
};

static const uint16_t a15_events[EVENT_CODES] = {
	ARMV7_EVENTS,
	[0x08] = INSNS,
	[0x13] = LOADS | STORES,
	[0x1b] = INSNS,
	[0x40] = LOADS,
	[0x41] = STORES,
	[0x66] = LOADS,
	[0x67] = STORES,
	[0x70] = LOADS,
	[0x71] = STORES,
	[0x72] = LOADS | STORES,
	[0x76] = PC_WRITES,
	[0x78] = DIRECT,
};

static const struct pmu_model models[] = {
	{ "arm,arm1136",	PMU_ARM11,	2, 0,		arm11_events },
	{ "arm,arm1176",	PMU_ARM11,	2, 0,		arm11_events },
	{ "arm,cortex-a7",	PMU_V2,		4, 0x41070000,	a7_events },
	{ "arm,cortex-a8",	PMU_V1,		4, 0x41000000,	a8_events },
	{ "arm,cortex-a9",	PMU_V1,		6, 0x41090000,	a9_events },
	{ "arm,cortex-a15",	PMU_V2,		6, 0x410f0000,	a15_events },
};

const struct pmu_model *pmu_find_model(const char *compatible)
{
	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		if (!strcmp(models[i].compatible, compatible))
			return &models[i];
	}
	return NULL;
}
