// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU has no performance monitor registers. With xpmu.emulate_pmrs, each mfpmr and mtpmr traps
 * into the register model instead, so the driver runs as it is built.
 *
 * Events follow the time base. A timer stands in for the interrupt, and gives the time since the
 * last access or tick to the privilege level that it finds.
 */
#include <linux/hrtimer.h>
#include <linux/moduleparam.h>
#include <linux/percpu.h>
#include <asm/disassemble.h>
#include <asm/irq_regs.h>
#include <asm/pmc.h>
#include <asm/time.h>

#include "arch-ppc/fsl/perf/detect.h"
#include "pmr-model.h"

#define TICK_NS		(100 * NSEC_PER_USEC)
#define XOP_MFPMR	334
/* Of each event that takes a threshold */
#define DURATION	100

static unsigned int emulate_pmrs;
module_param(emulate_pmrs, uint, 0444);
MODULE_PARM_DESC(emulate_pmrs, "model the PMRs of the core with this upper half of a PVR");

/* Each of these occurs once in 2^shift ticks of the time base. */
static const struct {
	unsigned int number;
	unsigned int shift;
} rates[] = { { 1, 0 }, { 2, 1 }, { 66, 2 }, { 76, 3 } };

struct emulator {
	struct pmr_model model;
	u64 counted_until;
	struct hrtimer timer;
	bool ticking;
};

static DEFINE_PER_CPU(struct emulator, emulators);

static void catch_up(struct emulator *emulator, const struct pt_regs *regs)
{
	u64 now = get_tb(), before = emulator->counted_until;

	for (unsigned int i = 0; i < ARRAY_SIZE(rates); i++)
		pmr_model_count(&emulator->model, &(struct pmr_events){
			.number		= rates[i].number,
			.amount		= (now >> rates[i].shift) - (before >> rates[i].shift),
			.duration	= DURATION,
			.user		= user_mode(regs),
			.marked		= regs->msr & MSR_PMM,
		});
	emulator->counted_until = now;
}

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct emulator *emulator = this_cpu_ptr(&emulators);

	/* The timer of a CPU that has gone offline fires on another. */
	if (timer != &emulator->timer) {
		container_of(timer, struct emulator, timer)->ticking = false;
		return HRTIMER_NORESTART;
	}

	catch_up(emulator, get_irq_regs());
	if (pmr_model_interrupts(&emulator->model))
		perf_irq(get_irq_regs());

	emulator->ticking = !pmr_model_is_frozen(&emulator->model);
	if (!emulator->ticking)
		return HRTIMER_NORESTART;

	hrtimer_forward_now(timer, TICK_NS);
	return HRTIMER_RESTART;
}

static int emulate_access(struct notifier_block *notifier, unsigned long instruction, void *data)
{
	struct emulator *emulator = this_cpu_ptr(&emulators);
	struct pt_regs *regs = data;
	u32 *pmr;

	if (!emulator->model.nr_counters) {
		pmr_model_init(&emulator->model, emulate_pmrs);
		hrtimer_init(&emulator->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		emulator->timer.function = tick;
	}

	/* A PMR's number is split in the instruction as an SPR's is. */
	pmr = pmr_model_register(&emulator->model, get_sprn(instruction));
	if (!pmr)
		return NOTIFY_DONE;

	catch_up(emulator, regs);
	if (get_xop(instruction) == XOP_MFPMR)
		regs->gpr[get_rt(instruction)] = *pmr;
	else
		*pmr = regs->gpr[get_rs(instruction)];
	regs_add_return_ip(regs, 4);

	if (!emulator->ticking && !pmr_model_is_frozen(&emulator->model)) {
		emulator->ticking = true;
		hrtimer_start(&emulator->timer, TICK_NS, HRTIMER_MODE_REL_PINNED_HARD);
	}
	return NOTIFY_STOP;
}

static int __init emulator_init(void)
{
	/* Ahead of the driver's own, which skips the instruction */
	static struct notifier_block notifier = { .notifier_call = emulate_access, .priority = 1 };

	if (emulate_pmrs)
		atomic_notifier_chain_register(&xpmu_fsl_traps, &notifier);
	return 0;
}
console_initcall(emulator_init);
