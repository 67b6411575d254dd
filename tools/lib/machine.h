/* SPDX-License-Identifier: GPL-2.0 */
/* What sysfs says of the PMUs of this machine. */
#ifndef XPMU_MACHINE_H
#define XPMU_MACHINE_H

#include <sched.h>

#include "core/table.h"

#define XPMU_MAX_PMUS	8

/**
 * struct xpmu_pmu - a PMU that xpmu drives
 * @name: in sysfs
 * @table_name: the kernel's table, which this build may lack
 * @type: for perf_event_attr
 * @counters: those that the hardware has
 * @dead_counters: those that failed the self-test
 * @cpu_id: the identity register
 * @optional_levels: which of XPMU_HV and XPMU_GUEST exist
 * @features: what it has, in its family's terms
 * @cpu_list: the CPUs that have it, as "0-3"
 * @cpus: the same
 * @polled_list: those that have no overflow interrupt
 * @everywhere: no CPU that is online lacks it
 */
struct xpmu_pmu {
	char name[64];
	char table_name[64];
	u32 type;
	unsigned long counters;
	unsigned long dead_counters;
	u32 cpu_id;
	unsigned int optional_levels;
	u32 features;
	char cpu_list[256];
	cpu_set_t cpus;
	char polled_list[256];
	bool everywhere;
};

struct xpmu_machine {
	unsigned int nr_pmus;
	struct xpmu_pmu pmu[XPMU_MAX_PMUS];
};

/* With no PMU, xpmu is not driving. */
void xpmu_read_machine(struct xpmu_machine *machine);

/* The PMU of the CPU that the caller is on, or else the first; NULL if there is none. */
const struct xpmu_pmu *xpmu_nearest_pmu(const struct xpmu_machine *machine);

/* @pmu's table, if this build has it and it is that of a software PMU; otherwise NULL. */
const struct xpmu_table *xpmu_software_table(const struct xpmu_pmu *pmu);

/* The table of a PMU that a stock driver has, if its name gives that away. */
const struct xpmu_table *xpmu_stock_table(void);

/* A file's first line. False, and an empty line, if it cannot be read. */
bool xpmu_read_line(const char *path, char *line, size_t size);

#endif /* XPMU_MACHINE_H */
