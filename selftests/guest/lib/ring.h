/* SPDX-License-Identifier: GPL-2.0 */
/* An event's sample buffer. */
#ifndef XPMU_TEST_RING_H
#define XPMU_TEST_RING_H

#include <stdint.h>

#include <linux/perf_event.h>

/* The attribute fields of an event whose samples ring_tally() understands. */
#define SAMPLED		.sample_type = (PERF_SAMPLE_IP | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

#define MAX_CPUS	4

struct tally {
	int samples;
	int in_spin;
	int in_kernel;
	int on_cpu[MAX_CPUS];
	uint64_t period_sum;
	uint64_t last_period;
	int throttles;
	int unthrottles;
	int after_unthrottle;
};

/* Big enough for any test here never to wrap it. */
struct perf_event_mmap_page *ring_map(int fd);

/* Consume the next record, or return NULL. */
const struct perf_event_header *ring_next(struct perf_event_mmap_page *ring);

/* Consume and count all records. A lost one ends the test. */
struct tally ring_tally(struct perf_event_mmap_page *ring);

#endif /* XPMU_TEST_RING_H */
