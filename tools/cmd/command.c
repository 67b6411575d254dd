// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <time.h>

#include "command.h"

static __printf(1, 0) void complain(const char *format, va_list args)
{
	fflush(stdout);
	fputs("xpmu: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	complain(format, args);
	va_end(args);
	exit(BAD_INPUT);
}

static void print_usage(FILE *to, const struct command *command)
{
	fprintf(to, "usage: xpmu %s%s%s\n", command->name, *command->arguments ? " " : "",
		command->arguments);
}

void die_of_usage(const struct command *command, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	complain(format, args);
	va_end(args);
	print_usage(stderr, command);
	exit(BAD_INPUT);
}

void die_listing_cpus(const struct xpmu_error *error)
{
	fprintf(stderr, "xpmu: %s\nThe CPUs, for --cpu:", error->message);
	for (unsigned int i = 0; xpmu_cpu_name(i); i++)
		fprintf(stderr, " %s", xpmu_cpu_name(i));
	fputc('\n', stderr);
	exit(BAD_INPUT);
}

static void die_of_option(const struct command *command, const char *given,
			  const struct option *options)
{
	char word[64];
	struct xpmu_guess guess = { .word = word };
	struct xpmu_error hint = {};

	if (strncmp(given, "--", 2) != 0)
		die_of_usage(command, "unknown option '-%c'", optopt);

	snprintf(word, sizeof(word), "%.*s", (int)strcspn(given + 2, "="), given + 2);
	for (; options->name; options++)
		xpmu_guess_offer(&guess, options->name);
	if (guess.best)
		xpmu_error_add(&hint, "; did you mean '--%s'?", guess.best);
	die_of_usage(command, "unknown option '%s'%s", given, hint.message);
}

int next_option(const struct command *command, int argc, char **argv, const char *letters,
		const struct option *options)
{
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == ':')
		die_of_usage(command, "%s needs a value", argv[optind - 1]);
	if (option == '?')
		die_of_option(command, argv[optind - 1], options);

	if (option == 'h') {
		print_usage(stdout, command);
		printf("\n%s", command->help);
		exit(YES);
	}
	return option;
}

struct xpmu_model *open_model(const char *cpu)
{
	struct xpmu_error error;
	struct xpmu_model *model = xpmu_open(cpu, &error);

	if (!model)
		die_listing_cpus(&error);
	return model;
}

void *allocated(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

/* The room doubles whenever @nr reaches a power of two. */
void *grow(void *items, size_t nr, size_t size)
{
	if (!(nr & (nr - 1)))
		items = allocated(reallocarray(items, nr ? 2 * nr : 1, size));
	memset((char *)items + nr * size, 0, size);
	return items;
}

u64 now_in_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
}
