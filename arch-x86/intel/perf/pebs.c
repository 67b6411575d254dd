// SPDX-License-Identifier: GPL-2.0
/*
 * Precise Event Based Sampling: an overflow arms its counter, and at the next event
 * the CPU writes its own state to a buffer. We are interrupted for each record, so
 * the period can change and the LBR still ends where the record was written.
 */
#include <linux/bitfield.h>
#include <linux/gfp.h>
#include <linux/log2.h>
#include <linux/sched/task_stack.h>
#include <asm/cpu_entry_area.h>
#include <asm/intel_ds.h>
#include <asm/tlbflush.h>

#include "driver.h"

struct pebs_record {
	u64 flags, ip, ax, bx, cx, dx, si, di, bp, sp;
	u64 r8, r9, r10, r11, r12, r13, r14, r15;
	/* From format 1 */
	u64 status, address, source, latency;
	/* From format 2 */
	u64 eventing_ip, transaction;
	/* From format 3 */
	u64 tsc;
};

#define TRANSACTION_CYCLES	GENMASK_ULL(31, 0)
#define TRANSACTION_FLAGS	GENMASK_ULL(39, 32)

/* EAX, after a transaction has aborted */
#define ABORT_IS_EXPLICIT	BIT(0)
#define ABORT_CODE		GENMASK(31, 24)

/**
 * struct pebs_cpu - one CPU's state
 * @buffer: its page; Core 2 can hang on a longer one
 * @record: by counter, its record; valid only in the NMI
 * @in_step: the record at which the LBR was frozen; NULL if there is none
 * @regs: for the sample that is being taken
 */
struct pebs_cpu {
	struct page *buffer;
	const struct pebs_record *record[INTEL_FIRST_PMC + INTEL_NR_PMCS];
	const struct pebs_record *in_step;
	struct pt_regs regs;
};

static DEFINE_PER_CPU(struct pebs_cpu, pebs_cpus);

static size_t record_size(void)
{
	static const u8 sizes[] = {
		offsetof(struct pebs_record, status), offsetof(struct pebs_record, eventing_ip),
		offsetof(struct pebs_record, tsc), sizeof(struct pebs_record),
	};

	return sizes[this_intel()->pebs_format];
}

/* Under KPTI, only the entry area is mapped while user space runs. */
static void *buffer_of(unsigned int cpu)
{
	return get_cpu_entry_area(cpu)->cpu_debug_buffers.pebs_buffer;
}

static void __init map_buffer(unsigned int cpu, struct page *page)
{
	unsigned long address = (unsigned long)buffer_of(cpu);

	per_cpu(pebs_cpus, cpu).buffer = page;
	cea_set_pte(buffer_of(cpu), page ? page_to_phys(page) : 0, page ? PAGE_KERNEL : PAGE_NONE);
	flush_tlb_kernel_range(address, address + PAGE_SIZE);
}

void __init xpmu_pebs_free(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct page *page = per_cpu(pebs_cpus, cpu).buffer;

		if (page) {
			map_buffer(cpu, NULL);
			__free_page(page);
		}
	}
}

bool __init xpmu_pebs_alloc(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct page *page = alloc_pages_node(cpu_to_node(cpu), GFP_KERNEL | __GFP_ZERO, 0);

		if (!page) {
			xpmu_pebs_free();
			return false;
		}
		map_buffer(cpu, page);
	}
	return true;
}

void xpmu_pebs_set_area(void)
{
	wrmsrl(MSR_IA32_DS_AREA,
	       (unsigned long)&get_cpu_entry_area(smp_processor_id())->cpu_debug_store);
}

void xpmu_pebs_reset(void)
{
	struct debug_store *store = this_cpu_ptr(&cpu_debug_store);
	u64 base = (unsigned long)buffer_of(smp_processor_id());

	wrmsrl(MSR_IA32_PEBS_ENABLE, 0);
	store->pebs_buffer_base = base;
	store->pebs_index = base;
	store->pebs_interrupt_threshold = base + record_size();
	store->pebs_absolute_maximum = base + rounddown(PAGE_SIZE, record_size());

	for (unsigned int pmc = 0; pmc < INTEL_NR_PMCS; pmc++)
		store->pebs_event_reset[pmc] = PEBS_RESET;
	xpmu_pebs_set_area();
}

bool xpmu_pebs_discard(void)
{
	struct debug_store *store = this_cpu_ptr(&cpu_debug_store);

	if (likely(READ_ONCE(store->pebs_index) == store->pebs_buffer_base))
		return false;

	WRITE_ONCE(store->pebs_index, store->pebs_buffer_base);
	return true;
}

/*
 * Return the counters that wrote @record. Before format 3, its status has the flag of every
 * counter that was armed. Writing a record clears the writer's flag, so the writers are those
 * whose flags are gone from the @next status.
 */
static u32 owners_of(const struct pebs_record *record, u32 enabled, u32 next)
{
	u32 flagged;

	if (!(enabled & (enabled - 1)) || !this_intel()->pebs_format)
		return enabled;

	flagged = intel_from_global(record->status) & enabled;
	return this_intel()->pebs_format >= 3 ? flagged : flagged & ~next ?: flagged;
}

/* Before format 3, events that are only close together can share one record. */
static bool is_certain(u32 owners)
{
	return this_intel()->pebs_format >= 3 ? owners : is_power_of_2(owners);
}

struct pebs_drained xpmu_pebs_drain(u32 enabled, u32 overflowed, bool froze_lbr)
{
	struct debug_store *store = this_cpu_ptr(&cpu_debug_store);
	const void *first = (void *)(unsigned long)store->pebs_buffer_base;
	const void *at = (void *)(unsigned long)store->pebs_index;
	struct pebs_cpu *cpu = this_cpu_ptr(&pebs_cpus);
	struct pebs_drained drained = {};

	for (u32 todo = enabled; todo;)
		cpu->record[xpmu_pop_bit(&todo)] = NULL;

	while (at > first) {
		const struct pebs_record *record = at -= record_size();
		u32 owners = owners_of(record, enabled, overflowed);

		overflowed = intel_from_global(record->status);
		if (!is_certain(owners)) {
			drained.doubtful |= owners ?: enabled;
			continue;
		}

		drained.fired |= owners;
		while (owners)
			cpu->record[xpmu_pop_bit(&owners)] = record;
	}

	/* The counters are paused, so the records will last. */
	store->pebs_index = store->pebs_buffer_base;
	cpu->in_step = froze_lbr ? first : NULL;
	return drained;
}

static void load_registers(struct pt_regs *regs, const struct pebs_record *record)
{
	regs->flags = record->flags & ~(PERF_EFLAGS_EXACT | PERF_EFLAGS_VM);
	regs->ax = record->ax;
	regs->bx = record->bx;
	regs->cx = record->cx;
	regs->dx = record->dx;
	regs->si = record->si;
	regs->di = record->di;
	regs->bp = record->bp;
	regs->sp = record->sp;
#ifdef CONFIG_X86_64
	regs->r8 = record->r8;
	regs->r9 = record->r9;
	regs->r10 = record->r10;
	regs->r11 = record->r11;
	regs->r12 = record->r12;
	regs->r13 = record->r13;
	regs->r14 = record->r14;
	regs->r15 = record->r15;
#endif
}

/* A PEBS record has no CS, so infer the mode from its address and the task's registers. */
static bool runs_64bit_code(unsigned long ip, struct pt_regs *interrupted)
{
	if (x86_is_kernel_address(ip))
		return IS_ENABLED(CONFIG_X86_64);
	return any_64bit_mode(user_mode(interrupted) ? interrupted : task_pt_regs(current));
}

static bool needs_lbr(const struct perf_event *event)
{
	return this_intel()->pebs_is_trap && intel_rewinds(x86_this_caps(), &event->attr);
}

/* Set the address, and say whether it is that of the event's own instruction. */
static void find_ip(struct pt_regs *regs, const struct perf_event *event, u64 config,
		    const struct pebs_record *record, struct pt_regs *interrupted)
{
	bool exact = event->attr.precise_ip > 1;
	bool is_64bit = runs_64bit_code(record->ip, interrupted);
	unsigned long ip = record->ip;

	if (needs_lbr(event))
		exact = xpmu_x86_rewind(&ip, config, is_64bit);
	else if (exact && intel_has(INTEL_HAS_EVENTING_IP))
		ip = record->eventing_ip;

	/* The address is linear, so perf must not add a segment's base, even in vm86 mode. */
	regs->ip = ip;
	regs->cs = x86_is_kernel_address(ip) ? __KERNEL_CS : __USER_CS;
	if (regs->flags & X86_VM_MASK)
		regs->flags = (regs->flags & ~X86_VM_MASK) | PERF_EFLAGS_VM;
#ifdef CONFIG_X86_64
	if (!is_64bit && !x86_is_kernel_address(ip))
		regs->cs = __USER32_CS;
#endif
	if (exact)
		regs->flags |= PERF_EFLAGS_EXACT;
}

static void add_memory(struct perf_sample_data *data, u64 wanted, enum intel_pebs_kind kind,
		       const struct pebs_record *record)
{
	if (wanted & (PERF_SAMPLE_ADDR | PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_DATA_PAGE_SIZE)) {
		data->addr = record->address;
		data->sample_flags |= PERF_SAMPLE_ADDR;
	}
	if (wanted & PERF_SAMPLE_DATA_SRC) {
		data->data_src.val = xpmu_intel_data_source(kind, record->source);
		data->sample_flags |= PERF_SAMPLE_DATA_SRC;
	}
	if (wanted & PERF_SAMPLE_WEIGHT_TYPE && kind == INTEL_PEBS_LOAD_LATENCY) {
		data->weight.full = record->latency;
		data->sample_flags |= PERF_SAMPLE_WEIGHT_TYPE;
	}
}

/* The record's flags are perf's, in the same order. */
static void add_transaction(struct perf_sample_data *data, u64 wanted,
			    const struct pebs_record *record)
{
	if (wanted & PERF_SAMPLE_WEIGHT_TYPE & ~data->sample_flags) {
		data->weight.full = record->transaction & TRANSACTION_CYCLES;
		data->sample_flags |= PERF_SAMPLE_WEIGHT_TYPE;
	}
	if (wanted & PERF_SAMPLE_TRANSACTION) {
		data->txn = FIELD_GET(TRANSACTION_FLAGS, record->transaction);
		if (data->txn & PERF_TXN_TRANSACTION && record->ax & ABORT_IS_EXPLICIT)
			data->txn |= (u64)FIELD_GET(ABORT_CODE, record->ax) << PERF_TXN_ABORT_SHIFT;
		data->sample_flags |= PERF_SAMPLE_TRANSACTION;
	}
}

enum xpmu_sample xpmu_pebs_sample(struct perf_event *event, u64 config,
				  struct perf_sample_data *data, struct pt_regs **regs)
{
	struct pebs_cpu *cpu = this_cpu_ptr(&pebs_cpus);
	const struct pebs_record *record = cpu->record[event->hw.idx];
	struct pt_regs *interrupted = *regs;
	u64 wanted = event->attr.sample_type;

	if (!record || (needs_lbr(event) && record != cpu->in_step))
		return XPMU_SAMPLE_RETRY;

	cpu->regs = *interrupted;
	load_registers(&cpu->regs, record);
	find_ip(&cpu->regs, event, config, record, interrupted);
	if (event->attr.exclude_kernel &&
	    (x86_is_kernel_address(cpu->regs.ip) || x86_is_kernel_address(record->sp)))
		return XPMU_SAMPLE_RETRY;

	if (intel_pebs_kind(config) != INTEL_PEBS_PLAIN && this_intel()->pebs_format >= 1)
		add_memory(data, wanted, intel_pebs_kind(config), record);
	/* The loads of an IRET may pass for those of the task that it returns to. */
	if (event->attr.exclude_kernel && data->sample_flags & PERF_SAMPLE_ADDR &&
	    x86_is_kernel_address(data->addr))
		data->addr = 0;
	if (intel_has(INTEL_HAS_TSX) && this_intel()->pebs_format >= 2)
		add_transaction(data, wanted, record);

	/* A kernel stack may have changed since the record, and cannot be walked from there. */
	if (wanted & PERF_SAMPLE_CALLCHAIN && !user_mode(&cpu->regs))
		perf_sample_save_callchain(data, event, interrupted);
	*regs = &cpu->regs;
	return XPMU_SAMPLE_TAKE;
}
