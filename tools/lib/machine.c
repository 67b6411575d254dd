// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "machine.h"

#define PMUS		"/sys/bus/event_source/devices"
#define ONLINE_CPUS	"/sys/devices/system/cpu/online"

bool xpmu_read_line(const char *path, char *line, size_t size)
{
	FILE *file = fopen(path, "re");
	bool got = file && fgets(line, (int)size, file);

	line[got ? strcspn(line, "\n") : 0] = '\0';
	if (file)
		fclose(file);
	return got;
}

static bool read_pmu_file(const char *pmu, const char *name, char *line, size_t size)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PMUS "/%s/%s", pmu, name);
	return xpmu_read_line(path, line, size);
}

static unsigned long read_pmu_number(const char *pmu, const char *name)
{
	char line[32];

	read_pmu_file(pmu, name, line, sizeof(line));
	return strtoul(line, NULL, 0);
}

static void parse_cpu_list(char *list, cpu_set_t *cpus)
{
	CPU_ZERO(cpus);
	while (isdigit((u8)*list)) {
		unsigned long cpu = strtoul(list, &list, 10);
		unsigned long last = *list == '-' ? strtoul(list + 1, &list, 10) : cpu;

		for (; cpu <= last && cpu < CPU_SETSIZE; cpu++)
			CPU_SET(cpu, cpus);
		list += *list == ',';
	}
}

static bool covers_online_cpus(const cpu_set_t *cpus)
{
	cpu_set_t online, both;
	char list[256];

	xpmu_read_line(ONLINE_CPUS, list, sizeof(list));
	parse_cpu_list(list, &online);
	CPU_AND(&both, &online, cpus);
	return CPU_EQUAL(&both, &online);
}

static bool read_pmu(const char *name, struct xpmu_pmu *pmu)
{
	if (!read_pmu_file(name, "caps/xpmu_table", pmu->table_name, sizeof(pmu->table_name)))
		return false;

	snprintf(pmu->name, sizeof(pmu->name), "%.*s", (int)sizeof(pmu->name) - 1, name);
	pmu->type = read_pmu_number(name, "type");
	pmu->counters = read_pmu_number(name, "caps/counter_mask");
	pmu->dead_counters = read_pmu_number(name, "caps/dead_counters");
	read_pmu_file(name, "caps/polled_cpus", pmu->polled_list, sizeof(pmu->polled_list));
	pmu->cpu_id = read_pmu_number(name, "caps/cpu_id");
	pmu->optional_levels = read_pmu_number(name, "caps/optional_levels");
	pmu->features = read_pmu_number(name, "caps/features");
	if (!read_pmu_file(name, "cpus", pmu->cpu_list, sizeof(pmu->cpu_list)))
		xpmu_read_line(ONLINE_CPUS, pmu->cpu_list, sizeof(pmu->cpu_list));
	parse_cpu_list(pmu->cpu_list, &pmu->cpus);
	pmu->everywhere = covers_online_cpus(&pmu->cpus);
	return true;
}

/* A PMU of the CPUs' own counters takes the raw type, or names its CPUs. */
static bool is_auxiliary(const char *name)
{
	char cpus[8];

	return read_pmu_number(name, "type") != PERF_TYPE_RAW &&
	       !read_pmu_file(name, "cpus", cpus, sizeof(cpus));
}

static void read_pmus(struct xpmu_machine *machine, DIR *folder, bool auxiliary)
{
	const struct dirent *entry;

	rewinddir(folder);
	while (machine->nr_pmus < XPMU_MAX_PMUS && (entry = readdir(folder)))
		if (is_auxiliary(entry->d_name) == auxiliary)
			machine->nr_pmus += read_pmu(entry->d_name,
						     &machine->pmu[machine->nr_pmus]);
}

void xpmu_read_machine(struct xpmu_machine *machine)
{
	DIR *folder = opendir(PMUS);

	machine->nr_pmus = 0;
	if (!folder)
		return;

	/* Callers take the first PMU that suits them. */
	read_pmus(machine, folder, false);
	read_pmus(machine, folder, true);
	closedir(folder);
}

const struct xpmu_pmu *xpmu_nearest_pmu(const struct xpmu_machine *machine)
{
	int cpu = sched_getcpu();

	for (unsigned int i = 0; cpu >= 0 && i < machine->nr_pmus; i++)
		if (CPU_ISSET(cpu, &machine->pmu[i].cpus))
			return &machine->pmu[i];
	return machine->nr_pmus ? machine->pmu : NULL;
}

const struct xpmu_table *xpmu_software_table(const struct xpmu_pmu *pmu)
{
	const struct xpmu_table *table = xpmu_table_by_name(pmu->table_name);

	return table && table->family->is_software ? table : NULL;
}

const struct xpmu_table *xpmu_stock_table(void)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		const char *name = link->table->pmu_name;
		char line[32];

		/* Most architectures call the PMU of every model "cpu". */
		if (name && strcmp(name, "cpu") != 0 &&
		    read_pmu_file(name, "type", line, sizeof(line)))
			return link->table;
		if (name && read_pmu_file(name, "caps/pmu_name", line, sizeof(line)) &&
		    !strcasecmp(line, link->name))
			return link->table;
	}
	return NULL;
}
