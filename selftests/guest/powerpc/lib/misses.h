/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of TLB misses. */
#ifndef XPMU_TEST_MISSES_H
#define XPMU_TEST_MISSES_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/perf_event.h>

#define MOST_MISSES	10000

struct miss {
	uint64_t ip;
	uint64_t address;
	uint64_t period;
	uint64_t source;
	bool in_kernel;
	/* Without the marks of a context */
	unsigned int depth;
	uint64_t chain[8];
};

/* @lost is what PERF_RECORD_LOST_SAMPLES owns up to. */
struct misses {
	unsigned int nr;
	unsigned int lost;
	unsigned int throttles;
	struct miss miss[MOST_MISSES];
};

struct sampler {
	int fd;
	struct perf_event_mmap_page *ring;
};

/* Open @attr for this task, disabled; with a call chain if its sample_type asks for one. */
struct sampler sampler_open(const struct perf_event_attr *attr);

/* The records since the last call, valid until the next. */
const struct misses *sampler_take(const struct sampler *sampler);

#endif /* XPMU_TEST_MISSES_H */
