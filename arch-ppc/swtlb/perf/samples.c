// SPDX-License-Identifier: GPL-2.0
/* What a sample says of a miss, and noticing when samples keep an instruction from running. */
#include <linux/jhash.h>
#include <linux/math64.h>
#include <linux/percpu.h>

#include "driver.h"

/* One store can honestly miss six times on the 8xx: on both sides, around two faults. */
#define MOST_RETRIES	8
/* An instruction needs at most three entries of one side. The way back to it may need more. */
#define MIN_SKIPPED	3
#define MAX_SKIPPED	32

/**
 * struct attempt - the instruction that was last interrupted
 * @ip: its address
 * @digest: of its registers, from its second interruption in a row
 * @retries: how often it has been interrupted since, with the same registers
 */
struct attempt {
	unsigned long ip;
	u32 digest;
	unsigned int retries;
};

static DEFINE_PER_CPU(struct attempt, last_attempt);
static DEFINE_PER_CPU(struct pt_regs, past_regs);

/*
 * Taking a sample can evict the TLB entry that was just loaded. At period 1, the instruction then
 * misses and is sampled again, for ever. Return how many misses to let pass unsampled if the same
 * instruction keeps being interrupted with the same registers. A polling loop looks the same, so
 * the number goes back to 0 once the highest has not helped.
 */
unsigned int swtlb_misses_to_skip(const struct pt_regs *regs)
{
	struct attempt *last = this_cpu_ptr(&last_attempt);
	u32 digest;

	if (regs->nip != last->ip) {
		*last = (struct attempt){ .ip = regs->nip };
		return 0;
	}

	digest = jhash(regs->gpr, sizeof(regs->gpr), regs->ctr);
	if (digest != last->digest ||
	    ++last->retries > MOST_RETRIES + MAX_SKIPPED - MIN_SKIPPED)
		last->retries = 0;
	last->digest = digest;
	return last->retries < MOST_RETRIES ? 0 : MIN_SKIPPED + last->retries - MOST_RETRIES;
}

static bool is_fetch(const struct swtlb_miss *miss)
{
	return miss->slot >= SWTLB_SLOT(SWTLB_INSTRUCTION, false);
}

static bool is_user(const struct swtlb_miss *miss)
{
	return miss->slot == SWTLB_SLOT(is_fetch(miss), true);
}

static u64 operation_of(const struct swtlb_miss *miss)
{
	if (is_fetch(miss))
		return PERF_MEM_S(OP, EXEC);
#ifdef CONFIG_PPC_85xx
	return miss->extra & ESR_ST ? PERF_MEM_S(OP, STORE) : PERF_MEM_S(OP, LOAD);
#else
	return PERF_MEM_S(OP, NA);
#endif
}

/* The interrupt had to wait, so its registers and its stack are not those of the miss. */
static struct pt_regs *regs_of(const struct swtlb_miss *miss)
{
	struct pt_regs *regs = this_cpu_ptr(&past_regs);

	regs->nip = miss->ip;
	regs->msr = is_user(miss) ? MSR_USER : MSR_KERNEL;
	return regs;
}

static void withhold_registers(const struct perf_event *event, struct perf_sample_data *data)
{
	if (!(event->attr.sample_type & PERF_SAMPLE_REGS_INTR))
		return;

	data->regs_intr = (struct perf_regs){ .abi = PERF_SAMPLE_REGS_ABI_NONE };
	data->dyn_size += sizeof(data->regs_intr.abi);
	data->sample_flags |= PERF_SAMPLE_REGS_INTR;
}

/* A slot records one miss. Whole periods that passed before the interrupt have no sample. */
static void report_unsampled(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	u64 overrun = -local64_read(&hw->period_left), lost;

	if (likely(overrun < hw->sample_period))
		return;

	/* Take the lost periods out, or the core would add them to this sample's period. */
	lost = div64_u64(overrun, hw->sample_period);
	local64_add(lost * hw->sample_period, &hw->period_left);
	perf_log_lost_samples(event, lost);
}

void swtlb_fill_sample(struct perf_event *event, const struct swtlb_miss *miss,
		       struct perf_sample_data *data, struct pt_regs **regs)
{
	data->addr = is_fetch(miss) ? miss->ip : miss->address;
	data->data_src.val = operation_of(miss) | PERF_MEM_S(TLB, MISS) | PERF_MEM_S(TLB, OS) |
			     PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA) |
			     PERF_MEM_S(SNOOP, NA) | PERF_MEM_S(LOCK, NA);
	data->sample_flags |= PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;

	if (instruction_pointer(*regs) != miss->ip || !!user_mode(*regs) != is_user(miss)) {
		*regs = regs_of(miss);
		withhold_registers(event, data);
	}
	report_unsampled(event);
}
