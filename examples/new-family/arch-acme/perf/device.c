// SPDX-License-Identifier: GPL-2.0
/* Stands in for the silicon, so that the example runs anywhere. A real port has no such file. */
#include <linux/hrtimer.h>
#include <linux/moduleparam.h>
#include <linux/percpu.h>

#include "device.h"
#include "arch-acme/family.h"

#define REVISION	0xac3e0102
#define RANGE		BIT_ULL(32)
#define SLOW_SHIFT	4

struct acme_device {
	u32 reg[ACME_NR_REGISTERS];
	u64 updated;
	struct hrtimer interrupt;
	void (*handler)(void);
};

/* Only on request, for it would take the generic events from the machine's own PMU. */
static bool fitted;
module_param_named(acme, fitted, bool, 0444);

static DEFINE_PER_CPU(struct acme_device, devices) = { .reg[ACME_ID] = REVISION };

/* A counter ticks every 2^result nanoseconds; never, if that is negative. */
static int pace(const struct acme_device *device, unsigned int i)
{
	u32 event = device->reg[ACME_SELECT0 + i];

	if (!device->reg[ACME_RUN] || !(device->reg[ACME_ENABLE] & BIT(i)))
		return -1;
	return event == ACME_TICKS ? 0 : event == ACME_SLOW_TICKS ? SLOW_SHIFT : -1;
}

static struct acme_device *catch_up(void)
{
	struct acme_device *device = this_cpu_ptr(&devices);
	u64 now = ktime_get_mono_fast_ns();

	for (unsigned int i = 0; i < ACME_NR_COUNTERS; i++) {
		int shift = pace(device, i);
		u64 count = device->reg[ACME_COUNT0 + i];

		if (shift >= 0)
			count += (now >> shift) - (device->updated >> shift);
		if (count >= RANGE)
			device->reg[ACME_OVERFLOW] |= BIT(i);
		device->reg[ACME_COUNT0 + i] = count;
	}
	device->updated = now;
	return device;
}

static void schedule_interrupt(struct acme_device *device)
{
	u64 wait = U64_MAX;

	for (unsigned int i = 0; i < ACME_NR_COUNTERS; i++) {
		int shift = pace(device, i);

		if (shift >= 0 && device->reg[ACME_OVERFLOW])
			wait = 0;
		else if (shift >= 0)
			wait = min(wait, (RANGE - device->reg[ACME_COUNT0 + i]) << shift);
	}
	if (device->handler && wait != U64_MAX)
		hrtimer_start(&device->interrupt, wait, HRTIMER_MODE_REL_PINNED_HARD);
}

static enum hrtimer_restart interrupt(struct hrtimer *timer)
{
	struct acme_device *device = catch_up();

	if (device->reg[ACME_OVERFLOW])
		device->handler();
	return HRTIMER_NORESTART;
}

u32 acme_read(unsigned int reg)
{
	return fitted ? catch_up()->reg[reg] : 0;
}

void acme_write(unsigned int reg, u32 value)
{
	struct acme_device *device = catch_up();

	device->reg[reg] = reg == ACME_OVERFLOW ? device->reg[reg] & ~value : value;
	schedule_interrupt(device);
}

void acme_connect(void (*handler)(void))
{
	struct acme_device *device = this_cpu_ptr(&devices);

	if (device->handler)
		hrtimer_cancel(&device->interrupt);
	hrtimer_init(&device->interrupt, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	device->interrupt.function = interrupt;
	device->handler = handler;
}
