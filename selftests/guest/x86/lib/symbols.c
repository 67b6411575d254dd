// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../lib/system.h"
#include "symbols.h"

struct extent kernel_function(const char *name)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	struct extent extent = {};
	char line[600], *rest;

	MUST(file);
	while (extent.end <= extent.start && fgets(line, sizeof(line), file)) {
		uint64_t address = strtoull(line, &rest, 16);

		/* The kind of symbol is a letter between two blanks. */
		if (extent.start)
			extent.end = address;
		else if (!strcmp(strtok(rest + 3, "\n"), name))
			extent.start = address;
	}
	fclose(file);
	MUST(extent.end > extent.start);
	return extent;
}
