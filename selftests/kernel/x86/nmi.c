// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu_nmi in debugfs: write to it to send this CPU an NMI that is no PMU's;
 * read it for how many NMIs this CPU has had, and how many no handler claimed.
 *
 * xpmu_ipi_race: write N to it to have N such NMIs land between the two writes that send
 * an IPI; read it for how many of those IPIs would have gone to another destination.
 *
 * xpmu_smi: write N to it to send this CPU into the firmware's SMI handler N times.
 */
#include <linux/cleanup.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/hash.h>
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

static u64 stolen_ipis;

static int ipi_race_set(void *unused, u64 rounds)
{
	const u32 destination = SET_XAPIC_DEST_FIELD(0xa5);

	stolen_ipis = 0;
	while (rounds--) {
		guard(irqsave)();
		this_cpu_write(sent, true);
		apic_write(APIC_ICR2, destination);
		apic_write(APIC_ICR, APIC_DEST_SELF | APIC_DM_NMI);
		/* So that the rounds do not keep step with a sampling period. */
		ndelay(100 + hash_32(rounds, 8));
		stolen_ipis += apic_read(APIC_ICR2) != destination;
		this_cpu_write(sent, false);
	}
	return 0;
}

static int ipi_race_get(void *unused, u64 *value)
{
	*value = stolen_ipis;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(ipi_race_fops, ipi_race_get, ipi_race_set, "%llu\n");

static int smi_set(void *unused, u64 times)
{
	while (times--) {
		guard(irqsave)();
		apic_write(APIC_ICR, APIC_DEST_SELF | APIC_DM_SMI);
		ndelay(100);
	}
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(smi_fops, NULL, smi_set, "%llu\n");

static int __init nmi_init(void)
{
	debugfs_create_file("xpmu_nmi", 0600, NULL, NULL, &nmi_fops);
	debugfs_create_file_unsafe("xpmu_ipi_race", 0600, NULL, NULL, &ipi_race_fops);
	debugfs_create_file_unsafe("xpmu_smi", 0200, NULL, NULL, &smi_fops);
	return register_nmi_handler(NMI_UNKNOWN, count_unclaimed, 0, "xpmu_nmi");
}
late_initcall(nmi_init);
