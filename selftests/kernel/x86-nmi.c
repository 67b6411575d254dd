// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_nmi in debugfs: write to it to send this CPU an NMI that is no PMU's;
 * read it for how many NMIs this CPU has had, and how many no handler claimed.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/seq_file.h>
#include <asm/apic.h>
#include <asm/nmi.h>

static DEFINE_PER_CPU(unsigned int, unclaimed);
static DEFINE_PER_CPU(bool, sent);

static int count_unclaimed(unsigned int type, struct pt_regs *regs)
{
	this_cpu_inc(unclaimed);
	/* The kernel should still complain of any other. */
	return this_cpu_read(sent) ? NMI_HANDLED : NMI_DONE;
}

static ssize_t nmi_write(struct file *file, const char __user *text, size_t size, loff_t *pos)
{
	guard(preempt)();
	this_cpu_write(sent, true);
	__apic_send_IPI(smp_processor_id(), NMI_VECTOR);
	udelay(5);
	this_cpu_write(sent, false);
	return size;
}

static int nmi_show(struct seq_file *seq, void *unused)
{
	guard(preempt)();
	seq_printf(seq, "%u %u\n", this_cpu_read(irq_stat.__nmi_count), this_cpu_read(unclaimed));
	return 0;
}
DEFINE_SHOW_STORE_ATTRIBUTE(nmi);

static int __init nmi_init(void)
{
	debugfs_create_file("xpmu_nmi", 0600, NULL, NULL, &nmi_fops);
	return register_nmi_handler(NMI_UNKNOWN, count_unclaimed, 0, "xpmu_nmi");
}
late_initcall(nmi_init);
