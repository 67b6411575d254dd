// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "../lib/puzzle.h"
#include "core/perf/counter.h"
#include "machine.h"

#define ALL_COUNTERS	((BIT(MACHINE_COUNTERS) - 1) << machine.is.first_counter)

struct counter {
	u64 kind;
	bool is_wide;
	u64 value;
	bool on;
	bool flagged;
	bool armed_too_close;
};

static struct machine {
	struct hardware is;
	u64 seed;
	u64 range;
	struct counter counter[XPMU_MAX_COUNTERS];
	bool paused;
	bool raised;
	/* Events of all kinds, since the interrupt was raised and since the timer fired */
	u64 lateness;
	u64 unpolled;
	bool in_interrupt;
	void (*meanwhile)(void);
} machine;

static struct xpmu_cpu cpu;
struct xpmu machine_xpmu;
struct pt_regs machine_regs;
bool machine_in_nmi;
unsigned long machine_reentries;

void machine_fail(const char *file, int line, const char *what)
{
	fprintf(stderr, "# %s:%d: with seed %llu, not true: %s\n", file, line, machine.seed, what);
	abort();
}

#define for_each_counter() \
	for (unsigned int i = machine.is.first_counter, end = i + MACHINE_COUNTERS; i < end; i++)

static u64 mask_of(const struct counter *counter)
{
	return counter->is_wide ? ~0ULL : machine.range - 1;
}

/* This saturates, for a wide counter that is at 0. */
static u64 until_overflow(const struct counter *counter)
{
	u64 point = counter->is_wide ? 0 : 1ULL << machine.is.overflow_bit;

	return ((point - counter->value - 1) & mask_of(counter)) + 1 ?: ~0ULL;
}

u64 machine_burst(void)
{
	return machine.range / 16;
}

void machine_count(u64 kind, u64 amount)
{
	machine.lateness = machine.raised ? machine.lateness + amount : amount;
	machine.unpolled += amount;

	for_each_counter() {
		struct counter *at = &machine.counter[i];

		if (machine.paused || !at->on || at->kind != kind)
			continue;

		if (amount >= until_overflow(at) && !at->armed_too_close &&
		    !(machine.is.loses && random_below(2))) {
			HOLDS(!machine.is.unwired);
			at->flagged = true;
			machine.raised = true;
		}
		at->value = (at->value + amount) & mask_of(at);
	}
}

static void interrupt(void)
{
	machine.raised = false;
	machine.paused |= machine.is.freezes;
	machine.meanwhile = NULL;

	machine.in_interrupt = true;
	machine_in_nmi = machine.is.nmi;
	xpmu_overflow(&machine_xpmu, &machine_regs);
	machine_in_nmi = false;
	machine.in_interrupt = false;
}

void machine_step(void)
{
	if (machine.in_interrupt)
		return;

	if (machine.meanwhile && !random_below(8))
		machine.meanwhile();
	if (machine.raised && machine.is.nmi && !random_below(16)) {
		machine_reentries++;
		interrupt();
	}
	if (machine.is.nmi && !random_below(256)) {
		machine.in_interrupt = true;
		machine_in_nmi = true;
		machine_foreign_nmi();
		machine_in_nmi = false;
		machine.in_interrupt = false;
	}
}

/* The compiler puts a call to this into each basic block of the core's. */
void __sanitizer_cov_trace_pc(void)
{
	machine_step();
}

void machine_meanwhile(void (*work)(void))
{
	machine.meanwhile = work;
}

void machine_take_interrupts(bool all)
{
	/* No work is left over from a pause. */
	HOLDS(!cpu.resume_needed);

	if (all || machine.unpolled >= machine.range / 8) {
		machine.unpolled = 0;
		if (cpu.poll.armed)
			cpu.poll.armed = cpu.poll.function(&cpu.poll) == HRTIMER_RESTART;
	}

	/* One that keeps coming back would hang a real machine. */
	for (int taken = 0; machine.raised && (all || machine.lateness >= machine.range / 4);) {
		HOLDS(++taken < 4);
		interrupt();
	}
}

u64 machine_counter(unsigned int counter)
{
	return machine.counter[counter].value;
}

static void scramble(unsigned long counters, bool may_run)
{
	while (counters)
		machine.counter[xpmu_pop_bit(&counters)] = (struct counter){
			.kind = random_below(4),
			.value = (u64)random_below(UINT_MAX) * 65537 & (machine.range - 1),
			.on = may_run && random_below(2),
		};
}

void machine_lose_power(void)
{
	scramble(ALL_COUNTERS, true);
}

void machine_meddle(void)
{
	scramble(ALL_COUNTERS & ~cpu.sched.running, !machine.is.unwired);
}

void machine_zero(unsigned int counter)
{
	machine.counter[counter].value = 0;
}

static void reset(const struct xpmu_caps *caps)
{
	machine.paused = true;
	scramble(ALL_COUNTERS, false);
}

static void pause(void)
{
	machine.paused = true;
	machine_step();
}

static void resume(void)
{
	machine_step();
	if (!cpu.sched.running)
		return;

	machine.paused = false;
	for_each_counter()
		machine.raised |= machine.counter[i].on && machine.counter[i].flagged;
}

static void rest(void)
{
	HOLDS(machine.paused);
	scramble(ALL_COUNTERS, false);
}

static void program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		    unsigned long toggled)
{
	HOLDS(machine.paused && (config | value | toggled));

	for_each_counter() {
		struct counter *counter = &machine.counter[i];

		if (config & BIT(i)) {
			counter->kind = sched->config[i] & ~(MACHINE_WIDE | MACHINE_PAIR);
			counter->is_wide = sched->config[i] & MACHINE_WIDE;
			counter->value &= mask_of(counter);
		}
		if (sched->running & BIT(i) && sched->config[i] & MACHINE_PAIR)
			HOLDS(BIT(i) << 1 & ALL_COUNTERS & ~sched->running);
		if (toggled & BIT(i))
			counter->on = sched->running & BIT(i);
		if (machine.is.rests && !counter->on)
			counter->value = random_below(UINT_MAX) & (machine.range - 1);
		if (value & BIT(i)) {
			counter->value = sched->value[i] & mask_of(counter);
			counter->armed_too_close = until_overflow(counter) < machine.is.min_period;
		}
		machine_step();
	}
}

static u64 read(unsigned int counter)
{
	u64 value;

	machine_step();
	value = machine.counter[counter].value;
	machine_step();
	return value;
}

static unsigned long ack(void)
{
	unsigned long flags = 0;

	HOLDS(machine.paused);
	for_each_counter() {
		flags |= (unsigned long)machine.counter[i].flagged << i;
		machine.counter[i].flagged = false;
	}
	return flags;
}

static bool overflowed(unsigned int counter)
{
	machine_step();
	return machine.counter[counter].flagged;
}

void machine_boot(const struct hardware *hardware, u64 seed,
		  enum xpmu_sample (*filter)(struct perf_event *event,
					     struct perf_sample_data *data,
					    struct pt_regs **regs))
{
	static struct xpmu_family family;
	static struct xpmu_table table;
	static struct xpmu_ops ops;

	random_seed(seed);
	machine = (struct machine){ *hardware, seed, .range = 1ULL << hardware->width };
	family = (struct xpmu_family){
		.width = hardware->width, .overflow_bit = hardware->overflow_bit,
	};
	table = (struct xpmu_table){
		.family = &family, .counters = ALL_COUNTERS,
		.min_period = hardware->min_period, .loses_overflows = hardware->loses,
	};
	ops = (struct xpmu_ops){
		reset, pause, resume, hardware->rests ? rest : NULL, program, read, ack,
		.sample = filter, .lacks_flags = hardware->flagless,
		/* Otherwise a counter that is zeroed is seen to go backwards. */
		.overflowed = hardware->overflow_bit == hardware->width ? overflowed : NULL,
	};

	machine_xpmu = (struct xpmu){ .ops = &ops, .cpu = &cpu };
	xpmu_caps_init(&machine_xpmu.caps, &table);
	xpmu_sched_setup(&machine_xpmu.pmu);
	xpmu_power_setup(&machine_xpmu);

	cpu = (struct xpmu_cpu){ .ops = &ops, .caps = &machine_xpmu.caps };
	xpmu_schedule_init(&cpu.sched, cpu.caps);
	xpmu_poll_init(&cpu, xpmu_poll);
	if (hardware->unwired)
		xpmu_poll_always(&cpu);
	reset(cpu.caps);
}
