// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "reasons.h"
#include "system.h"

const char *last_entry(void)
{
	static char last[1024];
	FILE *log = fopen(REASON_LOG, "r");
	char mine[32], line[sizeof(last)];

	last[0] = '\0';
	snprintf(mine, sizeof(mine), " pid=%d ", getpid());
	while (log && fgets(line, sizeof(line), log))
		if (strstr(line, mine))
			snprintf(last, sizeof(last), "%.*s", (int)strcspn(line, "\n"), line);
	if (log)
		fclose(log);
	return last;
}

int last_reason_is(const char *verdict, const char *text)
{
	const char *entry = last_entry();
	size_t length = strlen(entry);
	char field[32];

	snprintf(field, sizeof(field), " verdict=%s ", verdict);
	if (strstr(entry, field) && length >= strlen(text) &&
	    !strcmp(entry + length - strlen(text), text))
		return 1;

	fprintf(stderr, "# wanted: %s ...%s\n# logged: %s\n", verdict, text, entry);
	return 0;
}
