// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "command.h"

static void describe(const struct xpmu_model *model, const struct xpmu_model *running)
{
	const struct xpmu_table *table = model->caps.table;

	printf("%2u counters  %3u events  PMU %s%s\n", hweight32(table->counters),
	       model->nr_listed - model->nr_generic, table->pmu_name,
	       running && running->caps.table == table ? "  (running)" : "");
}

static enum status run(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, { } };
	struct xpmu_model *running;
	const char *name;
	int width = 0;

	next_option(&cpus_command, argc, argv, ":h", options);
	if (optind < argc)
		die_of_usage(&cpus_command, "unexpected argument '%s'", argv[optind]);

	for (unsigned int i = 0; (name = xpmu_cpu_name(i)); i++)
		width = MAX(width, (int)strlen(name));

	running = xpmu_open(NULL, NULL);
	for (unsigned int i = 0; (name = xpmu_cpu_name(i)); i++) {
		struct xpmu_model *model = xpmu_open(name, NULL);

		printf("%-*s  ", width, name);
		if (model)
			describe(model, running);
		else
			printf("cannot be used; see `xpmu check %s`\n", name);
		xpmu_close(model);
	}
	xpmu_close(running);
	return YES;
}

const struct command cpus_command = {
	.name = "cpus",
	.arguments = "",
	.summary = "list the CPUs that have a table",
	.help = "List the CPUs that have a table, one a line: the name that --cpu takes, the\n"
		"numbers of counters and of named events, and perf's name for the PMU.\n",
	.run = run,
};
