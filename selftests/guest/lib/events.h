/* SPDX-License-Identifier: GPL-2.0 */
/* Opening, switching and reading perf events. */
#ifndef XPMU_TEST_EVENTS_H
#define XPMU_TEST_EVENTS_H

#include <stdint.h>
#include <sys/types.h>

#include <linux/perf_event.h>

#define MAX_GROUP	33
#define NO_GROUP	(-1)

/* An attribute from designated initialisers. */
#define ATTR(...)	(&(struct perf_event_attr){ .size = sizeof(struct perf_event_attr), \
						    __VA_ARGS__ })
#define GENERIC(id, ...) ATTR(.type = PERF_TYPE_HARDWARE, .config = (id), __VA_ARGS__)
#define CYCLES(...)	GENERIC(PERF_COUNT_HW_CPU_CYCLES, __VA_ARGS__)
#define INSTRUCTIONS(...) GENERIC(PERF_COUNT_HW_INSTRUCTIONS, __VA_ARGS__)
#define RAW(code, ...)	ATTR(.type = PERF_TYPE_RAW, .config = (code), __VA_ARGS__)

/* On 32-bit PowerPC, xpmu has no other kind of event. */
#if defined(__powerpc__) && !defined(__LP64__)
#define ONLY_TLB_MISSES
#endif
#define DATA_MISSES(...) ATTR(.type = PERF_TYPE_HW_CACHE, .config = PERF_COUNT_HW_CACHE_DTLB | \
			      PERF_COUNT_HW_CACHE_RESULT_MISS << 16, __VA_ARGS__)

#define USER		.exclude_kernel = 1, .exclude_hv = 1
#define KERNEL		.exclude_user = 1, .exclude_hv = 1
#define OFF		.disabled = 1

/* QEMU ignores POWER's filters, and xpmu would withhold the samples that fall in a tick. */
#ifdef __powerpc__
#define WHERE_COUNTED	.exclude_hv = 1
#else
#define WHERE_COUNTED	USER
#endif

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

/*
 * These return a descriptor or a negative errno. Unless the attribute has a
 * read_format, the event is one for event_read().
 */
int event_open_at(const struct perf_event_attr *attr, pid_t pid, int cpu, int group);
int event_open(const struct perf_event_attr *attr, int group);
int event_open_cpu(const struct perf_event_attr *attr, int cpu);
int event_open_cgroup(const struct perf_event_attr *attr, int folder, int cpu, int group);

/* These end the test if the system call fails. */
void event_enable(int fd);
void event_disable(int fd);
struct reading event_read(int fd);
uint64_t event_count(int fd);

/* Whether it has counted something, and was on a counter whenever it was enabled. */
int event_ran_throughout(int fd);

/* Add @attr to a group until it is refused; returns how many went into @fds. */
int event_fill_group(const struct perf_event_attr *attr, int leader, int *fds);

/* How many instructions events can count at once, under any driver. */
int general_counters(void);

#endif /* XPMU_TEST_EVENTS_H */
