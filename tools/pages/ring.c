// SPDX-License-Identifier: GPL-2.0
#include "maps.h"
#include "ring.h"

#define LARGEST_RING	(32U << 20)
#define SMALL_RING	(256U << 10)
#define SHARE_OF_MEMORY	32
#define MOST_IN_ALL	(128U << 20)

/* What RING_FIELDS put at the end of a record that is no sample. */
struct record_tail {
	u64 time;
	u64 id;
};

void unmap_rings(struct rings *rings)
{
	for_each(ring, rings) {
		if (ring->control)
			munmap(ring->control, BASE_PAGE + ring->size);
		ring->control = NULL;
	}
}

static bool map_with_size(struct rings *rings, size_t size)
{
	for_each(ring, rings) {
		void *memory = mmap(NULL, BASE_PAGE + size, PROT_READ | PROT_WRITE, MAP_SHARED,
				    ring->fd, 0);

		if (memory == MAP_FAILED) {
			unmap_rings(rings);
			return false;
		}
		ring->control = memory;
		ring->size = size;
	}
	return true;
}

bool map_rings(struct rings *rings)
{
	u64 free_kib = machine_figure("/proc/meminfo", "MemAvailable:");
	u64 most = lesser(MOST_IN_ALL, free_kib * 1024 / SHARE_OF_MEMORY);

	for (size_t size = LARGEST_RING; size >= BASE_PAGE; size /= 2)
		if (((u64)size * rings->nr <= most || size <= SMALL_RING) &&
		    map_with_size(rings, size))
			return true;
	return false;
}

static void copy_out(const struct ring *ring, size_t position, void *to, size_t size)
{
	const char *data = (const char *)ring->control + BASE_PAGE;
	size_t at = position % ring->size, first = lesser(size, ring->size - at);

	memcpy(to, data + at, first);
	memcpy((char *)to + first, data, size - first);
}

static u64 time_of(const struct perf_event_header *record)
{
	if (record->type == PERF_RECORD_SAMPLE)
		return ((const struct sample_head *)record)->time;
	return ((const struct record_tail *)((const char *)record + record->size))[-1].time;
}

/* The kernel keeps the positions in a long, so it does not matter if a read of 64 bits is torn. */
static void empty_ring(struct rings *rings, const struct ring *ring)
{
	size_t tail = ring->control->data_tail, head;

	/* An atomic load of 64 bits would need libatomic on 32-bit PowerPC. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	head = ring->control->data_head;
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	while (tail != head) {
		struct perf_event_header header, *record;

		copy_out(ring, tail, &header, sizeof(header));
		record = allocated(malloc(header.size));
		copy_out(ring, tail, record, header.size);
		tail += header.size;

		*APPEND(&rings->queue) = (struct queued){ time_of(record), rings->serial++,
							  record };
		rings->latest = greater(rings->latest, time_of(record));
	}
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	ring->control->data_tail = tail;
}

static int by_time(const void *one, const void *other)
{
	const struct queued *a = one, *b = other;

	return order(a->time, b->time) ?: order(a->serial, b->serial);
}

/* Whatever is older than the newest record of the last round has arrived by this one. */
void read_rings(struct rings *rings, bool all,
		void (*take)(void *context, const struct perf_event_header *record), void *context)
{
	u64 safe = rings->latest;
	size_t kept = 0;

	for_each(ring, rings)
		empty_ring(rings, ring);
	if (rings->nr > 1)
		SORT(&rings->queue, by_time);

	for_each(queued, &rings->queue) {
		if (all || rings->nr == 1 || queued->time <= safe) {
			take(context, queued->record);
			free(queued->record);
		} else {
			rings->queue.item[kept++] = *queued;
		}
	}
	rings->queue.nr = kept;
}
