/* SPDX-License-Identifier: GPL-2.0 */
/* Two tiny BPF programs, each with a map of one value for its result. */
#ifndef XPMU_TEST_X86_BPF_H
#define XPMU_TEST_X86_BPF_H

#include <stdint.h>

#include <linux/perf_event.h>

#define SNAPSHOT_ENTRIES	32

struct program {
	int fd, map;
};

struct snapshot {
	/* What bpf_get_branch_snapshot() has returned: a number of bytes, or a negative errno */
	int64_t result;
	struct perf_branch_entry entry[SNAPSHOT_ENTRIES];
};

/* For PERF_EVENT_IOC_SET_BPF: it counts the overflows that it sees, and lets their samples pass. */
struct program overflow_counter_load(void);
uint64_t overflow_counter_read(const struct program *program);

/* It takes a snapshot, with room for @entries, whenever getppid() is called. */
struct program snapshot_load(int entries);
struct snapshot snapshot_take(const struct program *program);

#endif /* XPMU_TEST_X86_BPF_H */
