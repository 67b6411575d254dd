// SPDX-License-Identifier: GPL-2.0
/*
 * There are no overflow flags: a counter has overflowed while its top bit is set. The interrupt is
 * a level, which is up for as long as such a counter and PMGC0 both enable it. So a pause withdraws
 * the interrupt, and the resume raises it again. Any task can read the counters, so one that stops
 * is cleared.
 *
 * PMGC0[FCECE] stays clear. It would freeze all counters from an overflow until the interrupt is
 * taken, and every total would then lack what happens while interrupts are off.
 */
#include "arch-ppc/fsl/model/fsl.h"
#include "counters.h"
#include "regs.h"

#define OVERFLOWED	BIT(31)
#define TEST_PATTERN	0x2a5a5a5a

/**
 * struct fsl_cpu - what the backend knows of one CPU's registers
 * @counters: those that it has
 * @running: those that count when it is not paused; none while it rests
 * @serving: the interrupt handler is running
 */
struct fsl_cpu {
	unsigned long counters;
	unsigned long running;
	bool serving;
};

#ifdef __KERNEL__
static DEFINE_PER_CPU(struct fsl_cpu, fsl_cpu);
#define this_fsl_cpu()	this_cpu_ptr(&fsl_cpu)
#else
static struct fsl_cpu fsl_cpu;
#define this_fsl_cpu()	(&fsl_cpu)
#endif

u64 fsl_read(unsigned int counter)
{
	switch (counter) {
	case 0:
		return fsl_mfpmr(FSL_PMC0);
	case 1:
		return fsl_mfpmr(FSL_PMC0 + 1);
	case 2:
		return fsl_mfpmr(FSL_PMC0 + 2);
	case 3:
		return fsl_mfpmr(FSL_PMC0 + 3);
	case 4:
		return fsl_mfpmr(FSL_PMC0 + 4);
	default:
		return fsl_mfpmr(FSL_PMC0 + 5);
	}
}

/* Write @counter's register of the kind that @first is for counter 0. */
static __always_inline void write_register(unsigned int first, unsigned int counter, u32 value)
{
	switch (counter) {
	case 0:
		fsl_mtpmr(first, value);
		break;
	case 1:
		fsl_mtpmr(first + 1, value);
		break;
	case 2:
		fsl_mtpmr(first + 2, value);
		break;
	case 3:
		fsl_mtpmr(first + 3, value);
		break;
	case 4:
		fsl_mtpmr(first + 4, value);
		break;
	default:
		fsl_mtpmr(first + 5, value);
		break;
	}
}

static void load(unsigned int counter, u32 value)
{
	write_register(FSL_PMC0, counter, value);
}

static void configure(unsigned int counter, u64 config)
{
	write_register(FSL_PMLCB0, counter, fsl_pmlcb(config));
	write_register(FSL_PMLCA0, counter, fsl_pmlca(config));
}

static void stop(unsigned long counters)
{
	while (counters) {
		unsigned int counter = xpmu_pop_bit(&counters);

		configure(counter, FSL_FREEZE);
		load(counter, 0);
	}
}

void fsl_pause(void)
{
	fsl_mtpmr(FSL_PMGC0, FSL_FREEZE_ALL);
	fsl_synchronize();
}

void fsl_resume(void)
{
	/*
	 * Every event freezes while the mark is set, and so does not count the return from its own
	 * interrupt. Work that is done on the way back is not the handler's, and must be counted.
	 *
	 * The mark is set last because a hypervisor can ignore it while an overflow is pending.
	 */
	if (this_fsl_cpu()->serving && !fsl_return_has_work())
		fsl_set_mark();

	fsl_synchronize();
	fsl_mtpmr(FSL_PMGC0, FSL_INTERRUPT_ENABLE);
	fsl_synchronize();
}

void fsl_reset(const struct xpmu_caps *caps)
{
	*this_fsl_cpu() = (struct fsl_cpu){ .counters = caps->counters };
	fsl_pause();
	stop(caps->counters);
}

void fsl_rest(void)
{
	struct fsl_cpu *cpu = this_fsl_cpu();

	stop(cpu->running);
	cpu->running = 0;
}

void fsl_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		 unsigned long toggled)
{
	struct fsl_cpu *cpu = this_fsl_cpu();

	/* The core does not pause a PMU that rests, and something else may have unfrozen it. */
	if (!cpu->running)
		fsl_pause();

	cpu->running = sched->running;
	stop(toggled & ~sched->running);
	while (config) {
		unsigned int counter = xpmu_pop_bit(&config);

		configure(counter, sched->config[counter]);
	}
	while (value) {
		unsigned int counter = xpmu_pop_bit(&value);

		load(counter, sched->value[counter]);
	}
}

/* The core ends the overflow of a running counter by reloading it. */
unsigned long fsl_ack(void)
{
	const struct fsl_cpu *cpu = this_fsl_cpu();
	unsigned long overflowed = 0;

	for (unsigned long todo = cpu->counters; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		if (fsl_read(counter) & OVERFLOWED)
			overflowed |= BIT(counter);
	}

	/* Something else has written these, and they would hold the interrupt up for ever. */
	stop(overflowed & ~cpu->running);
	return overflowed & cpu->running;
}

/*
 * A 64-bit kernel cannot soft-mask this interrupt, which therefore comes as an NMI while the core
 * is changing its state. The core then puts it off until the next resume. Disable it until then,
 * or it would come again at once; the counters run on.
 */
void fsl_begin_interrupt(void)
{
	fsl_mtpmr(FSL_PMGC0, fsl_mfpmr(FSL_PMGC0) & ~FSL_INTERRUPT_ENABLE);
	this_fsl_cpu()->serving = true;
}

void fsl_end_interrupt(void)
{
	this_fsl_cpu()->serving = false;
}

unsigned long fsl_find_counters(unsigned long counters)
{
	unsigned long found = 0;

	fsl_pause();
	for (unsigned long todo = counters; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		load(counter, TEST_PATTERN);
		fsl_synchronize();
		if (fsl_read(counter) == TEST_PATTERN)
			found |= BIT(counter);
	}
	stop(found);
	return found;
}
