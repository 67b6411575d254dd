/* SPDX-License-Identifier: GPL-2.0 */
/* perf's ring buffers, one for each CPU, read in the order of time. */
#ifndef XPMU_PAGES_RING_H
#define XPMU_PAGES_RING_H

#include "ranges.h"

/* Every event has these fields, so that the records can be told apart and sorted. */
#define RING_FIELDS	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |	\
			 PERF_SAMPLE_TIME)

struct sample_head {
	struct perf_event_header header;
	u64 id;
	u64 ip;
	u32 pid;
	u32 tid;
	u64 time;
};

struct ring {
	int fd;
	int cpu;
	struct perf_event_mmap_page *control;
	size_t size;
};

/* @record is a copy. */
struct queued {
	u64 time;
	u64 serial;
	struct perf_event_header *record;
};

/* A record waits in @queue until no earlier one can still arrive from another CPU. */
struct rings {
	struct ring *item;
	size_t nr;
	struct {
		struct queued *item;
		size_t nr;
	} queue;
	u64 serial;
	u64 latest;
};

/* Give each of the events in .item a buffer, as large as we are allowed. It sets errno. */
bool map_rings(struct rings *rings);
void unmap_rings(struct rings *rings);

/* With @all, the caller knows that there is nothing earlier to come. */
void read_rings(struct rings *rings, bool all,
		void (*take)(void *context, const struct perf_event_header *record), void *context);

#endif /* XPMU_PAGES_RING_H */
