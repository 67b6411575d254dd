/* SPDX-License-Identifier: GPL-2.0 */
/* The flags and idle bits of physical pages. */
#ifndef XPMU_PAGES_FRAMES_H
#define XPMU_PAGES_FRAMES_H

#include "tools/cmd/command.h"

#define IDLE_BITMAP	"/sys/kernel/mm/page_idle/bitmap"

/* It fails with errno set. */
bool open_frames(void);

/* Answers are cached, and marks are held back, until this. */
void sync_frames(void);

bool is_zero_page(u64 frame);

/* The pages of a large folio have one idle bit between them. */
bool is_in_large_folio(u64 frame);
bool is_idle(u64 frame);
void mark_idle(u64 frame);

/* A new page cannot be marked while it waits in some CPU's batch for the LRU list. */
void drain_batches(void);

#endif /* XPMU_PAGES_FRAMES_H */
