/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that is freed all at once. Unlike an obstack, it does not abort when there is none. */
#ifndef XPMU_ARENA_H
#define XPMU_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* It starts zeroed. @exhausted stays set once an allocation has failed. */
struct xpmu_arena {
	struct xpmu_block *blocks;
	bool exhausted;
};

/* Zeroed, or NULL. */
void *xpmu_arena_alloc(struct xpmu_arena *arena, size_t nr, size_t size);

/* A copy of @text; if memory is short, an empty string. */
const char *xpmu_arena_keep(struct xpmu_arena *arena, const char *text);

/* The arena is passed by value, for it may be part of what is freed. */
void xpmu_arena_free(struct xpmu_arena arena);

#endif /* XPMU_ARENA_H */
