// SPDX-License-Identifier: GPL-2.0
/* The kernel's folders for POWER8 and later. Their codes hold their own constraints. */
#include "arch-ppc/isa207.h"
#include "draft.h"

#define NR_VERSIONS	0x100

/* Each with a processor version that has it; the newest comes last. */
static const struct family {
	const struct ppc_family *family;
	const char *name;
	u32 version;
} families[] = {
	{ &isa207_family, "isa207_family", 0x004d },
	{ &isa300_family, "isa300_family", 0x004e },
	{ &isa310_family, "isa310_family", 0x0080 },
	{ &isa310_family, "isa310_family", 0x0082 },
};

static const struct choice choices[] = {
	{ GENERIC(CPU_CYCLES), "any-pmc-cycles" },
	{ GENERIC(INSTRUCTIONS), "any-pmc-instructions" },
	{ GENERIC(CACHE_REFERENCES), "PM_LD_REF_L1", "L1 loads only" },
	{ GENERIC(CACHE_MISSES), "PM_LD_MISS_L1_FIN", "L1 loads only" },
	{ GENERIC(CACHE_MISSES), "PM_LD_MISS_L1", "L1 loads only" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "PM_BRU_FIN", "speculative" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "PM_BR_CMPL" },
	{ GENERIC(BRANCH_MISSES), "PM_BR_MPRED_CMPL" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "PM_GCT_NOSLOT_CYC" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "PM_ICT_NOSLOT_CYC" },
	{ GENERIC(STALLED_CYCLES_BACKEND), "PM_CMPLU_STALL" },
	{ CACHE(L1D, READ, ACCESS), "PM_LD_REF_L1" },
	{ CACHE(L1D, READ, MISS), "PM_LD_MISS_L1_FIN" },
	{ CACHE(L1D, READ, MISS), "PM_LD_MISS_L1" },
	{ CACHE(L1D, WRITE, MISS), "PM_ST_MISS_L1" },
	{ CACHE(L1D, PREFETCH, ACCESS), "PM_L1_PREF" },
	{ CACHE(L1I, READ, ACCESS), "PM_INST_FROM_L1" },
	{ CACHE(L1I, READ, MISS), "PM_L1_ICACHE_MISS" },
	{ CACHE(LL, READ, ACCESS), "PM_DATA_FROM_L3", "hits only" },
	{ CACHE(LL, READ, MISS), "PM_DATA_FROM_L3MISS" },
	{ CACHE(DTLB, READ, MISS), "PM_DTLB_MISS", WITH_STORES },
	{ CACHE(ITLB, READ, MISS), "PM_ITLB_MISS" },
	{ CACHE(BPU, READ, ACCESS), "PM_BR_CMPL" },
	{ CACHE(BPU, READ, MISS), "PM_BR_MPRED_CMPL" },
};

static bool is_for_version(struct import *im, u32 version)
{
	char id[16];

	snprintf(id, sizeof(id), "0x%04x0000", version);
	return mapfile_gives_us(im, id, NULL);
}

static const struct family *choose_family(struct import *im)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		if (is_for_version(im, families[i].version))
			return &families[i];

	import_note(im, NULL, ".family: mapfile.csv names no CPU that we know; this is POWER10's");
	return &families[ARRAY_SIZE(families) - 1];
}

static void read_event(struct draft *draft, const struct record *record)
{
	struct import *im = draft->im;

	record_require(im, record, "EventCode");
	draft_event(draft, record, record_require(im, record, "EventName"),
		    record_number(im, record, "EventCode", HEX, ~0ULL), 0);
}

static void fill(struct draft *draft)
{
	struct import *im = draft->im;
	const struct family *family = choose_family(im);

	draft->table = (struct xpmu_table){
		ISA207_TABLE(*family->family), .source = "Linux's pmu-events",
	};
	draft->own = (void *)family;
	draft->header = "arch-ppc/isa207.h";
	draft_name(draft, NULL);

	for (u32 version = 0; version < NR_VERSIONS; version++)
		if (is_for_version(im, version))
			draft_identity(draft, (struct xpmu_id)PPC_PVR(version),
				       import_format(im, "PPC_PVR(0x%04x)", version));
	for (size_t i = 0; i < im->events.nr; i++)
		read_event(draft, &im->events.item[i]);
	draft_merge_events(draft);
	/* A list may have these only in forms that are tied to one counter. */
	draft_event(draft, NULL, "any-pmc-cycles", ISA207_CYCLES, 0);
	draft_event(draft, NULL, "any-pmc-instructions", ISA207_INSTRUCTIONS, 0);
	draft_vet_events(draft);

	draft_choose(draft, choices, ARRAY_SIZE(choices));
	import_note(im, NULL, ".errata: the list does not say");
	import_note(im, NULL, ".synonyms: without them, nothing moves to PMC5 and PMC6");
}

static void write_fields(const struct draft *draft)
{
	const struct family *family = draft->own;

	fprintf(draft->im->out, "\tISA207_TABLE(%s),\n", family->name);
}

const struct vendor power_vendor = {
	.folder		= "ppc",
	.digits		= 5,
	.fill		= fill,
	.write_fields	= write_fields,
};
