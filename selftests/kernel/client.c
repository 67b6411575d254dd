// SPDX-License-Identifier: GPL-2.0
/*
 * An in-kernel user of perf events, like the lockup detector: a pinned cycles
 * event on this CPU, with an overflow callback. Reading xpmu_client in debugfs
 * runs it for a moment, under whichever driver has the PMU.
 */
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/perf_event.h>
#include <linux/seq_file.h>

#define PERIOD		1000000
#define SPIN_MS		50

struct tally {
	unsigned int callbacks;
	unsigned int in_kernel;
};

static void overflowed(struct perf_event *event, struct perf_sample_data *data,
		       struct pt_regs *regs)
{
	struct tally *tally = event->overflow_handler_context;

	tally->callbacks++;
	tally->in_kernel += !user_mode(regs) && data->period == PERIOD;
}

static int client_show(struct seq_file *seq, void *unused)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = PERIOD,
		.pinned = 1,
	};
	u64 count, enabled, running;
	struct perf_event *event;
	struct tally tally = {};

	migrate_disable();
	event = perf_event_create_kernel_counter(&attr, smp_processor_id(), NULL, overflowed,
						 &tally);
	if (!IS_ERR(event))
		mdelay(SPIN_MS);
	migrate_enable();
	if (IS_ERR(event))
		return PTR_ERR(event);

	perf_event_disable(event);
	count = perf_event_read_value(event, &enabled, &running);
	perf_event_release_kernel(event);

	seq_printf(seq, "period=%u count=%llu callbacks=%u in_kernel=%u\n", PERIOD, count,
		   tally.callbacks, tally.in_kernel);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(client);

static int __init client_init(void)
{
	debugfs_create_file("xpmu_client", 0400, NULL, NULL, &client_fops);
	return 0;
}
late_initcall(client_init);
