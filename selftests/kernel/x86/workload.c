// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_course in debugfs: write a number to run that many laps of the course in
 * the kernel; read it for the table of steps.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/irqflags.h>
#include <linux/objtool.h>
#include <linux/sched/signal.h>
#include <asm/ibt.h>

#ifdef CONFIG_X86_64

#include "course.h"

#define LAPS_AT_ONCE	10000UL

DEFINE_COURSE(xpmu_course, 0);
STACK_FRAME_NON_STANDARD(xpmu_course);

static void run_laps(unsigned long laps)
{
	u8 data[COURSE_DATA_BYTES] = {};
	u64 ibt;

	/* An interrupt's first and last instructions would have the course's registers. */
	guard(irqsave)();
	ibt = ibt_save(true);
	xpmu_course(laps, data);
	ibt_restore(ibt);
}

static ssize_t course_write(struct file *file, const char __user *text, size_t size, loff_t *pos)
{
	unsigned long laps;
	int err;

	err = kstrtoul_from_user(text, size, 10, &laps);
	if (err)
		return err;

	for (; laps; laps -= min(laps, LAPS_AT_ONCE)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		run_laps(min(laps, LAPS_AT_ONCE));
		cond_resched();
	}
	return size;
}

static ssize_t course_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	return simple_read_from_buffer(to, size, pos, xpmu_course_steps,
				       (unsigned long)xpmu_course_end -
				       (unsigned long)xpmu_course_steps);
}

static const struct file_operations course_fops = {
	.read = course_read,
	.write = course_write,
};

static int __init course_init(void)
{
	debugfs_create_file("xpmu_course", 0600, NULL, NULL, &course_fops);
	return 0;
}
late_initcall(course_init);

#endif /* CONFIG_X86_64 */
