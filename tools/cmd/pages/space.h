/* SPDX-License-Identifier: GPL-2.0 */
/* An address space over time: every mapping that it has had, and what was found in each. */
#ifndef XPMU_PAGES_SPACE_H
#define XPMU_PAGES_SPACE_H

#include "image.h"
#include "maps.h"
#include "missed.h"

/* A file that is mapped. It is held open, if it is an ELF file, since it may be replaced. */
struct file {
	struct file *next;
	u64 device;
	u64 inode;
	int fd;
	bool is_read;
	struct image image;
};

/**
 * struct mapping - what one mmap() made, though the kernel may merge it with its neighbours
 * @area: its protection is all that it has ever had
 * @file: for a private mapping of one
 * @live: how many of its bytes are still mapped
 * @used: the pages that were touched, or written
 * @uncertain: those that may have been, by the reason for the doubt
 * @data: samples, by the address that missed
 * @code: samples, by the instruction
 * @resident: pages that were there when watching began
 * @watched: a scan has begun to watch it
 * @registered: with our userfaultfd
 * @image: the ELF file that it is part of, if any; as its .bss, perhaps
 * @bias: what was added to that file's addresses
 */
struct mapping {
	struct area area;
	struct file *file;
	u64 live;

	struct ranges used;
	struct ranges uncertain[NR_DOUBTS];
	struct tally data;
	struct tally code;

	struct ranges resident;
	bool watched;
	bool registered;

	const struct image *image;
	u64 bias;
};

/* A stretch of a mapping that is mapped now. */
struct extent {
	struct range range;
	struct mapping *mapping;
};

/* @extents are in order. A process gets a new space with each exec. */
struct space {
	pid_t pid;
	pid_t parent;
	char command[32];
	struct {
		struct mapping **item;
		size_t nr;
	} mappings;
	struct {
		struct extent *item;
		size_t nr;
	} extents;
};

struct extent *first_extent(const struct space *space, struct range within);
/* Step to the next, or from NULL to the first. */
bool next_extent(const struct space *space, struct range within, struct extent **extent);
struct mapping *mapping_at(const struct space *space, u64 address);

/* Note that @area exists. What is known of it already stays as it is. */
void space_map(struct space *space, const struct area *area);
void space_unmap(struct space *space, struct range range);

/* Within @range, there are just @areas. */
void space_match(struct space *space, struct range range, const struct areas *areas);

/* Give @child the mappings that @parent has now, with nothing found in them. */
void space_inherit(struct space *child, const struct space *parent);

void free_mapping(struct mapping *mapping);
void free_space(struct space *space);

static inline bool is_hugetlb(const struct mapping *mapping)
{
	return mapping->area.page_size > BASE_PAGE;
}

/* The vDSO and its like are the kernel's, and are left out of reports. */
bool is_kernels(const struct area *area);

#endif /* XPMU_PAGES_SPACE_H */
