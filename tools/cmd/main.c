// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "command.h"

static const struct command *const commands[] = {
	&cpus_command, &list_command, &plan_command, &why_command, &pages_command, &check_command,
	&import_command, NULL
};

static void print_help(FILE *to)
{
	fputs("usage: xpmu COMMAND [OPTION]... [ARGUMENT]...\n\n"
	      "Ask whether perf events fit a CPU's counters, and hear why not.\n\n", to);
	for (size_t i = 0; commands[i]; i++)
		fprintf(to, "  %-7s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\n`xpmu COMMAND --help` says more; `xpmu --version` gives the version.\n"
	      "Exit status: 0 yes, 1 no, 2 bad usage or input.\n", to);
}

static const struct command *find_command(const char *name)
{
	struct xpmu_guess guess = { .word = name };
	struct xpmu_error hint = {};

	for (size_t i = 0; commands[i]; i++) {
		if (!strcmp(commands[i]->name, name))
			return commands[i];
		xpmu_guess_offer(&guess, commands[i]->name);
	}

	if (!xpmu_guess_tell(&guess, &hint))
		xpmu_error_add(&hint, "; see `xpmu --help`");
	die("unknown command '%s'%s", name, hint.message);
}

/* An answer that was cut short must not pass for a whole one. */
static void check_output(void)
{
	if (fflush(stdout) || ferror(stdout)) {
		perror("xpmu: cannot write the output");
		_exit(BAD_INPUT);
	}
}

static bool is_either(const char *word, const char *one, const char *other)
{
	return !strcmp(word, one) || !strcmp(word, other);
}

int main(int argc, char **argv)
{
	atexit(check_output);

	if (argc < 2) {
		print_help(stderr);
		return BAD_INPUT;
	}
	if (is_either(argv[1], "--version", "-V")) {
		printf("xpmu %s\n", xpmu_version());
		return YES;
	}
	if (!strcmp(argv[1], "help") && argc > 2)
		return find_command(argv[2])->run(2, (char *[]){ argv[2], "--help", NULL });
	if (is_either(argv[1], "--help", "-h") || !strcmp(argv[1], "help")) {
		print_help(stdout);
		return YES;
	}
	return find_command(argv[1])->run(argc - 1, argv + 1);
}
