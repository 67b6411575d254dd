// SPDX-License-Identifier: GPL-2.0
/* The layouts of SIER and MMCRA are as Linux's arch/powerpc/perf documents them. */
#include <linux/bitfield.h>
#include <asm/reg.h>

#include "counters.h"
#include "samples.h"

#define SIER_LEVEL		GENMASK_ULL(3, 1)
#define SIER_TYPE		GENMASK_ULL(17, 15)
#define SIER_SOURCE		GENMASK_ULL(55, 53)
#define SIER2_FINISH_CYCLES	GENMASK_ULL(36, 26)
#define SIER2_DISPATCH_CYCLES	GENMASK_ULL(60, 50)
#define MMCRA_ELIGIBLE		GENMASK_ULL(6, 4)
#define MMCRA_EXPONENT		GENMASK_ULL(29, 27)
#define MMCRA_MANTISSA_SHIFT	19

enum { TYPE_NONE, TYPE_LOAD, TYPE_STORE, TYPE_LARX_STCX = 7 };
enum { ELIGIBLE_LOADS = 5, ELIGIBLE_STORES = 7 };
enum { LEVEL_L1 = 1, LEVEL_L2, LEVEL_L3, LEVEL_MEMORY, LEVEL_ON_CHIP, LEVEL_OFF_CHIP, LEVEL_MISS };

#define WANTS_ADDRESS	(PERF_SAMPLE_ADDR | PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_DATA_PAGE_SIZE)
#define WANTS_MORE	(WANTS_ADDRESS | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_WEIGHT_TYPE | \
			 PERF_SAMPLE_BRANCH_STACK)

/* The kernel's convention for where these are kept during the interrupt. */
static u64 mmcra_of(const struct pt_regs *regs)
{
	return regs->dsisr;
}

static u64 sier_of(const struct pt_regs *regs)
{
	return regs->dar;
}

static bool is_marking(const struct pt_regs *regs)
{
	return mmcra_of(regs) & MMCRA_SAMPLE_ENABLE;
}

/*
 * Set regs->result if the sample should take its address from SIAR, which can point into the
 * hypervisor or into code that had interrupts off. In user space the interrupted address is
 * better, because the call chain starts there, unless SIAR is that of a marked instruction.
 */
void ppc_annotate_regs(struct pt_regs *regs, unsigned int isa)
{
	bool sampled_user;

	regs->dsisr = mfspr(SPRN_MMCRA);
	if (isa)
		regs->dar = mfspr(SPRN_SIER);

	sampled_user = isa ? sier_of(regs) & SIER_SIPR : mmcra_of(regs) & MMCRA_SIPR;
	regs->result = mfspr(SPRN_SIAR) && (is_marking(regs) || !sampled_user || !user_mode(regs));
}

static u64 data_address(const struct perf_event *event, const struct pt_regs *regs,
			unsigned int isa)
{
	bool valid = isa ? sier_of(regs) & SIER_SDAR_VALID : mmcra_of(regs) & MMCRA_SDSYNC;
	u64 address = mfspr(SPRN_SDAR);

	if (is_marking(regs) && !valid)
		return 0;
	return event->attr.exclude_kernel && is_kernel_addr(address) ? 0 : address;
}

#define HIT(level)	(PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, level))
#define NUMBER(level)	PERF_MEM_S(LVLNUM, level)
#define AWAY(hops)	(PERF_MEM_S(REMOTE, REMOTE) | PERF_MEM_S(HOPS, hops))
#define CLEAN		PERF_MEM_S(SNOOP, HIT)

static u64 power10_memory(unsigned int source)
{
	static const u64 kinds[8] = {
		[1] = HIT(LOC_RAM) | NUMBER(RAM),
		[2 ... 3] = PERF_MEM_S(LVL, HIT) | NUMBER(PMEM),
		[4] = HIT(REM_RAM1) | NUMBER(RAM) | AWAY(2),
		[5] = PERF_MEM_S(LVL, HIT) | NUMBER(PMEM) | PERF_MEM_S(REMOTE, REMOTE),
		[6] = HIT(REM_RAM2) | NUMBER(RAM) | AWAY(3),
		[7] = PERF_MEM_S(LVL, HIT) | NUMBER(PMEM) | PERF_MEM_S(REMOTE, REMOTE),
	};

	return kinds[source] | CLEAN;
}

/* From another core's cache, an odd source means that the line was modified. */
static u64 where_from(u64 sier, bool power10)
{
	unsigned int source = FIELD_GET(SIER_SOURCE, sier);
	u64 snoop = source & 1 ? PERF_MEM_S(SNOOP, HITM) : CLEAN;

	switch (FIELD_GET(SIER_LEVEL, sier)) {
	case LEVEL_L1:
		return HIT(L1) | NUMBER(L1) | CLEAN;
	case LEVEL_L2:
		return HIT(L2) | NUMBER(L2) | CLEAN;
	case LEVEL_L3:
		return HIT(L3) | NUMBER(L3) | CLEAN;
	case LEVEL_MEMORY:
		if (power10)
			return power10_memory(source);
		return CLEAN |
		       (source < 2 ? HIT(LOC_RAM) : source == 2 ? HIT(REM_RAM1) : HIT(REM_RAM2));
	case LEVEL_ON_CHIP:
		if (power10 ? source & 2 : source >= 2)
			return HIT(L3) | NUMBER(L3) | AWAY(0) | snoop;
		return HIT(L2) | NUMBER(L2) | AWAY(0) | snoop;
	case LEVEL_OFF_CHIP:
		if (!power10)
			return HIT(REM_CCE2) | snoop;
		return (source < 2 ? HIT(REM_CCE1) | AWAY(2) : HIT(REM_CCE2) | AWAY(3)) |
		       NUMBER(ANY_CACHE) | snoop;
	case LEVEL_MISS:
		return PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, L1);
	default:
		return PERF_MEM_S(LVL, NA);
	}
}

/* Only POWER10 reports larx and stcx., and leaves it to the sampling mode to say which. */
static u64 data_source(const struct pt_regs *regs, bool power10)
{
	unsigned int type = FIELD_GET(SIER_TYPE, sier_of(regs));
	unsigned int eligible = FIELD_GET(MMCRA_ELIGIBLE, mmcra_of(regs));
	bool atomic = power10 && type == TYPE_LARX_STCX;
	u64 from = where_from(sier_of(regs), power10);

	if (type == TYPE_LOAD || (atomic && eligible == ELIGIBLE_LOADS))
		return from | PERF_MEM_S(OP, LOAD);
	if (type == TYPE_STORE || (atomic && eligible == ELIGIBLE_STORES))
		return from | PERF_MEM_S(OP, STORE);
	return atomic ? from | PERF_MEM_S(OP, NA) : PERF_MEM_NA;
}

/* The threshold counter has timed the marked instruction. */
static void fill_weight(union perf_sample_weight *weight, u64 sample_type,
			const struct pt_regs *regs, bool power10)
{
	unsigned int type = FIELD_GET(SIER_TYPE, sier_of(regs));
	u64 mantissa = mmcra_of(regs) >> MMCRA_MANTISSA_SHIFT & (power10 ? 0xff : 0x7f);
	u64 cycles = mantissa << 2 * FIELD_GET(MMCRA_EXPONENT, mmcra_of(regs));

	if (type == TYPE_NONE || (type == TYPE_LARX_STCX && !power10))
		cycles = 0;

	weight->full = sample_type & PERF_SAMPLE_WEIGHT ? cycles : 0;
	if (sample_type & PERF_SAMPLE_WEIGHT)
		return;

	weight->var1_dw = cycles;
	if (power10) {
		weight->var2_w = FIELD_GET(SIER2_FINISH_CYCLES, mfspr(SPRN_SIER2));
		weight->var3_w = FIELD_GET(SIER2_DISPATCH_CYCLES, mfspr(SPRN_SIER2));
	}
}

/* SIAR may be of no marked instruction at all, or have strayed past the filter into the kernel. */
static bool has_usable_ip(const struct perf_event *event, struct pt_regs *regs, unsigned int isa)
{
	if (isa && is_marking(regs) && !(sier_of(regs) & SIER_SIAR_VALID))
		return false;
	return !event->attr.exclude_kernel || !is_kernel_addr(perf_instruction_pointer(regs));
}

/* The interrupt can come after the task has entered the kernel. */
static bool would_expose_kernel(const struct perf_event_attr *attr, struct pt_regs *regs)
{
	return attr->exclude_kernel && !user_mode(regs) &&
	       (attr->sample_type & PERF_SAMPLE_REGS_INTR ||
		(attr->sample_type & PERF_SAMPLE_CALLCHAIN && !attr->exclude_callchain_kernel));
}

static noinline enum xpmu_sample fill_sample(struct perf_event *event,
					     struct perf_sample_data *data, struct pt_regs *regs)
{
	const struct ppc_family *family = ppc_this_cpu()->family;
	unsigned int isa = family->isa;
	/* Each CPU has its own codes in SIER for the source, and its own threshold counter. */
	bool can_decode = isa && !family->is_architected;
	u64 wanted = event->attr.sample_type;

	if ((wanted & PERF_SAMPLE_IP && !has_usable_ip(event, regs, isa)) ||
	    would_expose_kernel(&event->attr, regs))
		return XPMU_SAMPLE_DROP;

	if (wanted & WANTS_ADDRESS) {
		data->addr = data_address(event, regs, isa);
		data->sample_flags |= PERF_SAMPLE_ADDR;
	}
	if (wanted & PERF_SAMPLE_DATA_SRC && can_decode) {
		data->data_src.val = data_source(regs, isa >= 310);
		data->sample_flags |= PERF_SAMPLE_DATA_SRC;
	}
	if (wanted & PERF_SAMPLE_WEIGHT_TYPE && can_decode) {
		fill_weight(&data->weight, wanted, regs, isa >= 310);
		data->sample_flags |= PERF_SAMPLE_WEIGHT_TYPE;
	}
	if (wanted & PERF_SAMPLE_BRANCH_STACK)
		perf_sample_save_brstack(data, event, ppc_read_branches(event), NULL);
	return XPMU_SAMPLE_TAKE;
}

enum xpmu_sample ppc_sample(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs **regs)
{
	/* Most samples have nothing to add, and nothing to hide. */
	if (!(event->attr.sample_type & WANTS_MORE) && !event->attr.exclude_kernel &&
	    !is_marking(*regs))
		return XPMU_SAMPLE_TAKE;
	return fill_sample(event, data, *regs);
}
