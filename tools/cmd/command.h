/* SPDX-License-Identifier: GPL-2.0 */
/* What the subcommands share. */
#ifndef XPMU_COMMAND_H
#define XPMU_COMMAND_H

#include <getopt.h>

#include "tools/lib/model.h"

enum status { YES, NO, BAD_INPUT };

/* @run gets the arguments from the subcommand's name on. */
struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	const char *help;
	enum status (*run)(int argc, char **argv);
};

extern const struct command check_command, cpus_command, import_command, list_command;
extern const struct command pages_command, plan_command, why_command;

#define HELP_OPTION	{ "help", no_argument, NULL, 'h' }
#define CPU_OPTION	{ "cpu", required_argument, NULL, 'c' }
#define CPU_HELP	"  -c, --cpu NAME     one of `xpmu cpus`; by default, the running CPU\n"

/* As getopt_long(), but it exits after --help or a mistake. @letters begins with ":" or "+:". */
int next_option(const struct command *command, int argc, char **argv, const char *letters,
		const struct option *options);

/* These print "xpmu: " and the message, and exit with BAD_INPUT. */
__attribute__((__noreturn__)) __printf(1, 2) void die(const char *format, ...);
__attribute__((__noreturn__)) __printf(2, 3)
void die_of_usage(const struct command *command, const char *format, ...);
__attribute__((__noreturn__)) void die_listing_cpus(const struct xpmu_error *error);

/* The named CPU, or the running one for NULL; or else die. */
struct xpmu_model *open_model(const char *cpu);

/* Die if an allocation has failed. */
void *allocated(void *memory);

/* For a struct of .item and .nr, zeroed at first: add a zeroed item, and give its address. */
#define APPEND(array) ({							\
	__auto_type array_ = (array);						\
										\
	array_->item = grow(array_->item, array_->nr, sizeof(typeof(*array_->item))); \
	&array_->item[array_->nr++];						\
})

void *grow(void *items, size_t nr, size_t size);

u64 now_in_ms(void);

#endif /* XPMU_COMMAND_H */
