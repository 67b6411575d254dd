// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch-armv7/perf/regs.h"
#include "arm-model.h"

#define ALL		((1U << ARM_MODEL_COUNTERS) - 1)
#define IS(register)	(!strcmp(name, register))

struct arm_model arm_model;

void arm_model_power_on(void)
{
	arm_model = (struct arm_model){
		.enabled = true, .started = ALL, .interrupting = ALL, .flags = ALL, .selected = 2,
		.masked = true,
	};
	memset(arm_model.count, 0xa5, sizeof(arm_model.count));
	memset(arm_model.type, 0x5a, sizeof(arm_model.type));
}

static __attribute__((__noreturn__)) void undefined(const char *name)
{
	fprintf(stderr, "# undefined or unpredictable: %s\n", name);
	abort();
}

static uint32_t from_armv7(uint32_t bits)
{
	return (bits << 1 | bits >> 31) & ALL;
}

static unsigned int selected_counter(const char *name, bool cycles_too)
{
	if (arm_model.selected == 31 && cycles_too)
		return 0;
	if (arm_model.selected >= ARM_MODEL_COUNTERS - 1)
		undefined(name);
	return arm_model.selected + 1;
}

/* Three bits: event counter 0, event counter 1, cycles. */
static uint32_t to_arm11(uint32_t counters)
{
	return (counters & 2 ? 1 : 0) | (counters & 4 ? 2 : 0) | (counters & 1 ? 4 : 0);
}

static uint32_t from_arm11(uint32_t bits)
{
	return (bits & 1 ? 2 : 0) | (bits & 2 ? 4 : 0) | (bits & 4 ? 1 : 0);
}

/* The two reset bits read as anything, so here as 1. */
static uint32_t read_arm11_control(void)
{
	return (arm_model.type[1] & 0xff) << 20 | (arm_model.type[2] & 0xff) << 12 |
	       to_arm11(arm_model.flags) << 8 | to_arm11(arm_model.interrupting) << 4 | 6 |
	       arm_model.enabled;
}

static void write_arm11_control(uint32_t value)
{
	uint32_t cleared = arm_model.flags & from_arm11(value >> 8);

	arm_model.enabled = value & 1;
	if (value & 2)
		memset(&arm_model.count[1], 0, 2 * sizeof(*arm_model.count));
	if (value & 4)
		arm_model.count[0] = 0;
	if (cleared)
		arm_model.line_stuck = !arm_model.enabled;
	arm_model.interrupting = from_arm11(value >> 4);
	arm_model.flags &= ~cleared & 7;
	arm_model.type[1] = value >> 20 & 0xff;
	arm_model.type[2] = value >> 12 & 0xff;
}

static void before_access(void)
{
	if (arm_model.between)
		arm_model.between();
}

u32 read_sysreg(const char *name)
{
	before_access();
	if (IS("c9,c12,0"))
		return (ARM_MODEL_COUNTERS - 1) << 11 | arm_model.enabled;
	if (IS("c9,c12,3"))
		return arm_model.flags >> 1 | arm_model.flags << 31;
	if (IS("c9,c13,0") || IS("c15,c12,1"))
		return arm_model.count[0];
	if (IS("c9,c13,2"))
		return arm_model.count[selected_counter(name, false)];
	if (IS("c15,c12,0"))
		return read_arm11_control();
	if (IS("c15,c12,2") || IS("c15,c12,3"))
		return arm_model.count[IS("c15,c12,2") ? 1 : 2];
	undefined(name);
}

void write_sysreg(u32 value, const char *name)
{
	before_access();
	if (IS("c9,c12,0"))
		arm_model.enabled = value & 1;
	else if (IS("c9,c12,1"))
		arm_model.started |= from_armv7(value);
	else if (IS("c9,c12,2"))
		arm_model.started &= ~from_armv7(value);
	else if (IS("c9,c12,3"))
		arm_model.flags &= ~from_armv7(value);
	else if (IS("c9,c12,5"))
		arm_model.selected = value & 31;
	else if (IS("c9,c13,0") || IS("c15,c12,1"))
		arm_model.count[0] = value;
	else if (IS("c9,c13,1"))
		arm_model.type[selected_counter(name, true)] = value;
	else if (IS("c9,c13,2"))
		arm_model.count[selected_counter(name, false)] = value;
	else if (IS("c9,c14,1"))
		arm_model.interrupting |= from_armv7(value);
	else if (IS("c9,c14,2"))
		arm_model.interrupting &= ~from_armv7(value);
	else if (IS("c15,c12,0"))
		write_arm11_control(value);
	else if (IS("c15,c12,2") || IS("c15,c12,3"))
		arm_model.count[IS("c15,c12,2") ? 1 : 2] = value;
	else
		undefined(name);
}

void isb(void)
{
}

void lockdep_assert_irqs_disabled(void)
{
	arm_model.complaints += !arm_model.masked;
}
