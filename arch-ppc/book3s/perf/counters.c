// SPDX-License-Identifier: GPL-2.0
/*
 * One bit freezes all counters, and none stops a single one: that takes an event
 * that never counts. There are no overflow flags either; a counter has
 * overflowed while it is negative. Any task can read the counters, so one that
 * stops is cleared.
 */
#include "counters.h"
#include "regs.h"

#define NEGATIVE	BIT(31)

/* An SPR's number is part of the instruction, so loops over registers are unrolled. */
#define NR_PMCS		6

/* The host's tests have a model of the CPU instead. */
#ifdef __KERNEL__
DEFINE_PER_CPU(struct ppc_cpu, xpmu_ppc_cpu);
DEFINE_PER_CPU(bool, xpmu_ppc_is_in_use);
#endif

/* Freeze all counters. The write also clears any pending performance monitor alert. */
void ppc_freeze(const struct ppc_cpu *cpu)
{
	ppc_write(PPC_MMCR0, cpu->frozen_mmcr0);
}

/* Write all MMCRs except MMCR0. ppc_resume() writes that, and sets MMCRA's sample enable. */
static inline void write_image(struct ppc_cpu *cpu, const struct ppc_image *image)
{
	u32 mmcrs = cpu->family->mmcrs;

#pragma GCC unroll 4
	for (unsigned int i = PPC_MMCR1; i < PPC_NR_MMCRS; i++)
		if (mmcrs & BIT(i))
			ppc_write(i, image->mmcr[i] & ~(i == PPC_MMCRA ? PPC_SAMPLE_ENABLE : 0));
	cpu->image = *image;
	/* A bit that the CPU lacks need not read back as it was written. */
	cpu->mmcr1 = ppc_read(PPC_MMCR1);
}

/* If something has changed MMCR1, PMC1 to PMC4 may have counted the wrong events. */
static inline void check_mmcr1(struct ppc_cpu *cpu)
{
	if (unlikely(ppc_read(PPC_MMCR1) != cpu->mmcr1) && !cpu->image.user_owned)
		cpu->tainted = cpu->running & PPC_PMCS(1, 4);
}

static void load(struct ppc_cpu *cpu, u32 counters, const u64 *values)
{
	cpu->fresh |= counters;
	cpu->tainted &= ~counters;
	for (u32 todo = counters & cpu->free_running; unlikely(todo);) {
		unsigned int counter = xpmu_pop_bit(&todo);

		cpu->base[counter] = values[counter];
	}

	counters &= ~cpu->free_running;
#pragma GCC unroll 6
	for (unsigned int counter = 0; counter < NR_PMCS; counter++)
		if (counters & BIT(counter))
			ppc_write(PPC_PMC1 + counter, (u32)values[counter]);
}

static void clear_counters(struct ppc_cpu *cpu, u32 counters)
{
	static const u64 zeros[PPC_MAX_PMCS];

	load(cpu, counters, zeros);
}

/* Any task can read these, and they may hold the kernel's or another task's addresses. */
static void clear_addresses(const struct ppc_cpu *cpu)
{
	if (cpu->family->isa) {
		ppc_write(PPC_SIAR, 0);
		ppc_write(PPC_SDAR, 0);
	}
}

void ppc_reset(const struct xpmu_caps *caps)
{
	struct ppc_cpu *cpu = ppc_this_cpu();

	*cpu = (struct ppc_cpu){
		.caps = caps,
		.family = ppc_family_of(caps),
		.frozen_mmcr0 = ppc_idle_mmcr0(caps) | PPC_FC,
		.free_running = caps->table->no_sampling,
	};
	ppc_freeze(cpu);
	write_image(cpu, &cpu->family->idle);
	clear_counters(cpu, caps->counters);
	clear_addresses(cpu);
	ppc_set_in_use(false);
}

/*
 * Convert cpu->base of each free-running counter: from its value to an offset from the register
 * when @sign is -1 (resume), and back when @sign is 1 (pause).
 */
static inline void rebase(struct ppc_cpu *cpu, int sign)
{
	for (u32 todo = cpu->free_running & cpu->running; unlikely(todo);) {
		unsigned int counter = xpmu_pop_bit(&todo);

		cpu->base[counter] += sign * (u32)ppc_read(PPC_PMC1 + counter);
	}
}

/* The alert has usually frozen the counters. The sampling registers must stay as they are. */
void ppc_pause_in_interrupt(struct ppc_cpu *cpu)
{
	u64 mmcr0 = ppc_read(PPC_MMCR0);

	cpu->counting = false;
	if (unlikely(!(mmcr0 & PPC_FC))) {
		ppc_write(PPC_MMCR0, mmcr0 | PPC_FC);
		ppc_synchronize();
	}
	rebase(cpu, 1);
	check_mmcr1(cpu);
}

void ppc_pause(void)
{
	struct ppc_cpu *cpu = ppc_this_cpu();
	u64 mmcr0 = 0;

	if (cpu->serving) {
		if (cpu->counting)
			ppc_pause_in_interrupt(cpu);
		return;
	}

	/* An interrupt between the test and the change would rebase a second time. */
	if (unlikely(cpu->free_running & cpu->running))
		ppc_mask_interrupt();
	if (!cpu->counting)
		return;

	cpu->counting = false;
	if (unlikely(cpu->image.user_owned))
		mmcr0 = ppc_read(PPC_MMCR0);
	ppc_freeze(cpu);
	rebase(cpu, 1);
	ppc_synchronize();
	check_mmcr1(cpu);

	if (cpu->image.mmcr[PPC_MMCRA] & PPC_SAMPLE_ENABLE)
		ppc_write(PPC_MMCRA, cpu->image.mmcr[PPC_MMCRA] & ~PPC_SAMPLE_ENABLE);
	if (unlikely(cpu->image.user_owned))
		ppc_take_from_task(mmcr0, cpu->family->isa);
}

static inline bool any_is_negative(u32 counters)
{
	u32 values = 0;

#pragma GCC unroll 6
	for (unsigned int counter = 0; counter < NR_PMCS; counter++)
		if (counters & BIT(counter))
			values |= ppc_read(PPC_PMC1 + counter);
	return values & NEGATIVE;
}

static inline void thaw(struct ppc_cpu *cpu, u64 mmcr0)
{
	ppc_synchronize();
	cpu->counting = true;
	cpu->fresh = 0;
	rebase(cpu, -1);
	ppc_write(PPC_MMCR0, mmcr0);
	if (cpu->image.mmcr[PPC_MMCRA] & PPC_SAMPLE_ENABLE)
		ppc_write(PPC_MMCRA, cpu->image.mmcr[PPC_MMCRA]);
}

/*
 * A POWER8E raises no exception for an alert that software writes back into MMCR0, so the task
 * would wait for ever with its counters frozen. Only a real overflow makes one pending: let PMC6,
 * which counts cycles, have one. Interrupts are masked, and the caller then writes MMCR2 and MMCR0.
 */
static void provoke_alert(void)
{
	u32 values[NR_PMCS];

	for (unsigned int counter = 0; counter < NR_PMCS; counter++)
		values[counter] = ppc_read(PPC_PMC1 + counter);

	ppc_write(PPC_MMCR2, 0);
	ppc_write(PPC_PMC1 + 5, NEGATIVE - 2);
	ppc_write(PPC_MMCR0, PPC_PMAO | PPC_PMAE | PPC_PMCJCE);
	ppc_write(PPC_MMCR0, PPC_PMAO | PPC_FC);

	/* The other counters have run for that moment too. */
	for (unsigned int counter = 0; counter < NR_PMCS; counter++)
		ppc_write(PPC_PMC1 + counter, values[counter]);
}

static noinline_for_stack void resume_for_task(struct ppc_cpu *cpu)
{
	if (ppc_task_would_miss_alert())
		provoke_alert();
	thaw(cpu, ppc_lend_to_task(cpu->mmcr0, &cpu->image, cpu->family->isa));
}

void ppc_resume(void)
{
	struct ppc_cpu *cpu = ppc_this_cpu();
	u32 suspects;

	if (!cpu->serving)
		ppc_mask_interrupt();
	if (cpu->counting || !cpu->running)
		return;

	if (unlikely(cpu->image.user_owned)) {
		resume_for_task(cpu);
		return;
	}

	/* The pause may have withdrawn an alert, and some CPUs raise one only on the edge. */
	suspects = cpu->serving ? 0 : cpu->running & ~cpu->free_running & ~cpu->fresh;
	if (suspects && (suspects & cpu->tainted || any_is_negative(suspects)))
		ppc_raise_interrupt();
	thaw(cpu, cpu->mmcr0);
}

void ppc_rest(void)
{
	struct ppc_cpu *cpu = ppc_this_cpu();

	/* The branch history slows POWER10 down, and marking must end too. */
	if (cpu->image.branches || cpu->image.mmcr[PPC_MMCRA] & PPC_SAMPLE_ENABLE)
		ppc_write(PPC_MMCRA, cpu->family->idle.mmcr[PPC_MMCRA]);

	clear_counters(cpu, cpu->running);
	clear_addresses(cpu);
	cpu->running = 0;
	cpu->image.branches = false;
	cpu->image.user_owned = false;
	ppc_set_in_use(false);
}

static u64 counting_mmcr0(const struct ppc_cpu *cpu)
{
	u32 alerting = cpu->running & ~cpu->free_running;

	return cpu->image.mmcr[PPC_MMCR0] | PPC_PMAE | PPC_FCECE |
	       (alerting & PPC_PMC(1) ? PPC_PMC1CE : 0) | (alerting & ~PPC_PMC(1) ? PPC_PMCJCE : 0);
}

static noinline_for_stack void configure(struct ppc_cpu *cpu, const struct xpmu_schedule *sched,
					 u32 loaded)
{
	bool rested = !cpu->running, was_lent = cpu->image.user_owned;
	u32 stopped = cpu->running & ~sched->running;
	struct ppc_image *image = &cpu->next;

	/*
	 * While a guest does not use the PMU, KVM gives it the MMCR0 that it last saved, which may
	 * have the counters running. So freeze them first.
	 */
	if (rested) {
		ppc_set_in_use(true);
		ppc_freeze(cpu);
	}

	ppc_build_image(image, cpu->caps, sched, sched->running);
	image->mmcr[PPC_MMCRA] |= cpu->family->sampling_mmcra;
	/* An EBB handler can read the history too. */
	if ((image->branches && !cpu->image.branches) || (image->user_owned && !was_lent))
		ppc_clear_branches();
	write_image(cpu, image);
	cpu->running = sched->running;
	cpu->mmcr0 = counting_mmcr0(cpu);

	/* ppc_ack() would clear these, but with EBB an alert goes to the task. */
	if (unlikely(image->user_owned) && !was_lent)
		stopped = cpu->caps->counters & ~sched->running;
	if (stopped)
		clear_counters(cpu, stopped);
	load(cpu, loaded, sched->value);
}

void ppc_program(const struct xpmu_schedule *sched, unsigned long config, unsigned long value,
		 unsigned long toggled)
{
	if (config | toggled)
		configure(ppc_this_cpu(), sched, value);
	else
		load(ppc_this_cpu(), value, sched->value);
}

u64 ppc_read_pmc(unsigned int counter)
{
	struct ppc_cpu *cpu = ppc_this_cpu();
	u64 value = ppc_read(PPC_PMC1 + counter);

	if (cpu->counting)
		check_mmcr1(cpu);

	/*
	 * Return 0 for a tainted counter. No counter is ever loaded with 0, so the core sees that
	 * it has been overwritten, and programs it again.
	 */
	return unlikely(cpu->tainted & BIT(counter)) ? 0 : value;
}

u64 ppc_read_counter(unsigned int counter)
{
	const struct ppc_cpu *cpu = ppc_this_cpu();

	if (!(cpu->free_running & BIT(counter)))
		return ppc_read_pmc(counter);

	/* An interrupt would pause the PMU, and so change what the base means. */
	ppc_mask_interrupt();
	return (u32)(cpu->base[counter] + (cpu->counting ? ppc_read(PPC_PMC1 + counter) : 0));
}

/*
 * Clear idle counters that are negative, or they would raise the alert again. The core reloads the
 * running ones.
 */
static noinline_for_stack unsigned long clear_idle(struct ppc_cpu *cpu, u32 idle, unsigned long due)
{
	clear_counters(cpu, idle);
	return due;
}

unsigned long ppc_ack(void)
{
	struct ppc_cpu *cpu = ppc_this_cpu();
	u32 negative = 0, due;

#pragma GCC unroll 6
	for (unsigned int counter = 0; counter < NR_PMCS; counter++) {
		u32 value = ppc_read(PPC_PMC1 + counter);

		cpu->sampled[counter] = value;
		negative |= value / NEGATIVE << counter;
	}
	negative &= cpu->caps->counters & ~cpu->free_running;
	due = (negative | cpu->tainted) & cpu->running;

	if (unlikely(negative & ~cpu->running))
		return clear_idle(cpu, negative & ~cpu->running, due);
	return due;
}

void ppc_save(void)
{
	struct ppc_cpu *cpu = ppc_this_cpu();

	for (u32 todo = cpu->running & ~cpu->free_running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		cpu->saved[counter] = ppc_read_pmc(counter);
	}
}

void ppc_restore(void)
{
	struct ppc_cpu *cpu = ppc_this_cpu();
	u32 tainted = cpu->tainted;

	/* With no event running, the next one to start writes all registers anyway. */
	if (!cpu->running)
		return;

	ppc_pause();
	write_image(cpu, &cpu->image);
	clear_counters(cpu, cpu->caps->counters & ~cpu->running);
	load(cpu, cpu->running & ~cpu->free_running, cpu->saved);

	/* The counters have their old values back, and one of them may have overflowed. */
	cpu->fresh = 0;
	cpu->tainted = tainted;
	ppc_resume();
}
