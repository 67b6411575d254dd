/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Running out of file descriptors. A file of /proc that fails to open looks like a process that
 * has ended or a right that is lacking, so a few descriptors are always left for such brief uses.
 * Only those that are kept for long can run out, and there the cause is known and can be told.
 */
#ifndef XPMU_PAGES_DESCRIPTORS_H
#define XPMU_PAGES_DESCRIPTORS_H

#include <sys/types.h>

#include "tools/cmd/command.h"

/* Raise our limit as far as we may, and die if that is not enough to watch one process. */
void prepare_descriptors(void);

/* Give a child the limit that we were started with. */
void restore_descriptor_limit(pid_t child);

u64 descriptor_limit(void);

/* The message says that it takes @needed, followed by the words in @what. */
__attribute__((__noreturn__)) void die_of_descriptors(unsigned int needed, const char *what);

bool may_keep_descriptor(int fd);

/* Returns @fd, which may be -1; or closes it and fails with EMFILE, if too few would be left. */
int keep_descriptor(int fd);

static inline bool is_out_of_descriptors(int error)
{
	return error == EMFILE || error == ENFILE;
}

#endif /* XPMU_PAGES_DESCRIPTORS_H */
