// SPDX-License-Identifier: GPL-2.0
/* TLB misses that user space cannot stage, in debugfs under xpmu_swtlb/. */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/perf_event.h>
#include <linux/seq_file.h>
#include <linux/vmalloc.h>

#include <mm/mmu_decl.h>

#include "misses.h"

static char *pages;

/* By itself, so that one instruction takes all the misses. KASAN's check would miss too. */
static noinline __no_sanitize_address void load(const char *address)
{
	READ_ONCE(*address);
}

static void load_from_pages(unsigned int first, unsigned int count)
{
	for (unsigned int i = first; i < first + count; i++)
		load(pages + i * PAGE_SIZE + KERNEL_WALK_OFFSET);
}

/* Walk the pages with interrupts off, so many at a time, or with them on for 0. */
static int walk(void *unused, u64 value)
{
	unsigned int burst = value;

	if (value > KERNEL_WALK_PAGES || (burst && KERNEL_WALK_PAGES % burst))
		return -EINVAL;

	guard(preempt)();
	_tlbil_all();
	if (!burst)
		load_from_pages(0, KERNEL_WALK_PAGES);

	for (unsigned int i = 0; burst && i < KERNEL_WALK_PAGES; i += burst) {
		scoped_guard(irq)
			load_from_pages(i, burst);
		udelay(1);
	}
	return 0;
}

static int where(void *unused, u64 *address)
{
	*address = (unsigned long)pages;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(walk_fops, where, walk, "%llu\n");

/* What a TLB of 32 entries may suffer from any sample */
static void evict(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	unsigned int *samples = event->overflow_handler_context;

	++*samples;
	_tlbil_all();
}

/* Walk the pages at period 1, losing the whole TLB at each sample. */
static int evicting_show(struct seq_file *seq, void *unused)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HW_CACHE,
		.config = PERF_COUNT_HW_CACHE_DTLB | PERF_COUNT_HW_CACHE_RESULT_MISS << 16,
		.sample_period = 1,
	};
	unsigned int samples = 0;
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, -1, current, evict, &samples);
	if (IS_ERR(event))
		return PTR_ERR(event);

	walk(NULL, 0);
	perf_event_release_kernel(event);
	seq_printf(seq, "%u\n", samples);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(evicting);

static int __init misses_init(void)
{
	struct dentry *folder = debugfs_create_dir("xpmu_swtlb", NULL);

	pages = vzalloc(KERNEL_WALK_PAGES * PAGE_SIZE);
	if (!pages)
		return -ENOMEM;

	debugfs_create_file_unsafe("walk", 0600, folder, NULL, &walk_fops);
	debugfs_create_file("evicting", 0400, folder, NULL, &evicting_fops);
	return 0;
}
late_initcall(misses_init);
