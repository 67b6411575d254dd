// SPDX-License-Identifier: GPL-2.0
/* The Last Branch Record: a ring of MSRs, with the newest entry's number in another. */
#include "driver.h"

#define RECORDING	(DEBUGCTLMSR_LBR | DEBUGCTLMSR_FREEZE_LBRS_ON_PMI)

/* These flags are in the top bits of LBR_FROM, or in LBR_INFO from format 5 on. */
#define MISPREDICTED	BIT_ULL(63)
#define IN_TRANSACTION	BIT_ULL(62)
#define ABORTED		BIT_ULL(61)
#define TOP_ADDRESS_BIT	60
#define CYCLES		GENMASK_ULL(15, 0)

/* The formats that IA32_PERF_CAPABILITIES can name, as far as they differ for us */
enum { FORMAT_32_BITS, FORMAT_MISPREDICTS = 3, FORMAT_TRANSACTIONS, FORMAT_INFO_MSRS };

#define NO_DETAILS	(PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES)
#define TSX_FILTERS	(PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_IN_TX | \
			 PERF_SAMPLE_BRANCH_NO_TX)

union branches {
	struct perf_branch_stack stack;
	u8 room[struct_size_t(struct perf_branch_stack, entries, INTEL_MAX_LBR_DEPTH)];
};

static DEFINE_PER_CPU(union branches, branches);

static u64 read_msr(u32 msr)
{
	u64 value;

	rdmsrl(msr, value);
	return value;
}

/* Whether an LBR MSR works. Zero it first, since writing back flags in its top bits can fault. */
static bool __init holds_address(u32 msr)
{
	return !wrmsrl_safe(msr, 0) && xpmu_x86_msr_works(msr, 0xffff);
}

bool __init xpmu_lbr_probe(const struct intel_pmu *intel)
{
	const struct intel_model *model = intel->model;
	unsigned int last = model->lbr_depth - 1;
	u64 control;

	if (intel->lbr_format == FORMAT_32_BITS || intel->lbr_format > FORMAT_INFO_MSRS ||
	    last >= INTEL_MAX_LBR_DEPTH || rdmsrl_safe(MSR_IA32_DEBUGCTLMSR, &control))
		return false;

	/* Firmware can leave the LBR recording, which would overwrite our test values. */
	if (control & RECORDING)
		xpmu_lbr_stop();
	return !rdmsrl_safe(MSR_LBR_TOS, &control) && holds_address(model->lbr_from + last) &&
	       holds_address(model->lbr_to + last);
}

void xpmu_lbr_start(void)
{
	wrmsrl(MSR_IA32_DEBUGCTLMSR, read_msr(MSR_IA32_DEBUGCTLMSR) | RECORDING);
}

void xpmu_lbr_stop(void)
{
	wrmsrl(MSR_IA32_DEBUGCTLMSR, read_msr(MSR_IA32_DEBUGCTLMSR) & ~RECORDING);
}

static unsigned int newest_slot(void)
{
	return read_msr(MSR_LBR_TOS) & (this_intel()->model->lbr_depth - 1);
}

/*
 * Zero the source of the newest entry. read_ring() stops there, and the ring overwrites all older
 * entries before it overwrites this one.
 */
void xpmu_lbr_forget(void)
{
	wrmsrl(this_intel()->model->lbr_from + newest_slot(), 0);
}

void xpmu_lbr_newest(unsigned long *from, unsigned long *to)
{
	unsigned int slot = newest_slot();

	*from = sign_extend64(read_msr(this_intel()->model->lbr_from + slot), TOP_ADDRESS_BIT);
	*to = read_msr(this_intel()->model->lbr_to + slot);
}

unsigned long xpmu_lbr_older_target(void)
{
	const struct intel_model *model = this_intel()->model;
	unsigned int slot = (newest_slot() - 1) & (model->lbr_depth - 1);

	return read_msr(model->lbr_from + slot) ? read_msr(model->lbr_to + slot) : 0;
}

static void read_details(struct perf_branch_entry *entry, unsigned int slot, u64 flags, u64 filters)
{
	if (this_intel()->lbr_format == FORMAT_INFO_MSRS) {
		if ((filters & (NO_DETAILS | TSX_FILTERS)) == NO_DETAILS)
			return;
		flags = read_msr(MSR_LBR_INFO_0 + slot);
		if (!(filters & PERF_SAMPLE_BRANCH_NO_CYCLES))
			entry->cycles = flags & CYCLES;
	}

	if (this_intel()->lbr_format >= FORMAT_MISPREDICTS) {
		entry->mispred = !!(flags & MISPREDICTED);
		entry->predicted = !entry->mispred;
	}
	/* With TSX off, these bits can be the address's sign. */
	if (this_intel()->lbr_format >= FORMAT_TRANSACTIONS && intel_has(INTEL_HAS_TSX)) {
		entry->in_tx = !!(flags & IN_TRANSACTION);
		entry->abort = !!(flags & ABORTED);
	}
}

static unsigned int read_ring(struct perf_branch_entry *entries, unsigned int slot, u64 filters)
{
	const struct intel_model *model = this_intel()->model;
	unsigned int nr = 0;

	for (unsigned int i = 0; i < model->lbr_depth; i++) {
		u64 source = read_msr(model->lbr_from + slot);
		struct perf_branch_entry entry = {};

		if (!source)
			break;

		entry.from = (unsigned long)sign_extend64(source, TOP_ADDRESS_BIT);
		entry.to = (unsigned long)read_msr(model->lbr_to + slot);
		read_details(&entry, slot, source, filters);
		if (entry.abort && nr && model->quirks & INTEL_LBR_REPEATS_ABORTS)
			nr--;
		entries[nr++] = entry;
		slot = (slot - 1) & (model->lbr_depth - 1);
	}
	return nr;
}

/* In the terms of the stock driver's classifier; 0 for every kind. */
static int kinds_wanted(u64 filters)
{
	int kinds = 0;

	if (filters & PERF_SAMPLE_BRANCH_ANY)
		return 0;

	for (u32 todo = filters & (PERF_SAMPLE_BRANCH_MAX - 1); todo;)
		kinds |= xpmu_x86_stock->branch_kinds_for[xpmu_pop_bit(&todo)];
	return kinds;
}

static bool is_at_wanted_level(const struct perf_branch_entry *entry, u64 filters)
{
	u64 transaction = filters & (PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX);

	if (transaction == (entry->in_tx ? PERF_SAMPLE_BRANCH_NO_TX : PERF_SAMPLE_BRANCH_IN_TX))
		return false;

	/*
	 * The hardware treats a return to user space as a user branch, but its source is a kernel
	 * address, which must not be shown.
	 */
	if (!(filters & PERF_SAMPLE_BRANCH_KERNEL))
		return !x86_is_kernel_address(entry->from) && !x86_is_kernel_address(entry->to);
	return filters & PERF_SAMPLE_BRANCH_USER || x86_is_kernel_address(entry->to);
}

/* Whether to keep the entry. It is decoded only if its kind matters. */
static bool filter_entry(struct perf_branch_entry *entry, u64 filters, int kinds)
{
	int kind = 0;

	if (!is_at_wanted_level(entry, filters))
		return false;

	if (kinds || filters & PERF_SAMPLE_BRANCH_TYPE_SAVE)
		kind = xpmu_x86_stock->branch_kind(entry->from, entry->to, entry->abort);
	if (filters & PERF_SAMPLE_BRANCH_TYPE_SAVE)
		entry->type = xpmu_x86_stock->branch_type(kind);
	if (filters & PERF_SAMPLE_BRANCH_PRIV_SAVE)
		entry->priv = x86_is_kernel_address(entry->to) ? PERF_BR_PRIV_KERNEL :
								 PERF_BR_PRIV_USER;
	return !kinds || kind & kinds;
}

struct perf_branch_stack *xpmu_lbr_read(const struct perf_event *event)
{
	struct perf_branch_stack *stack = &this_cpu_ptr(&branches)->stack;
	u64 filters = event->attr.branch_sample_type;
	int kinds = kinds_wanted(filters);
	unsigned int nr;

	stack->hw_idx = newest_slot();
	nr = read_ring(stack->entries, stack->hw_idx, filters);

	stack->nr = 0;
	for (unsigned int i = 0; i < nr; i++)
		if (filter_entry(&stack->entries[i], filters, kinds))
			stack->entries[stack->nr++] = stack->entries[i];
	return stack;
}
