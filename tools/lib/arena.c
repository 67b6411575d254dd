// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "arena.h"

struct xpmu_block {
	struct xpmu_block *next;
	max_align_t room[];
};

void *xpmu_arena_alloc(struct xpmu_arena *arena, size_t nr, size_t size)
{
	struct xpmu_block *block = calloc(1, sizeof(*block) + nr * size);

	if (!block) {
		arena->exhausted = true;
		return NULL;
	}

	block->next = arena->blocks;
	arena->blocks = block;
	return block->room;
}

const char *xpmu_arena_keep(struct xpmu_arena *arena, const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy = xpmu_arena_alloc(arena, 1, size);

	return copy ? memcpy(copy, text, size) : "";
}

void xpmu_arena_free(struct xpmu_arena arena)
{
	while (arena.blocks) {
		struct xpmu_block *next = arena.blocks->next;

		free(arena.blocks);
		arena.blocks = next;
	}
}
