// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "misses.h"
#include "selftests/guest/lib/events.h"
#include "selftests/guest/lib/ring.h"
#include "selftests/guest/lib/system.h"

/* The words of a sample that has no call chain */
#define PLAIN_WORDS	4

struct sampler sampler_open(const struct perf_event_attr *attr)
{
	struct perf_event_attr full = *attr;
	int fd;

	full.disabled = 1;
	full.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD |
			    PERF_SAMPLE_DATA_SRC;
	fd = event_open(&full, NO_GROUP);
	MUST(fd >= 0);
	return (struct sampler){ fd, ring_map(fd) };
}

static struct miss parse(const struct perf_event_header *record)
{
	const uint64_t *word = (const uint64_t *)(record + 1);
	size_t last = (record->size - sizeof(*record)) / sizeof(*word) - 1;
	struct miss miss = {
		.ip = word[0], .address = word[1], .period = word[2], .source = word[last],
		.in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
			     PERF_RECORD_MISC_KERNEL,
	};

	for (size_t i = PLAIN_WORDS; i < last && miss.depth < 8; i++)
		if (word[i] && word[i] < (uint64_t)PERF_CONTEXT_MAX)
			miss.chain[miss.depth++] = word[i];
	return miss;
}

const struct misses *sampler_take(const struct sampler *sampler)
{
	const struct perf_event_header *record;
	static struct misses misses;

	memset(&misses, 0, sizeof(misses));
	while ((record = ring_next(sampler->ring))) {
		MUST(record->type != PERF_RECORD_LOST && misses.nr < MOST_MISSES);
		if (record->type == PERF_RECORD_SAMPLE)
			misses.miss[misses.nr++] = parse(record);
		if (record->type == PERF_RECORD_LOST_SAMPLES)
			misses.lost += *(const uint64_t *)(record + 1);
		misses.throttles += record->type == PERF_RECORD_THROTTLE;
	}
	return &misses;
}
