/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file's layout and symbols. It may be of either class, and damaged in any way. */
#ifndef XPMU_PAGES_IMAGE_H
#define XPMU_PAGES_IMAGE_H

#include "ranges.h"

struct symbol {
	struct range range;
	const char *name;
};

/**
 * struct image - with the addresses that it was linked for
 * @loaded: from its first segment to the end of its last; empty if it is no ELF file
 * @first_offset: where in the file the first segment is
 * @symbols: in order; they do not overlap
 * @names: what those point into
 */
struct image {
	struct range loaded;
	u64 first_offset;
	struct {
		struct symbol *item;
		size_t nr;
	} symbols;
	char *names;
};

bool is_elf(int fd);
void read_image(int fd, struct image *image);

#endif /* XPMU_PAGES_IMAGE_H */
