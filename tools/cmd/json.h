/* SPDX-License-Identifier: GPL-2.0 */
/* What the subcommands' JSON has in common. */
#ifndef XPMU_CMD_JSON_H
#define XPMU_CMD_JSON_H

#include <jansson.h>
#include <stdlib.h>

#include "command.h"

/* With this for json_set_alloc_funcs(), no call to jansson fails for want of memory. */
static inline void *allocate_or_die(size_t size)
{
	return allocated(malloc(size));
}

/* A string, since a JSON number cannot hold 64 bits. */
static inline json_t *hexadecimal(u64 value)
{
	return json_sprintf("0x%llx", value);
}

#endif /* XPMU_CMD_JSON_H */
