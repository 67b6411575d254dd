/* SPDX-License-Identifier: GPL-2.0 */
/* Linux's own driver for these cores, compiled from its source, on a register model of its own. */
#ifndef XPMU_TEST_FSL_STOCK_H
#define XPMU_TEST_FSL_STOCK_H

#include "selftests/kernel/ppc/fsl/pmr-model.h"

/* Return the name of the PMU that it registers for this core, or NULL. It registers only once. */
const char *stock_probe(unsigned int version);

/* Whether it recognises this core, even if it has already registered for another */
bool stock_binds(unsigned int version);

/* Open these as a group, and close them again. Returns 0 or the errno of the first refusal. */
int stock_open_group(const struct perf_event_attr *attrs, unsigned int nr);

/* Open an event and start it, copy the registers to @registers, and close it. Returns an errno. */
int stock_encode(const struct perf_event_attr *attr, struct pmr_model *registers);

#endif /* XPMU_TEST_FSL_STOCK_H */
