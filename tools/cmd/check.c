// SPDX-License-Identifier: GPL-2.0
#include "core/diag/model/check.h"
#include "command.h"

static void print_fault(struct xpmu_check *check __always_unused, const char *fault)
{
	puts(fault);
}

static bool check_table(const struct xpmu_table *table)
{
	struct xpmu_check check = { .table = table, .report = print_fault };

	if (!xpmu_check_for_kernel(&check))
		return false;

	printf("%s: ok; worst-case search bound %llu steps\n", table->name,
	       xpmu_search_bound(&check));
	return true;
}

static enum status run(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, { } };
	struct xpmu_error error;
	bool sound = true;

	next_option(&check_command, argc, argv, ":h", options);
	for (int i = optind; i < argc; i++)
		if (!xpmu_find_table(argv[i], &error))
			die_listing_cpus(&error);

	for (int i = optind; i < argc; i++)
		sound &= check_table(xpmu_find_table(argv[i], NULL));
	for (struct xpmu_table_link *link = xpmu_tables; link && optind == argc; link = link->next)
		sound &= check_table(link->table);
	return sound ? YES : NO;
}

const struct command check_command = {
	.name = "check",
	.arguments = "[NAME]...",
	.summary = "look for faults in tables",
	.help = "Look for faults in the named tables, or in all: duplicate names, codes outside\n"
		"the format, events that fit no counter, map entries with no event, clashing CPU\n"
		"identities, rules that make no sense, and searches that could take too long. The\n"
		"kernel refuses a faulty table in the same words. If there is one, the exit status\n"
		"is 1.\n\n"
		"For a sound table, print the most steps that one search for a placement can take.\n",
	.run = run,
};
