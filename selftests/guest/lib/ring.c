// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>
#include <unistd.h>

#include "ring.h"
#include "system.h"
#include "work.h"

#define RING_BYTES	(2L << 20)

struct sample {
	struct perf_event_header header;
	uint64_t ip;
	uint32_t cpu, reserved;
	uint64_t period;
};

struct perf_event_mmap_page *ring_map(int fd)
{
	void *ring = mmap(NULL, RING_BYTES + sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE,
			  MAP_SHARED, fd, 0);

	MUST(ring != MAP_FAILED);
	return ring;
}

const struct perf_event_header *ring_next(struct perf_event_mmap_page *ring)
{
	uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	const struct perf_event_header *record;

	MUST(head <= ring->data_size);
	if (ring->data_tail == head)
		return NULL;

	record = (const void *)((const char *)ring + ring->data_offset + ring->data_tail);
	ring->data_tail += record->size;
	return record;
}

static void count_sample(struct tally *tally, const struct sample *sample)
{
	unsigned int mode = sample->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;

	tally->samples++;
	tally->in_spin += mode == PERF_RECORD_MISC_USER && is_in_spin(sample->ip);
	tally->in_kernel += mode == PERF_RECORD_MISC_KERNEL;
	if (sample->cpu < MAX_CPUS)
		tally->on_cpu[sample->cpu]++;
	tally->period_sum += sample->period;
	tally->last_period = sample->period;
	tally->after_unthrottle += tally->unthrottles > 0;
}

struct tally ring_tally(struct perf_event_mmap_page *ring)
{
	const struct perf_event_header *record;
	struct tally tally = {};

	while ((record = ring_next(ring))) {
		MUST(record->type != PERF_RECORD_LOST);
		tally.throttles += record->type == PERF_RECORD_THROTTLE;
		tally.unthrottles += record->type == PERF_RECORD_UNTHROTTLE;
		if (record->type == PERF_RECORD_SAMPLE)
			count_sample(&tally, (const struct sample *)record);
	}
	return tally;
}
