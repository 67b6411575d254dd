/* SPDX-License-Identifier: GPL-2.0 */
/* Where the kernel's functions are. */
#ifndef XPMU_TEST_X86_SYMBOLS_H
#define XPMU_TEST_X86_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

struct extent {
	uint64_t start, end;
};

/* Ends the test if /proc/kallsyms lacks @name. */
struct extent kernel_function(const char *name);

static inline bool is_within(struct extent extent, uint64_t address)
{
	return address >= extent.start && address < extent.end;
}

#endif /* XPMU_TEST_X86_SYMBOLS_H */
