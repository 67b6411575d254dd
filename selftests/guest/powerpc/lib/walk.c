// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/platform/ppc.h>
#include <sys/syscall.h>

#include "selftests/guest/lib/system.h"
#include "selftests/guest/lib/work.h"
#include "walk.h"

#define BRANCH		0x48000000U
#define RETURN		0x4e800020U
#define TIMINGS		10

unsigned int swtlb_type(void)
{
	return strtoul(file_text("/sys/bus/event_source/devices/swtlb/type"), NULL, 10);
}

static struct course lay_out(unsigned int pages, size_t page_size, int flags)
{
	char *start = mmap(NULL, pages * page_size, PROT_READ | PROT_WRITE | PROT_EXEC,
			   MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
	struct course course = { start, pages, page_size };

	MUST(start != MAP_FAILED);
	for (unsigned int i = 0; i < pages; i++) {
		char *code = start + i * page_size + WALK_OFFSET;

		*(uint32_t *)code = i + 1 < pages ? BRANCH | page_size : RETURN;
		__builtin___clear_cache(code, code + 4);
	}

	/* A page is made executable by a fault, which is no part of a test. */
	walk_running(&course, 1);
	flush_tlb();
	return course;
}

struct course course_of(unsigned int pages)
{
	return lay_out(pages, PAGE, 0);
}

struct course huge_course_of(unsigned int pages)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", pages);
	file_write("/proc/sys/vm/nr_hugepages", text);
	return lay_out(pages, HUGE_PAGE, MAP_HUGETLB);
}

/* For more than one page, Linux flushes the whole address space. */
void flush_tlb(void)
{
	void *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	MUST(pages != MAP_FAILED && !munmap(pages, 2 * PAGE));
}

/* In one piece of assembly, which has no use for the stack. */
#define WALK(route, rounds, access) ({						\
	const struct course *course_ = (route);					\
										\
	asm volatile("1:	mr 9, %[first]\n"					\
		     "	mtctr %[pages]\n"						\
		     "2:" access "\n"							\
		     "	add 9, 9, %[step]\n"						\
		     "	bdnz 2b\n"							\
		     "	addic. %[left], %[left], -1\n"					\
		     "	bne 1b"								\
		     : [left] "+&r" (rounds)						\
		     : [first] "r" (course_->start + WALK_OFFSET),			\
		       [pages] "r" (course_->pages), [step] "r" (course_->page_size)	\
		     : "r0", "r9", "ctr", "cr0", "xer", "memory");			\
})

/* Hidden, or perf may give its name to samples, and not that of the function around it. */
#define LABEL(name)	".globl " #name "; .hidden " #name "; " #name ": "

__attribute__((__noinline__)) void walk_loading(const struct course *course, unsigned int rounds)
{
	WALK(course, rounds, LABEL(walk_load) "lwz 0, 0(9)");
}

/* It spoils the course for walk_running(). */
__attribute__((__noinline__)) void walk_storing(const struct course *course, unsigned int rounds)
{
	WALK(course, rounds, LABEL(walk_store) "stw 9, 0(9)");
}

void walk_running(const struct course *course, unsigned int rounds)
{
	void (*run)(void);

	run = (typeof(run))(course->start + WALK_OFFSET);
	while (rounds--)
		run();
}

__attribute__((__noinline__)) void walk_in_turns(const struct course *course)
{
	char *at = course->start + WALK_OFFSET, *end = at + course->pages * PAGE;

	asm volatile(LABEL(walk_turn_load) "lwz 0, 0(%[at])\n"
		     "	addi 3, %[at], %[page]\n"
		     "	li 0, %[time]\n"
		     "	sc\n"
		     "	addi %[at], %[at], 2 * %[page]\n"
		     "	cmplw %[at], %[end]\n"
		     "	blt walk_turn_load"
		     : [at] "+&b" (at)
		     : [end] "r" (end), [page] "i" (PAGE), [time] "i" (SYS_time)
		     : "r0", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "ctr",
		       "cr0", "xer", "memory");
}

void walk_flushed(const struct course *course, unsigned int rounds)
{
	while (rounds--) {
		flush_tlb();
		walk_loading(course, 1);
	}
}

void walk_counted(int fd, void (*walk)(const struct course *, unsigned int),
		  const struct course *course, unsigned int rounds)
{
	while (rounds--) {
		flush_tlb();
		event_enable(fd);
		walk(course, 1);
		event_disable(fd);
	}
}

int page_at(const struct course *course, uint64_t address)
{
	uint64_t offset = address - (uintptr_t)course->start - WALK_OFFSET;

	if (offset % course->page_size || offset / course->page_size >= course->pages)
		return -1;
	return (int)(offset / course->page_size);
}

int64_t cost_of_a_miss(void (*walk)(const struct course *, unsigned int),
		       const struct course *course)
{
	uint64_t best = UINT64_MAX;

	/* The quickest had no tick in it. */
	for (unsigned int i = 0; i < TIMINGS; i++) {
		uint64_t began, took;

		flush_tlb();
		began = __ppc_get_timebase();
		walk(course, 1);
		took = __ppc_get_timebase() - began;
		best = took < best ? took : best;
	}
	return (int64_t)(best * 100 * 1000 * MILLION / __ppc_get_timebase_freq() / course->pages);
}
