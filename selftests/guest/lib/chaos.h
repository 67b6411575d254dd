/* SPDX-License-Identifier: GPL-2.0 */
/* A process that does random things to perf events, the same for the same seed. */
#ifndef XPMU_TEST_CHAOS_H
#define XPMU_TEST_CHAOS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A child that is to exec() runs this program again, with this argument. */
#define CHAOS_EXEC	"--just-exit"

/**
 * struct chaos - one such process
 * @seed: of its choices
 * @operations: how many it makes
 * @victim: another process, which it monitors and migrates too
 * @cpus: how many the machine has
 * @hotplugs: whether it takes them offline, all but the first
 * @opened: result: events that it got
 * @refused: and those that it did not
 * @counted: readings that had moved on
 * @samples: buffers that had a record
 * @forks: children
 * @unplugged: times that a CPU went offline
 */
struct chaos {
	uint64_t seed;
	unsigned long operations;
	pid_t victim;
	int cpus;
	bool hotplugs;
	unsigned long opened, refused, counted, samples, forks, unplugged;
};

/* It pins nothing to a CPU, so a task's pinned event must always run. It exits on a fault. */
void chaos_run(struct chaos *chaos);

#endif /* XPMU_TEST_CHAOS_H */
