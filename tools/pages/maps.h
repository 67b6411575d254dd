/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc says of a process's memory, and of the machine's. */
#ifndef XPMU_PAGES_MAPS_H
#define XPMU_PAGES_MAPS_H

#include <sys/mman.h>
#include <sys/types.h>
#include <unistd.h>

#include "ranges.h"

#define BASE_PAGE	((u64)getpagesize())
#define EVERYWHERE	((struct range){ 0, END_OF_MEMORY })
#define ANONYMOUS	"[anon]"
#define HEAP		"[heap]"
#define STACK		"[stack]"
#define UNKNOWN		"[unknown]"

/* One of the kernel's virtual memory areas. Without a file, @device and @inode are 0. */
struct area {
	struct range range;
	u64 offset;
	u64 device;
	u64 inode;
	u64 page_size;
	int protection;
	bool shared;
	char *name;
};

struct areas {
	struct area *item;
	size_t nr;
};

/* Those that overlap @range, cut down to it. It fails if the thread is gone, or hidden from us. */
bool read_areas(pid_t thread, struct range range, struct areas *areas);
void free_areas(struct areas *areas);

/* Leave only the part that is in @range. */
void cut_area(struct area *area, struct range range);

/* A size from /proc/PID/smaps, in bytes, for the area at @address; or 0. This is slow. */
u64 area_figure(pid_t thread, u64 address, const char *key);

/* The sum of the lines of /proc/vmstat or /proc/meminfo that begin with @prefix. */
u64 machine_figure(const char *path, const char *prefix);

/* Open /proc/@thread/@name. */
int open_proc(pid_t thread, const char *name, int flags);

#endif /* XPMU_PAGES_MAPS_H */
