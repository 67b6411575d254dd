// SPDX-License-Identifier: GPL-2.0
/*
 * One bit freezes all counters, and none stops a single one: that takes an event
 * that never counts. There are no overflow flags either; a counter has
 * overflowed while it is negative.
 */
#include "counters.h"
#include "regs.h"

#define NEGATIVE	BIT(31)

/* These have no selector, so one may count on while the other is in use. */
#define FIXED_COUNTERS	PPC_PMCS(5, 6)

/* This also withdraws an alert. */
static void freeze(const struct ppc_cpu *cpu)
{
	ppc_write(PPC_MMCR0, cpu->family->idle.mmcr[PPC_MMCR0] | PPC_FC);
}

/* MMCR0 is for ppc_resume(), and so is turning marking on. */
static void write_image(struct ppc_cpu *cpu, const struct ppc_image *image, bool all)
{
	for (u32 todo = cpu->family->mmcrs & ~BIT(PPC_MMCR0); todo;) {
		unsigned int i = xpmu_pop_bit(&todo);

		if (all || image->mmcr[i] != cpu->image.mmcr[i])
			ppc_write(i, image->mmcr[i] & ~(i == PPC_MMCRA ? PPC_SAMPLE_ENABLE : 0));
	}
	cpu->image = *image;
}

static void load(struct ppc_cpu *cpu, unsigned int counter, u32 value)
{
	if (cpu->free_running & BIT(counter))
		cpu->base[counter] = value;
	else
		ppc_write(PPC_PMC1 + counter, value);
}

static void clear_counters(struct ppc_cpu *cpu, u32 counters)
{
	while (counters)
		load(cpu, xpmu_pop_bit(&counters), 0);
}

void ppc_reset(struct ppc_cpu *cpu, const struct xpmu_unit *unit)
{
	*cpu = (struct ppc_cpu){
		.unit = unit,
		.family = ppc_family_of(unit),
		.free_running = unit->table->no_sampling,
	};
	freeze(cpu);
	write_image(cpu, &cpu->family->idle, true);
	clear_counters(cpu, unit->counters);
	ppc_set_in_use(false);
}

/* Switch the bases from values to offsets, with a @sign of -1, or back. */
static void rebase(struct ppc_cpu *cpu, int sign)
{
	for (u32 todo = cpu->free_running & cpu->running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		cpu->base[counter] += sign * (u32)ppc_read(PPC_PMC1 + counter);
	}
}

void ppc_pause(struct ppc_cpu *cpu)
{
	u64 mmcr0 = 0;

	/* An interrupt between the test and the change would rebase a second time. */
	if (cpu->free_running & cpu->running && !cpu->serving)
		ppc_mask_interrupt();
	if (!cpu->counting)
		return;

	cpu->counting = false;
	if (cpu->serving || cpu->image.user_owned)
		mmcr0 = ppc_read(PPC_MMCR0);

	if (!cpu->serving)
		freeze(cpu);
	else if (!(mmcr0 & PPC_FC))
		ppc_write(PPC_MMCR0, mmcr0 | PPC_FC);
	rebase(cpu, 1);
	ppc_synchronize();

	if (cpu->image.mmcr[PPC_MMCRA] & PPC_SAMPLE_ENABLE && !cpu->serving)
		ppc_write(PPC_MMCRA, cpu->image.mmcr[PPC_MMCRA] & ~PPC_SAMPLE_ENABLE);
	if (cpu->image.user_owned)
		ppc_take_from_task(mmcr0, cpu->family->isa);
}

static bool has_overflowed(const struct ppc_cpu *cpu)
{
	for (u32 todo = cpu->running & ~cpu->free_running; todo;)
		if (ppc_read(PPC_PMC1 + xpmu_pop_bit(&todo)) & NEGATIVE)
			return true;
	return false;
}

void ppc_resume(struct ppc_cpu *cpu)
{
	u32 alerting = cpu->running & ~cpu->free_running;
	u64 mmcr0;

	if (!cpu->serving)
		ppc_mask_interrupt();
	if (cpu->counting || !cpu->running)
		return;

	mmcr0 = cpu->image.mmcr[PPC_MMCR0] | PPC_PMAE | PPC_FCECE |
		(alerting & PPC_PMC(1) ? PPC_PMC1CE : 0) |
		(alerting & ~PPC_PMC(1) ? PPC_PMCJCE : 0);

	/* The pause may have withdrawn an alert, and some CPUs raise one only on the edge. */
	if (cpu->image.user_owned)
		mmcr0 = ppc_lend_to_task(mmcr0, &cpu->image, cpu->family->isa);
	else if (!cpu->serving && has_overflowed(cpu))
		ppc_raise_interrupt();

	ppc_synchronize();
	cpu->counting = true;
	rebase(cpu, -1);
	ppc_write(PPC_MMCR0, mmcr0);
	if (cpu->image.mmcr[PPC_MMCRA] & PPC_SAMPLE_ENABLE)
		ppc_write(PPC_MMCRA, cpu->image.mmcr[PPC_MMCRA]);
}

void ppc_rest(struct ppc_cpu *cpu)
{
	u64 mmcra = cpu->family->idle.mmcr[PPC_MMCRA];

	/* The branch history slows POWER10 down, and marking must end too. */
	if (cpu->image.branches || cpu->image.mmcr[PPC_MMCRA] & PPC_SAMPLE_ENABLE)
		ppc_write(PPC_MMCRA, mmcra);

	/* Any task can read these, and they may hold the kernel's or another task's addresses. */
	if (cpu->family->isa) {
		ppc_write(PPC_SIAR, 0);
		ppc_write(PPC_SDAR, 0);
	}

	cpu->running = 0;
	cpu->image.branches = false;
	cpu->image.user_owned = false;
	ppc_set_in_use(false);
}

void ppc_program(struct ppc_cpu *cpu, const struct xpmu_plan *plan, u32 config, u32 value,
		 u32 toggled)
{
	bool rested = !cpu->running, was_lent = cpu->image.user_owned;
	struct ppc_image image;

	if (rested)
		ppc_set_in_use(true);

	if (config | toggled) {
		ppc_build_image(&image, cpu->unit, plan, plan->running);
		image.mmcr[PPC_MMCRA] |= cpu->family->sampling_mmcra;
		/* An EBB handler can read the history too. */
		if ((image.branches && !cpu->image.branches) || (image.user_owned && !was_lent))
			ppc_clear_branches();
		/* An EBB handler may have changed any of them. */
		write_image(cpu, &image, rested || was_lent);
		cpu->running = plan->running;
	}

	for (u32 todo = value | (toggled & plan->running & FIXED_COUNTERS); todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		load(cpu, counter, plan->value[counter]);
	}

	/* ppc_ack() would clear these, but with EBB an alert goes to the task. */
	if (cpu->image.user_owned && !was_lent)
		clear_counters(cpu, cpu->unit->counters & ~plan->running);
}

u64 ppc_read_counter(const struct ppc_cpu *cpu, unsigned int counter)
{
	if (!(cpu->free_running & BIT(counter)))
		return ppc_read(PPC_PMC1 + counter);

	/* An interrupt would pause the PMU, and so change what the base means. */
	ppc_mask_interrupt();
	return (u32)(cpu->base[counter] + (cpu->counting ? ppc_read(PPC_PMC1 + counter) : 0));
}

u32 ppc_ack(struct ppc_cpu *cpu)
{
	u32 negative = 0;

	for (u32 todo = cpu->unit->counters & ~cpu->free_running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		cpu->sampled[counter] = ppc_read(PPC_PMC1 + counter);
		if (cpu->sampled[counter] & NEGATIVE)
			negative |= BIT(counter);
	}

	/* They would raise the alert again. The core reloads a counter that it left negative. */
	clear_counters(cpu, negative & ~cpu->running);
	return negative & cpu->running;
}

bool ppc_begin_interrupt(struct ppc_cpu *cpu)
{
	/* It is a replay of one from before the task got the PMU. */
	if (cpu->image.user_owned)
		return false;

	cpu->serving = true;
	ppc_pause(cpu);
	return true;
}

void ppc_end_interrupt(struct ppc_cpu *cpu)
{
	cpu->serving = false;
	if (!cpu->counting)
		freeze(cpu);
}
