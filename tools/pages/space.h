/* SPDX-License-Identifier: GPL-2.0 */
/* An address space over time: every mapping that it has had, and what was found in each. */
#ifndef XPMU_PAGES_SPACE_H
#define XPMU_PAGES_SPACE_H

#include "extents.h"
#include "files.h"
#include "missed.h"

/**
 * struct mapping - what one mmap() made, though the kernel may merge it with its neighbours
 * @area: its protection is all that it has ever had
 * @file: for a private mapping of one
 * @index: in &space.mappings, until the report is finished
 * @copy: the child's, during space_inherit()
 * @live: how many of its bytes are still mapped
 * @used: the pages that were touched, or written
 * @uncertain: those that may have been, by the reason for the doubt
 * @data: samples, by the address that missed
 * @code: samples, by the instruction
 * @resident: pages that were there when watching began
 * @watched: a scan has begun to watch it
 * @registered: with our userfaultfd
 * @has_grown: by mremap(), so its size is not the one that it was made with
 * @is_unrecorded: a sampler has found some of it for which perf had no record
 * @image: the ELF file that it is part of, if any; as its .bss, perhaps
 * @bias: what was added to that file's addresses
 */
struct mapping {
	struct area area;
	struct file *file;
	size_t index;
	struct mapping *copy;
	u64 live;

	struct ranges used;
	struct ranges uncertain[NR_DOUBTS];
	struct tally data;
	struct tally code;

	struct ranges resident;
	bool watched;
	bool registered;
	bool has_grown;
	bool is_unrecorded;

	const struct image *image;
	u64 bias;
};

/**
 * struct space - a process gets a new one with each exec
 * @pid: the process
 * @parent: its parent
 * @command: its name
 * @mappings: all that it has had, in no order until the report is finished
 * @extents: what is mapped now
 * @retired: a tsearch() tree of the mappings that have ended, by their place
 * @heap: if it has had one
 * @stack: its first thread's, once that is known
 * @lacked_descriptors: the report says so already
 * @remaps: a sampler has seen it use memory that mremap() gave it
 * @told: the kernel's areas, as perf last told of them
 * @faulted: a tsearch() tree of the anonymous pages in which a sampler has seen a fault
 */
struct space {
	pid_t pid;
	pid_t parent;
	char command[32];
	struct {
		struct mapping **item;
		size_t nr;
	} mappings;
	struct extents extents;
	void *retired;
	struct mapping *heap;
	struct mapping *stack;
	bool lacked_descriptors;
	bool remaps;
	struct extents told;
	void *faulted;
};

struct extent *first_extent(const struct space *space, struct range within);
/* Step to the next, or from NULL to the first. */
bool next_extent(const struct space *space, struct range within, struct extent **extent);
struct mapping *mapping_at(const struct space *space, u64 address);

/* Note that @area exists. What is known of it already stays as it is. */
void space_map(struct space *space, const struct area *area);

/* This may free a mapping of which nothing is left. */
void space_unmap(struct space *space, struct range range);

/* Within @range, there are just @areas. */
void space_match(struct space *space, struct range range, const struct areas *areas);

/* Add @range, where nothing is mapped, to the end of a @mapping that is. */
void space_extend(struct space *space, struct mapping *mapping, struct range range);

/* The pages of @old, with what was found in them, are now the first of @new, which was empty. */
void space_move(struct space *space, struct range old, struct range new);

/* Give @child the mappings that @parent has now, with nothing found in them. */
void space_inherit(struct space *child, const struct space *parent);

/* At the end, give each mapping that is left the findings of earlier ones in the same place. */
void space_join_twins(struct space *space);

void space_forget_faults(struct space *space);

/* Keep only the list of mappings. */
void space_close(struct space *space);

void free_mapping(struct mapping *mapping);
void free_space(struct space *space);

static inline bool is_hugetlb(const struct mapping *mapping)
{
	return mapping->area.page_size > BASE_PAGE;
}

/* Whether an address would be the same byte in both, if both reached that far. */
bool is_same_memory(const struct area *a, const struct area *b);

/* The vDSO and its like are the kernel's, and are left out of reports. */
bool is_kernels(const struct area *area);

#endif /* XPMU_PAGES_SPACE_H */
