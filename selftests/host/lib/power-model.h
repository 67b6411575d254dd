/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A POWER PMU's registers, beneath the accessors of arch-ppc/book3s/perf/regs.h. It decodes
 * them by its own code, and shares none with the backend.
 */
#ifndef XPMU_TEST_POWER_MODEL_H
#define XPMU_TEST_POWER_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum model_cpu { MODEL_POWER5, MODEL_POWER5_PLUS, MODEL_POWER9 };
enum model_state { IN_USER, IN_KERNEL, IN_HYPERVISOR, IN_WAIT };

/* The units that feed POWER5's event bus. LSU1 has eight bytes, the others four. */
enum model_unit { FPU, ISU0, IFU, ISU1, IDU, STORAGE, LSU0, LSU1, NOTHING };

struct model {
	enum model_cpu cpu;
	uint64_t mmcr0, mmcr1, mmcr2, mmcra, siar;
	uint32_t pmc[6];
	/* No register says which lane a decoding selector looks at, so the test does; or -1. */
	int decoded_lane[4];
	bool in_use;
	bool replay_asked;
	/* An overflow has raised an exception. As on a POWER8E, writing MMCR0 raises none. */
	bool exception_pending;
	/* Whether the backend is told of that defect */
	bool has_alert_defect;
	/* The bits of MMCR0 that an EBB task owns */
	uint64_t tasks_mmcr0;
};

extern struct model model;

/* With every register full of rubbish. */
void model_power_on(enum model_cpu cpu);

/* Each signal fires at a rate of its own, so a count gives away which one was routed. */
uint32_t rate_of_bit(enum model_unit unit, unsigned int byte, unsigned int bit,
		     unsigned int storage);
uint32_t rate_of_decode(enum model_unit unit, unsigned int byte, unsigned int pmc,
			unsigned int selector);
uint32_t rate_of_direct(unsigned int pmc, unsigned int selector);

/* Let so many ticks pass, or fewer if an alert comes; returns how many did. */
unsigned int model_run(enum model_state state, unsigned int ticks);

bool model_alerts(void);

#endif /* XPMU_TEST_POWER_MODEL_H */
