/* SPDX-License-Identifier: GPL-2.0 */
/* The files that are mapped, for their symbols. */
#ifndef XPMU_PAGES_FILES_H
#define XPMU_PAGES_FILES_H

#include "image.h"
#include "maps.h"

/* An ELF file may be replaced, so it is held open; or read at once, if descriptors are scarce. */
struct file {
	u64 device;
	u64 inode;
	int fd;
	bool is_read;
	struct image image;
};

/* NULL unless @area is a private mapping of a file. All processes share the result. */
struct file *file_of(pid_t process, const struct area *area);

/* NULL unless @file is an ELF file. */
const struct image *image_of(struct file *file);

#endif /* XPMU_PAGES_FILES_H */
