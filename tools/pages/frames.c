// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sched.h>

#include <linux/kernel-page-flags.h>

#include "frames.h"
#include "maps.h"

/* The bitmap is read and written in words. */
#define BLOCK		64
#define NO_BLOCK	(~0ULL)

static int bitmap = -1, kpageflags = -1;

static struct {
	u64 block;
	u64 bits;
} idle = { NO_BLOCK }, marks;

static struct {
	u64 block;
	u64 of[BLOCK];
} flags = { NO_BLOCK };

/* The frames of the folio that was last asked about, as far as they are known. */
static struct range folio;

bool open_frames(void)
{
	if (bitmap < 0)
		bitmap = open(IDLE_BITMAP, O_RDWR | O_CLOEXEC);
	if (bitmap >= 0 && kpageflags < 0)
		kpageflags = open("/proc/kpageflags", O_RDONLY | O_CLOEXEC);
	return kpageflags >= 0;
}

static bool has_flag(u64 frame, unsigned int flag)
{
	if (flags.block != frame / BLOCK) {
		flags.block = frame / BLOCK;
		memset(flags.of, 0, sizeof(flags.of));
		if (pread64(kpageflags, flags.of, sizeof(flags.of),
			    (off64_t)(flags.block * sizeof(flags.of))) < 0)
			return false;
	}
	return flags.of[frame % BLOCK] & BIT_ULL(flag);
}

bool is_zero_page(u64 frame)
{
	return has_flag(frame, KPF_ZERO_PAGE);
}

bool is_in_large_folio(u64 frame)
{
	return has_flag(frame, KPF_COMPOUND_HEAD) || has_flag(frame, KPF_COMPOUND_TAIL);
}

static u64 head_of(u64 frame)
{
	u64 head = frame;

	while (head && !contains(folio, head) && has_flag(head, KPF_COMPOUND_TAIL))
		head--;
	folio = (struct range){ contains(folio, head) ? folio.start : head, frame + 1 };
	return folio.start;
}

/* Memory may end within a word. Reading it brings the flags up to date, but gives nothing. */
static u64 idle_flags(u64 block)
{
	u64 bits = 0;

	flags.block = NO_BLOCK;
	for (unsigned int i = 0; i < BLOCK; i++)
		bits |= (u64)has_flag(block * BLOCK + i, KPF_IDLE) << i;
	return bits;
}

bool is_idle(u64 frame)
{
	u64 head = head_of(frame);

	if (idle.block != head / BLOCK) {
		idle.block = head / BLOCK;
		if (pread64(bitmap, &idle.bits, sizeof(u64),
			    (off64_t)(idle.block * sizeof(u64))) <= 0)
			idle.bits = idle_flags(idle.block);
	}
	return idle.bits & BIT_ULL(head % BLOCK);
}

static void write_marks(void)
{
	if (marks.bits &&
	    pwrite64(bitmap, &marks.bits, sizeof(u64), (off64_t)(marks.block * sizeof(u64))) < 0 &&
	    errno != ENXIO)
		perror("xpmu: cannot write to " IDLE_BITMAP);
	marks.bits = 0;
}

void mark_idle(u64 frame)
{
	u64 head = head_of(frame);

	if (marks.block != head / BLOCK)
		write_marks();
	marks.block = head / BLOCK;
	marks.bits |= BIT_ULL(head % BLOCK);
}

void sync_frames(void)
{
	write_marks();
	idle.block = NO_BLOCK;
	flags.block = NO_BLOCK;
	folio = (struct range){};
}

/* MADV_COLD drains the batches of the CPU that it runs on. */
void drain_batches(void)
{
	void *page = mmap(NULL, BASE_PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	long nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	cpu_set_t allowed, one;

	if (page == MAP_FAILED)
		return;

	if (!sched_getaffinity(0, sizeof(allowed), &allowed)) {
		for (long cpu = 0; cpu < nr_cpus; cpu++) {
			CPU_ZERO(&one);
			CPU_SET(cpu, &one);
			if (!sched_setaffinity(0, sizeof(one), &one))
				madvise(page, BASE_PAGE, MADV_COLD);
		}
		sched_setaffinity(0, sizeof(allowed), &allowed);
	}
	munmap(page, BASE_PAGE);
}
