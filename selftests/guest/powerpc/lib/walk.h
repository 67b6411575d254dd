/* SPDX-License-Identifier: GPL-2.0 */
/* Workloads with a known number of TLB misses, and the events that count them. */
#ifndef XPMU_TEST_WALK_H
#define XPMU_TEST_WALK_H

#include <stdbool.h>
#include <stddef.h>

#include "selftests/guest/lib/events.h"

#define PAGE		4096U
#define HUGE_PAGE	(4U << 20)
/* Where in each page a walk loads, stores or runs */
#define WALK_OFFSET	0x248U

/* An e500mc's TLB has 512 entries. Some of them outlast even a walk of this many pages. */
#define MANY_PAGES	4096LL
/* It has room for this many, and for the rest of a test. */
#define FEW_PAGES	128U

#define MISS_CONFIG(tlb) (PERF_COUNT_HW_CACHE_##tlb | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)
#define DTLB(...)	ATTR(.type = PERF_TYPE_HW_CACHE, .config = MISS_CONFIG(DTLB), __VA_ARGS__)
#define ITLB(...)	ATTR(.type = PERF_TYPE_HW_CACHE, .config = MISS_CONFIG(ITLB), __VA_ARGS__)
#define SWTLB(code, ...) ATTR(.type = swtlb_type(), .config = (code), __VA_ARGS__)
#define FLUSH		2

/* Within 0.5% */
#define EXPECT_MISSES(count, expected) do {				\
	uint64_t misses_ = (expected);					\
									\
	EXPECT_NEAR(count, misses_, misses_ / 200);			\
} while (0)

/* Resident pages, each of which holds code that goes on to the next. */
struct course {
	char *start;
	unsigned int pages;
	size_t page_size;
};

unsigned int swtlb_type(void);

struct course course_of(unsigned int pages);
struct course huge_course_of(unsigned int pages);

/* Empty the TLB of this process's pages, with no help from xpmu. */
void flush_tlb(void);

/* These touch each page once a round, and no other data. */
void walk_loading(const struct course *course, unsigned int rounds);
void walk_storing(const struct course *course, unsigned int rounds);
void walk_running(const struct course *course, unsigned int rounds);
/* One round, in which the kernel stores to each odd page and this process loads from the rest. */
void walk_in_turns(const struct course *course);

/* Rounds of walk_loading(), each after a flush. */
void walk_flushed(const struct course *course, unsigned int rounds);

/* Rounds of @walk, each after a flush, with @fd enabled for the walk alone. */
void walk_counted(int fd, void (*walk)(const struct course *, unsigned int),
		  const struct course *course, unsigned int rounds);

/* A step of @walk, in hundredths of an instruction, for the guest's clock counts those. */
int64_t cost_of_a_miss(void (*walk)(const struct course *, unsigned int),
		       const struct course *course);

/* The instructions that miss */
extern const char walk_load[], walk_store[], walk_turn_load[];

/* The number of the page whose WALK_OFFSET is at @address, or -1. */
int page_at(const struct course *course, uint64_t address);

#endif /* XPMU_TEST_WALK_H */
