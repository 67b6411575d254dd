// SPDX-License-Identifier: GPL-2.0
/* Intel's perfmon files, and the kernel's copies of them. */
#include "intel.h"

#define NR_MODELS		0x100
#define NR_STEPPINGS		16
#define NEHALEM_LATENCY		0x100b
#define PEBS_ONLY		2
#define SHORTEST_LATENCY	3

/* The lists number the fixed counters in two ways and give them made-up codes, so names decide. */
static const struct xpmu_named_event fixed_events[] = {
	{ 0x00c0, "INST_RETIRED.ANY" },
	{ 0x003c, "CPU_CLK_UNHALTED.CORE" },
	{ 0x003c, "CPU_CLK_UNHALTED.THREAD" },
	{ 0x003c | EVTSEL_ANY, "CPU_CLK_UNHALTED.THREAD_ANY" },
	{ INTEL_REF_CYCLES, "CPU_CLK_UNHALTED.REF" },
	{ INTEL_REF_CYCLES, "CPU_CLK_UNHALTED.REF_TSC" },
};

static const u32 msr_of[INTEL_NR_RESOURCES] = {
	[INTEL_OFFCORE_0] = 0x1a6, [INTEL_OFFCORE_1] = 0x1a7, [INTEL_LATENCY] = 0x3f6,
	[INTEL_FRONTEND] = 0x3f7,
};

static const struct xpmu_table common_maps = { .generic = { INTEL_GENERIC_MAP } };

#define LOADS		"MEM_@(UOPS|INST)_RETIRED.?(ALL_)LOADS"
#define STORES		"MEM_@(UOPS|INST)_RETIRED.?(ALL_)STORES"
/* An offcore event's name has what is asked for, and then who answers. */
#define READS		"@(OFFCORE_RESPONSE|OCR).DEMAND_DATA_RD."
#define WRITES		"@(OFFCORE_RESPONSE|OCR).DEMAND_RFO."
#define ANYONE		"ANY_@(RESPONSE|LOCATION)"
#define BEYOND_CACHES	"@(ANY_LLC_MISS|L2_MISS.ANY|@(L3|LLC)_MISS?(.ANY_SNOOP|.ANY_RESPONSE))"

static const struct choice choices[] = {
	{ GENERIC(STALLED_CYCLES_FRONTEND), "UOPS_ISSUED.STALL_CYCLES" },
	{ CACHE(L1D, READ, ACCESS), LOADS },
	{ CACHE(L1D, READ, ACCESS), "L1D_CACHE.LD" },
	{ CACHE(L1D, READ, MISS), "L1D.REPL?(ACEMENT)", WITH_STORES },
	{ CACHE(L1D, READ, MISS), "MEM_@(UOPS_RETIRED.L1_MISS_LOADS|LOAD_UOPS_RETIRED.L1_MISS)" },
	{ CACHE(L1D, WRITE, ACCESS), STORES },
	{ CACHE(L1D, WRITE, ACCESS), "L1D_CACHE.ST" },
	{ CACHE(L1I, READ, ACCESS), "@(ICACHE.ACCESSES|L1I.READS)" },
	{ CACHE(L1I, READ, MISS), "@(ICACHE.MISSES|ICACHE_64B.IFTAG_MISS|L1I.MISSES)" },
	{ CACHE(LL, READ, ACCESS), READS ANYONE },
	{ CACHE(LL, READ, MISS), READS BEYOND_CACHES },
	{ CACHE(LL, WRITE, ACCESS), WRITES ANYONE },
	{ CACHE(LL, WRITE, MISS), WRITES BEYOND_CACHES },
	{ CACHE(DTLB, READ, ACCESS), LOADS },
	{ CACHE(DTLB, READ, MISS), "DTLB_LOAD_MISSES.@(ANY|MISS_CAUSES_A_WALK|WALK_COMPLETED)" },
	{ CACHE(DTLB, READ, MISS), "@(MEM_UOPS_RETIRED|DATA_TLB_MISSES).DTLB_MISS_@(LOADS|LD)" },
	{ CACHE(DTLB, WRITE, ACCESS), STORES },
	{ CACHE(DTLB, WRITE, MISS), "DTLB_STORE_MISSES.@(MISS_CAUSES_A_WALK|WALK_COMPLETED)" },
	{ CACHE(DTLB, WRITE, MISS), "@(MEM_UOPS_RETIRED|DATA_TLB_MISSES).DTLB_MISS_ST?(ORES)" },
	{ CACHE(DTLB, WRITE, MISS), "MEM_STORE_RETIRED.DTLB_MISS" },
	{ CACHE(ITLB, READ, ACCESS), "ITLB_MISSES.STLB_HIT", "STLB hits" },
	{ CACHE(ITLB, READ, ACCESS), "INSTRUCTION_RETIRED", "instructions" },
	{ CACHE(ITLB, READ, MISS), "ITLB_MISSES.@(MISS_CAUSES_A_WALK|WALK_COMPLETED)" },
	{ CACHE(ITLB, READ, MISS), "@(ITLB.MISS?(ES)|PAGE_WALKS.I_SIDE_WALKS)" },
	{ CACHE(BPU, READ, ACCESS), "BRANCH_INSTRUCTION_RETIRED" },
	{ CACHE(BPU, READ, MISS), "BRANCH_MISSES_RETIRED" },
};

static u64 flag(const struct draft *draft, const struct record *record, const char *key)
{
	return record_number(draft->im, record, key, DECIMAL, 0xff) != 0;
}

static u32 counter_set(const struct draft *draft, const struct record *record, const char *key)
{
	u64 numbers[XPMU_MAX_COUNTERS];
	size_t nr = record_numbers(draft->im, record, key, DECIMAL, 63, numbers,
				   ARRAY_SIZE(numbers));
	u32 set = 0;

	while (nr--)
		set |= numbers[nr] < INTEL_NR_PMCS ? BIT(numbers[nr]) : 0;
	return set;
}

/* Returns how many codes the event has: two if it can use either offcore MSR. */
static size_t read_codes(const struct draft *draft, const struct record *record, u64 codes[2])
{
	struct import *im = draft->im;
	u64 events[2] = {}, masks[2] = {};
	size_t nr_events = record_numbers(im, record, "EventCode", HEX, 0xff, events, 2);
	size_t nr_masks = record_numbers(im, record, "UMask", HEX, 0xff, masks, 2);
	u64 flags = record_number(im, record, "CounterMask", DECIMAL, 0xff) << 24 |
		    flag(draft, record, "Invert") * EVTSEL_INV |
		    flag(draft, record, "AnyThread") * EVTSEL_ANY |
		    flag(draft, record, "EdgeDetect") * EVTSEL_EDGE;

	record_require(im, record, "EventCode");
	codes[0] = events[0] | masks[0] << 8 | flags;
	codes[1] = events[nr_events > 1] | masks[nr_masks > 1] << 8 | flags;
	return codes[0] == codes[1] ? 1 : 2;
}

static void add_extra(struct draft *draft, const struct record *record, u64 code,
		      enum intel_resource resource, u64 value)
{
	struct intel *intel = draft->own;
	struct intel_extra *extra = intel->extras, *end = extra + intel->model.extras.nr;

	while (extra < end && extra->code != (code & X86_CODE))
		extra++;
	if (extra == intel->extras + INTEL_MOST_EXTRAS)
		import_fail(draft->im, &record->place, "over %d codes have an MSR",
			    INTEL_MOST_EXTRAS);
	if (extra < end && extra->resource != resource)
		import_fail(draft->im, &record->place, "MSRIndex: so far, 0x%llx has had MSR 0x%x",
			    extra->code, msr_of[extra->resource]);

	intel->model.extras.nr += extra == end;
	extra->code = code & X86_CODE;
	extra->resource = resource;
	extra->valid |= resource == INTEL_LATENCY ? 0xffff : value;
}

static enum intel_resource resource_of(u64 msr)
{
	enum intel_resource resource = INTEL_OFFCORE_0;

	while (resource < INTEL_NR_RESOURCES && msr_of[resource] != msr)
		resource++;
	return resource;
}

/* Leaves a code for each MSR, and returns how many; 0 if the family lacks the MSR. */
static size_t read_msrs(struct draft *draft, const struct record *record, u64 codes[2],
			size_t nr_codes, u64 value)
{
	u64 msrs[2] = {};
	size_t nr = record_numbers(draft->im, record, "MSRIndex", HEX, ~0U, msrs, 2);

	if (!msrs[0])
		return nr_codes;
	if (resource_of(msrs[0]) == INTEL_NR_RESOURCES ||
	    resource_of(msrs[nr - 1]) == INTEL_NR_RESOURCES)
		return 0;

	/* The kernel's copies drop the Atoms' second unit mask, which is 2. */
	if (nr_codes == 1 && msrs[nr - 1] == msr_of[INTEL_OFFCORE_1] &&
	    (codes[0] & X86_CODE) == 0x01b7)
		codes[1] = (codes[0] & ~EVTSEL_UMASK) | 0x0200;
	if (msrs[0] == msr_of[INTEL_OFFCORE_1])
		codes[0] = codes[1];

	add_extra(draft, record, codes[0], resource_of(msrs[0]), value);
	if (nr == 1)
		return 1;

	add_extra(draft, record, codes[1], resource_of(msrs[1]), value);
	return 2;
}

static enum intel_pebs_kind kind_of(const struct draft *draft, const struct record *record,
				    const char *name)
{
	u64 msrs[2] = {};

	record_numbers(draft->im, record, "MSRIndex", HEX, ~0U, msrs, 2);
	if (msrs[0] == msr_of[INTEL_LATENCY])
		return INTEL_PEBS_LOAD_LATENCY;
	if (strcasestr(name, ".PRECISE_STORE"))
		return INTEL_PEBS_PRECISE_STORE;
	if (!flag(draft, record, "Data_LA"))
		return INTEL_PEBS_PLAIN;
	return strcasestr(name, "STORE") ? INTEL_PEBS_STORE_ADDRESS : INTEL_PEBS_LOAD_ADDRESS;
}

static void read_fixed_event(struct draft *draft, const struct record *record, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(fixed_events); i++) {
		if (!strcasecmp(name, fixed_events[i].name)) {
			draft_event(draft, record, name, fixed_events[i].code, 0);
			return;
		}
	}
	draft_leave_out(draft, record, name, "the family's fixed counters do not have it");
}

/* Some releases of the lists have no Counter, or number the fixed counters from 32. */
static bool is_fixed(const struct draft *draft, const struct record *record)
{
	u64 codes[2] = {};

	if (strcasestr(record_text(draft->im, record, "Counter") ?: "", "Fixed"))
		return true;
	record_numbers(draft->im, record, "EventCode", HEX, 0xff, codes, 2);
	return !codes[0] && !counter_set(draft, record, "Counter");
}

static void read_general_event(struct draft *draft, const struct record *record, const char *name)
{
	struct intel *intel = draft->own;
	u64 codes[2], value = record_number(draft->im, record, "MSRValue", HEX, ~0ULL);
	size_t nr = read_msrs(draft, record, codes, read_codes(draft, record, codes), value);
	u32 counters = counter_set(draft, record, "Counter");
	u32 all_counters = counter_set(draft, record, "CounterHTOff") ?: counters;

	if (!nr || record_number(draft->im, record, "UMaskExt", HEX, ~0ULL) ||
	    flag(draft, record, "Equal")) {
		draft_leave_out(draft, record, name, "the family lacks its register or field");
		return;
	}

	if (!all_counters && record_text(draft->im, record, "Counter")) {
		draft_leave_out(draft, record, name, "the family lacks its counters");
		return;
	}

	/* A bare OFFCORE_RESPONSE stands for its whole kind, and would count nothing. */
	if (!value && !strcasecmp(name, "OFFCORE_RESPONSE"))
		return;
	if (!draft_event(draft, record, name, codes[0], value))
		return;

	intel->counters |= counters;
	intel->all_counters |= all_counters;
	for (size_t i = 0; i < nr; i++)
		intel->facts[intel->nr_facts++] = (struct intel_fact){
			codes[i], record, name, all_counters,
			!intel->has_adaptive_pebs &&
			(flag(draft, record, "PEBS") || flag(draft, record, "Precise")),
			record_number(draft->im, record, "PEBS", DECIMAL, 0xff) == PEBS_ONLY,
			kind_of(draft, record, name),
		};
}

static void read_events(struct draft *draft)
{
	struct import *im = draft->im;
	size_t errata = 0;

	for (size_t i = 0; i < im->events.nr; i++) {
		const struct record *record = &im->events.item[i];
		const char *name = record_require(im, record, "EventName");

		if (flag(draft, record, "Deprecated"))
			continue;

		errata += record_text(im, record, "Errata") &&
			  strcmp(record_text(im, record, "Errata"), "0") != 0;
		if (is_fixed(draft, record))
			read_fixed_event(draft, record, name);
		else
			read_general_event(draft, record, name);
	}
	if (errata)
		import_note(im, NULL, ".errata and .quirks: the list cites errata for %zu events",
			    errata);
}

static const struct intel_extra *find_extra(const struct intel *intel, enum intel_resource resource)
{
	for (unsigned int i = 0; i < intel->model.extras.nr; i++)
		if (intel->extras[i].resource == resource)
			return &intel->extras[i];
	return NULL;
}

/*
 * Haswell brought it, with data addresses, and so did Silvermont, with offcore events but
 * no load latency. The driver asks the CPU too, but `xpmu plan` has only the table.
 */
static bool has_eventing_ip(const struct intel *intel)
{
	for (size_t i = 0; i < intel->nr_facts; i++)
		if (intel->facts[i].kind == INTEL_PEBS_LOAD_ADDRESS ||
		    intel->facts[i].kind == INTEL_PEBS_STORE_ADDRESS)
			return true;
	return find_extra(intel, INTEL_OFFCORE_0) && !find_extra(intel, INTEL_LATENCY);
}

static void find_features(struct draft *draft)
{
	const struct intel *intel = draft->own;

	for (size_t i = 0; i < draft->nr_events; i++) {
		const struct xpmu_named_event *event = &draft->events[i].row;

		if (event->code & EVTSEL_ANY)
			draft->table.features |= INTEL_HAS_ANY_THREAD;
		if (!strcasecmp(event->name, "RTM_RETIRED.START"))
			draft->table.features |= INTEL_HAS_TSX;
	}

	for (size_t i = 0; i < intel->nr_facts; i++)
		if (intel->facts[i].is_precise)
			draft->table.features |= INTEL_HAS_PEBS;
	if (draft->table.features & INTEL_HAS_PEBS && has_eventing_ip(intel))
		draft->table.features |= INTEL_HAS_EVENTING_IP;
}

#define SET_FAMILY(variable)	(table->family = &(variable), intel->family = #variable)

static void choose_family(struct draft *draft)
{
	struct xpmu_table *table = &draft->table;
	struct intel *intel = draft->own;
	const struct intel_extra *latency = find_extra(intel, INTEL_LATENCY);
	bool is_nehalem = latency && latency->code == NEHALEM_LATENCY;

	if (find_extra(intel, INTEL_FRONTEND))
		SET_FAMILY(xpmu_intel_skylake);
	else if (table->features & INTEL_HAS_TSX)
		SET_FAMILY(xpmu_intel_haswell);
	else if (intel->model.extras.nr)
		SET_FAMILY(xpmu_intel_nehalem);
	else
		SET_FAMILY(xpmu_intel_v3);

	table->resources.item = is_nehalem ? xpmu_intel_per_core : xpmu_intel_per_thread;
	table->resources.nr = INTEL_NR_RESOURCES;
	if (intel->model.extras.nr && !latency)
		import_note(draft->im, NULL,
			    ".resources: xpmu_intel_per_module, if this Atom's cores share their offcore MSRs");
	intel->model.sources = is_nehalem ? INTEL_SOURCES_NEHALEM :
			       table->family == &xpmu_intel_skylake ? INTEL_SOURCES_SKYLAKE :
								      INTEL_SOURCES_SANDYBRIDGE;
}

static void count_counters(struct draft *draft)
{
	struct intel *intel = draft->own;

	if (!intel->counters) {
		import_note(draft->im, NULL,
			    ".counters and .rules: the list does not say; every CPU has two counters");
		intel->counters = GENMASK(1, 0);
	}
	draft->table.counters = INTEL_COUNTERS(32 - __builtin_clz(intel->counters));

	/* The Atoms have PEBS on one counter, and no load latency. */
	intel->model.pebs_counters = find_extra(intel, INTEL_LATENCY) ? INTEL_PMCS(0, 3) :
									INTEL_PMC(0);
}

/* As aligned runs, for that is what a mask can say. */
static void add_steppings(struct draft *draft, u32 model, u32 steppings)
{
	while (steppings) {
		u32 first = __ffs(steppings), nr = NR_STEPPINGS / 2, mask;

		while (first % nr || ~steppings & GENMASK(first + nr - 1, first))
			nr /= 2;
		steppings &= ~GENMASK(first + nr - 1, first);
		mask = NR_STEPPINGS - nr;
		draft_identity(draft, (struct xpmu_id)INTEL_STEPPING(model, first, mask),
			       import_format(draft->im, "INTEL_STEPPING(0x%02x, 0x%x, 0x%x)", model,
					     first, mask));
	}
}

static void identify(struct draft *draft)
{
	char id[32], short_id[32];

	for (u32 model = 0; model < NR_MODELS && draft->im->rows.nr; model++) {
		u32 steppings = 0;

		snprintf(short_id, sizeof(short_id), "GenuineIntel-6-%X", model);
		for (u32 stepping = 0; stepping < NR_STEPPINGS; stepping++) {
			snprintf(id, sizeof(id), "GenuineIntel-6-%X-%X", model, stepping);
			steppings |= mapfile_gives_us(draft->im, id, short_id) ? BIT(stepping) : 0;
		}

		if (steppings == GENMASK(NR_STEPPINGS - 1, 0))
			draft_identity(draft, (struct xpmu_id)INTEL_MODEL(model),
				       import_format(draft->im, "INTEL_MODEL(0x%02x)", model));
		else
			add_steppings(draft, model, steppings);
	}
	if (!mapfile_find_ours(draft->im))
		import_note(draft->im, NULL,
			    ".ids: no mapfile.csv names the list; give one as a FILE, or add INTEL_MODEL()s");
}

/* `perf mem` asks for these two by name. */
static void add_memory_events(struct draft *draft)
{
	const struct intel *intel = draft->own;
	const struct intel_extra *latency = find_extra(intel, INTEL_LATENCY);

	if (!latency || !(draft->table.features & INTEL_HAS_PEBS))
		return;
	draft_event(draft, NULL, "mem-loads", latency->code, SHORTEST_LATENCY);

	for (size_t i = 0; i < intel->nr_facts; i++) {
		const struct intel_fact *fact = &intel->facts[i];

		if (fact->kind == INTEL_PEBS_PRECISE_STORE ||
		    (fact->kind == INTEL_PEBS_STORE_ADDRESS &&
		     strcasestr(fact->name, ".ALL_STORES"))) {
			draft_event(draft, NULL, "mem-stores", fact->code, 0);
			return;
		}
	}
}

static void note_the_rest(struct draft *draft)
{
	const struct intel *intel = draft->own;
	struct import *im = draft->im;

	if (draft->table.features & INTEL_HAS_ANY_THREAD && intel->all_counters == GENMASK(3, 0) &&
	    intel->model.sources != INTEL_SOURCES_NEHALEM)
		import_note(im, NULL,
			    ".rules: the list does not say what fits PMC4 to PMC7, with SMT off");
	if (find_extra(intel, INTEL_OFFCORE_0))
		import_note(im, NULL,
			    ".extras: only bits that listed events use are valid; there may be more");
	if (draft->table.features & INTEL_HAS_PEBS) {
		import_note(im, NULL, ".pebs_counters and .sources are guesses");
		import_note(im, NULL, ".precise_cycles: without it, cycles:p is refused");
	}
	if (intel->has_adaptive_pebs)
		import_note(im, NULL, ".features: no PEBS, for the family cannot read this CPU's");
	import_note(im, NULL, "the list does not describe the LBR or perf's topdown events");
}

static void fill(struct draft *draft)
{
	struct intel *intel = import_alloc(draft->im, 1, sizeof(*intel));
	struct xpmu_table *table = &draft->table;

	intel->facts = import_alloc(draft->im, 2 * draft->im->events.nr, sizeof(*intel->facts));
	intel->model.extras.item = intel->extras;
	draft->own = intel;
	draft->header = "arch-x86/intel.h";
	table->pmu_name = "cpu";
	table->source = "Intel's perfmon list";
	table->more_events = true;
	table->detail = &intel->model;

	/* It came with these events, on Ice Lake and on Tremont. */
	intel->has_adaptive_pebs = import_first_with(draft->im, "EventName", "TOPDOWN");

	draft_name(draft, NULL);
	read_events(draft);
	draft_merge_events(draft);
	find_features(draft);
	choose_family(draft);
	count_counters(draft);
	identify(draft);
	intel_draw_rules(draft);
	add_memory_events(draft);
	draft_vet_events(draft);

	draft_share_maps(draft, &common_maps, "INTEL_GENERIC_MAP", NULL);
	draft_choose(draft, choices, ARRAY_SIZE(choices));
	note_the_rest(draft);
}

const struct vendor intel_vendor = {
	.folder		= "x86",
	.digits		= 4,
	.fill		= fill,
	.write_lists	= intel_write_lists,
	.write_fields	= intel_write_fields,
};
