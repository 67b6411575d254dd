// SPDX-License-Identifier: GPL-2.0
/*
 * A library for LD_PRELOAD, which calls a program's main() once for each request on standard
 * input. A request is a list of arguments: each is followed by a NUL, and the list by another.
 * The output of each call is followed by a NUL, its status and a newline.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_WORDS	32

typedef int main_function(int argc, char **argv, char **environment);

static main_function *programs_main;

static int repeat_main(int argc, char **argv, char **environment)
{
	for (;;) {
		char *words[MOST_WORDS + 1] = { argv[0] }, *arguments[MOST_WORDS + 1] = { argv[0] };
		ssize_t length;
		size_t room;
		int nr = 1;

		while ((length = getdelim(&words[nr], &room, '\0', stdin)) > 1) {
			arguments[nr] = words[nr];
			if (++nr > MOST_WORDS)
				abort();
		}

		if (length > 0) {
			/* This makes getopt() start afresh. */
			optind = 0;
			printf("%c%d\n", '\0', programs_main(nr, arguments, environment));
			fflush(stdout);
		}
		while (nr)
			free(words[nr--]);
		if (length < 0)
			return 0;
	}
}

int start_main(main_function *function, int argc, char **argv, void *init, void *fini,
	       void *loader_fini, void *stack_end) __asm__("__libc_start_main");

int start_main(main_function *function, int argc, char **argv, void *init, void *fini,
	       void *loader_fini, void *stack_end)
{
	typeof(start_main) *real = dlsym(RTLD_NEXT, "__libc_start_main");

	programs_main = function;
	return real(repeat_main, argc, argv, init, fini, loader_fini, stack_end);
}
