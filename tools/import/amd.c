// SPDX-License-Identifier: GPL-2.0
/* The kernel's folders for AMD's Zen cores. */
#include "arch-x86/amd.h"
#include "draft.h"

#define FIRST_FAMILY	0xf
#define LAST_FAMILY	0x2f
#define NR_MODELS	0x100
/* An identity is for so many models. */
#define BLOCK		16
#define MERGED_EVENT	0x003

static const struct xpmu_table common_maps = {
	.generic = { AMD_GENERIC_MAP }, .cache = { AMD_CACHE_MAP },
};

static const struct choice choices[] = {
	{ GENERIC(CACHE_REFERENCES), "l2_request_g1.all", "L2 cache" },
	{ GENERIC(CACHE_REFERENCES), "l2_request_g1.all_no_prefetch", "L2 cache" },
	{ GENERIC(CACHE_MISSES), "l2_cache_req_stat.ic_dc_miss_in_l2", "L2 cache" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "de_op_queue_empty" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "de_dis_uop_queue_empty_di0" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "ic_fetch_stall.ic_stall_dq_empty" },
	{ CACHE(L1D, READ, MISS), "l2_request_g1.all_dc", WITH_STORES },
	{ CACHE(L1D, READ, MISS), "l2_cache_accesses_from_dc_misses", WITH_STORES },
	{ CACHE(L1D, PREFETCH, ACCESS), "ls_hw_pf_dc_fills.all" },
	{ CACHE(DTLB, READ, ACCESS), "ls_l1_d_tlb_miss.all", "second level" },
	{ CACHE(DTLB, READ, MISS), "ls_l1_d_tlb_miss.all_l2_miss", WITH_STORES },
	{ CACHE(DTLB, READ, MISS), "l2_dtlb_misses", WITH_STORES },
	{ CACHE(ITLB, READ, ACCESS), "bp_l1_tlb_miss_l2_hit", "second-level hits" },
	{ CACHE(ITLB, READ, ACCESS), "bp_l1_tlb_miss_l2_tlb_hit", "second-level hits" },
	{ CACHE(ITLB, READ, MISS), "bp_l1_tlb_miss_l2_miss" },
	{ CACHE(ITLB, READ, MISS), "bp_l1_tlb_miss_l2_tlb_miss" },
	{ CACHE(ITLB, READ, MISS), "bp_l1_tlb_miss_l2_tlb_miss.all" },
};

static void identify_block(struct draft *draft, u32 family, u32 first)
{
	const char *source = import_format(draft->im, "AMD_MODELS(0x%x, 0x%02x)", family, first);
	unsigned int ours = 0;
	char id[32];

	for (u32 model = first; model < first + BLOCK; model++) {
		snprintf(id, sizeof(id), "AuthenticAMD-%u-%X", family, model);
		ours += mapfile_gives_us(draft->im, id, NULL);
	}

	if (ours == BLOCK)
		draft_identity(draft, (struct xpmu_id)AMD_MODELS(family, first), source);
	else if (ours)
		import_note(draft->im, NULL, ".ids: left out %s, of which the list has only some",
			    source);
}

static void read_event(struct draft *draft, const struct record *record)
{
	struct import *im = draft->im;
	u64 number = record_number(im, record, "EventCode", HEX, 0xfff);

	record_require(im, record, "EventCode");
	draft_event(draft, record, record_require(im, record, "EventName"),
		    AMD_EVENT(number) | record_number(im, record, "UMask", HEX, 0xff) << 8, 0);
}

static void fill(struct draft *draft)
{
	static const struct amd_model model = { .merged_event = AMD_EVENT(MERGED_EVENT) };
	struct xpmu_table *table = &draft->table;

	*table = (struct xpmu_table){
		.pmu_name	= "cpu",
		.source		= "Linux's pmu-events",
		.family		= &xpmu_amd_core,
		.counters	= AMD_COUNTERS(0, AMD_NR_COUNTERS - 1),
		.more_events	= true,
		.detail		= &model,
	};
	draft->header = "arch-x86/amd.h";
	draft_name(draft, NULL);

	for (u32 family = FIRST_FAMILY; family <= LAST_FAMILY && draft->im->rows.nr; family++)
		for (u32 first = 0; first < NR_MODELS; first += BLOCK)
			identify_block(draft, family, first);
	for (size_t i = 0; i < draft->im->events.nr; i++)
		read_event(draft, &draft->im->events.item[i]);
	draft_merge_events(draft);
	draft_vet_events(draft);

	draft_share_maps(draft, &common_maps, "AMD_GENERIC_MAP", "AMD_CACHE_MAP");
	draft_choose(draft, choices, ARRAY_SIZE(choices));
	import_note(draft->im, NULL,
		    ".counters, .merged_event and AMD_CACHE_MAP are Zen's; the list does not say");
}

static void write_lists(const struct draft *draft)
{
	fprintf(draft->im->out,
		"\nstatic const struct amd_model model = { .merged_event = AMD_EVENT(0x%03x) };\n",
		MERGED_EVENT);
}

static void write_fields(const struct draft *draft)
{
	write_field(draft, "pmu_name", "\"%s\"", draft->table.pmu_name);
	write_field(draft, "family", "&xpmu_amd_core");
	write_field(draft, "counters", "AMD_COUNTERS(0, %d)", AMD_NR_COUNTERS - 1);
	write_field(draft, "detail", "&model");
	write_field(draft, "more_events", "true");
}

const struct vendor amd_vendor = {
	.folder		= "x86",
	.digits		= 4,
	.fill		= fill,
	.write_lists	= write_lists,
	.write_fields	= write_fields,
};
