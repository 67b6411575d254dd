// SPDX-License-Identifier: GPL-2.0
/* Arm's pmu/ files in ARM-software/data, and the kernel's folders under arm64/. */
#include <stdlib.h>

#include "arch-armv7/armv6.h"
#include "arch-armv7/family.h"
#include "draft.h"

#define NR_CODES	0x100
#define SW_INCR		0x00
#define L1D_CACHE	0x04
#define INST_RETIRED	0x08
#define RETURN_RETIRED	0x0e
#define CPU_CYCLES	0x11
#define BR_PRED		0x12
#define FIRST_OWN_CODE	0x40

#define ARM11_FIRST_CALL	0x23
#define ARM11_LAST_CALL		0x26

/* An implementer and a part, as Arm's "cpuid" has them */
#define ARM11_MPCORE	0x41b02
#define ARM1136		0x41b36
#define ARM1156		0x41b56
#define CORTEX_A5	0x41c05
#define CORTEX_A9	0x41c09

/**
 * struct arm - what the list says of the core
 * @head: NULL for a folder of the kernel's
 * @cpuid: 0 if it is not known
 * @version: of the architecture
 * @family: the name of its variable
 * @standard_names: those of the import's standard events
 * @listed: by code
 * @missing: room for the table's
 */
struct arm {
	const struct record *head;
	u32 cpuid;
	int version;
	const char *family;
	const char **standard_names;
	const struct record *listed[NR_CODES];
	u64 missing[NR_CODES];
};

static const struct xpmu_table arm11_maps = {
	.generic = { ARMV6_GENERIC_MAP }, .cache = { ARMV6_CACHE_MAP },
};

static const struct xpmu_table armv7_maps = {
	.generic = { ARMV7_GENERIC_MAP }, .cache = { ARMV7_CACHE_MAP },
};

static const struct choice choices[] = {
	{ GENERIC(INSTRUCTIONS), "INST_RETIRED" },
	{ GENERIC(INSTRUCTIONS), "INST_RENAMED", "renamed, not retired" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "BR_RETIRED" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "PC_WRITE_RETIRED", "any write to the PC" },
	{ GENERIC(BRANCH_INSTRUCTIONS), "PC_WRITE_SPEC", "speculative" },
	{ GENERIC(BUS_CYCLES), "BUS_CYCLES" },
	{ GENERIC(STALLED_CYCLES_FRONTEND), "STALL_FRONTEND" },
	{ GENERIC(STALLED_CYCLES_BACKEND), "STALL_BACKEND" },
	{ CACHE(L1D, READ, ACCESS), "L1D_CACHE_RD" },
	{ CACHE(L1D, READ, ACCESS), "L1D_CACHE", WITH_STORES },
	{ CACHE(L1D, WRITE, ACCESS), "L1D_CACHE_WR" },
	{ CACHE(L1D, WRITE, ACCESS), "L1D_CACHE", WITH_LOADS },
	{ CACHE(L1D, READ, MISS), "L1D_CACHE_REFILL_RD" },
	{ CACHE(L1D, READ, MISS), "L1D_CACHE_REFILL", WITH_STORES },
	{ CACHE(L1D, WRITE, MISS), "L1D_CACHE_REFILL_WR" },
	{ CACHE(L1D, WRITE, MISS), "L1D_CACHE_REFILL", WITH_LOADS },
	{ CACHE(L1I, READ, ACCESS), "L1I_CACHE" },
	{ CACHE(LL, READ, ACCESS), "LL_CACHE_RD" },
	{ CACHE(LL, READ, MISS), "LL_CACHE_MISS_RD" },
	{ CACHE(LL, READ, ACCESS), "L2D_CACHE_RD" },
	{ CACHE(LL, READ, ACCESS), "L2D_CACHE", WITH_STORES },
	{ CACHE(LL, WRITE, ACCESS), "L2D_CACHE_WR" },
	{ CACHE(LL, WRITE, ACCESS), "L2D_CACHE", WITH_LOADS },
	{ CACHE(LL, READ, MISS), "L2D_CACHE_REFILL_RD" },
	{ CACHE(LL, READ, MISS), "L2D_CACHE_REFILL", WITH_STORES },
	{ CACHE(LL, WRITE, MISS), "L2D_CACHE_REFILL_WR" },
	{ CACHE(LL, WRITE, MISS), "L2D_CACHE_REFILL", WITH_LOADS },
	{ CACHE(DTLB, READ, MISS), "L1D_TLB_REFILL_RD" },
	{ CACHE(DTLB, READ, MISS), "L1D_TLB_REFILL", WITH_STORES },
	{ CACHE(DTLB, WRITE, MISS), "L1D_TLB_REFILL_WR" },
	{ CACHE(DTLB, WRITE, MISS), "L1D_TLB_REFILL", WITH_LOADS },
};

/* perf pads a MIDR to 64 bits. */
bool arm_is_midr(const char *pattern)
{
	char *end;

	return strlen(pattern) == strlen("0x") + 16 && strtoull(pattern, &end, 16) <= ~0U && !*end;
}

static const char *head_text(const struct draft *draft, const char *key)
{
	const struct arm *arm = draft->own;

	return arm->head ? record_text(draft->im, arm->head, key) : NULL;
}

static bool starts_with(const char *text, const char *start)
{
	return text && !strncasecmp(text, start, strlen(start));
}

static void read_head(struct draft *draft)
{
	struct import *im = draft->im;
	struct arm *arm = draft->own;
	const char *architecture;

	if (im->heads.nr > 1)
		import_fail(im, &im->heads.item[1].place,
			    "this is a second core's list, beside %s; a table describes one",
			    im->heads.item[0].place.file);
	arm->head = im->heads.nr ? im->heads.item : NULL;
	arm->version = 8;
	if (!arm->head)
		return;

	arm->cpuid = record_number(im, arm->head, "cpuid", HEX, 0xfffff);
	architecture = head_text(draft, "architecture") ?: "";
	if (!starts_with(architecture, "armv") || !strchr("6789", architecture[4] ?: '?'))
		import_fail(im, &arm->head->place,
			    "architecture: '%.40s' is none of armv6, armv7, armv8 and armv9",
			    architecture);
	if (arm->cpuid == ARM11_MPCORE || strcasestr(architecture, "-m"))
		import_fail(im, &arm->head->place, "xpmu has no family for this core's PMU");
	arm->version = architecture[4] - '0';
}

static void index_standard_events(struct draft *draft)
{
	struct import *im = draft->im;
	struct arm *arm = draft->own;

	if (im->standard.nr > IMPORT_EVENTS)
		import_fail(im, &im->standard.item[IMPORT_EVENTS].place,
			    "there are more than %d events", IMPORT_EVENTS);

	arm->standard_names = import_alloc(im, im->standard.nr, sizeof(*arm->standard_names));
	for (size_t i = 0; i < im->standard.nr; i++)
		arm->standard_names[i] = record_text(im, &im->standard.item[i], "EventName") ?:
					 record_text(im, &im->standard.item[i], "MetricName") ?: "";
}

/* The record that has an event's name and code. */
static const struct record *definition_of(const struct draft *draft, const struct record *record)
{
	struct import *im = draft->im;
	const struct arm *arm = draft->own;
	const char *name = record_text(im, record, "ArchStdEvent");

	if (!name)
		return record;

	for (size_t i = 0; i < im->standard.nr; i++)
		if (!strcasecmp(arm->standard_names[i], name))
			return &im->standard.item[i];
	import_fail(im, &record->place,
		    "ArchStdEvent: %.40s is unknown; import the folder from where it is in its tree",
		    name);
}

/* Arm's lists for the ARM11 are all the same, and say only in words which core has what. */
static bool is_absent(const struct draft *draft, const struct record *record, u64 code)
{
	const char *description = record_text(draft->im, record, "description") ?: "";
	const struct arm *arm = draft->own;

	/* The events for calls and returns came later, which the list does not say at all. */
	if (arm->cpuid == ARM1136 && code >= ARM11_FIRST_CALL && code <= ARM11_LAST_CALL)
		return true;
	return !strcasecmp(description, "Reserved") ||
	       (strstr(description, "(ARM1156 only)") && arm->cpuid != ARM1156);
}

static void read_event(struct draft *draft, const struct record *record)
{
	struct import *im = draft->im;
	struct arm *arm = draft->own;
	const struct record *source = definition_of(draft, record);
	const char *name = record_text(im, source, arm->head ? "name" : "EventName");
	const char *key = arm->head ? "code" : "EventCode";
	u64 code = record_number(im, source, key, arm->head ? DECIMAL : HEX, 0xffff);

	if (record_text(im, source, "MetricExpr"))
		return;
	/* Arm also lists signals that only the trace unit sees. */
	if (!record_text(im, source, key)) {
		draft_leave_out(draft, record, name ?: "an event", "it has no code");
		return;
	}

	name = name ?: import_format(im, "EVENT_%02llX", code);
	if (code >= (arm->version == 6 ? NR_CODES : ARMV7_CCNT)) {
		draft_leave_out(draft, record, name, "its code is too high for the family");
	} else if (is_absent(draft, record, code)) {
		draft_leave_out(draft, record, name, "this core lacks it");
	} else {
		/* The core counts it even if its name is of no use. */
		arm->listed[code] = record;
		draft_event(draft, record, name, code, 0);
	}
}

/* Arm's lists say "pmuv2" of the Cortex-A8 and A9 too. PMUv2 requires one of its new events. */
static bool is_pmuv1(const struct draft *draft)
{
	const struct xpmu_event_list *v2 = &armv7_pmuv2.events;
	const struct arm *arm = draft->own;

	if (arm->version > 7)
		return false;
	if (starts_with(head_text(draft, "pmu_architecture"), "pmuv1"))
		return true;

	for (unsigned int i = armv7_pmuv1.events.nr; i < v2->nr; i++)
		if (arm->listed[v2->item[i].code])
			return false;
	import_note(draft->im, NULL,
		    ".family: the list has none of PMUv2's events, so the table is for PMUv1");
	return true;
}

#define SET_FAMILY(variable) \
	(draft->table.family = &(variable), ((struct arm *)draft->own)->family = #variable)

static void choose_family(struct draft *draft)
{
	const struct arm *arm = draft->own;

	draft->header = arm->version == 6 ? "arch-armv7/armv6.h" : "arch-armv7/family.h";
	if (arm->version == 6)
		SET_FAMILY(armv6_arm11);
	else if (is_pmuv1(draft))
		SET_FAMILY(armv7_pmuv1);
	else if (arm->cpuid == CORTEX_A5 ||
		 starts_with(head_text(draft, "architecture"), "armv7-r"))
		SET_FAMILY(armv7_pmuv2_no_hyp);
	else
		SET_FAMILY(armv7_pmuv2);

	if (arm->version > 7)
		import_note(draft->im, NULL,
			    ".family: it needs a 32-bit kernel, and an ARMv7 PMU in the device tree");
}

static void add_identity(struct draft *draft, u32 implementer, u32 part)
{
	struct import *im = draft->im;

	if (draft->table.family == &armv6_arm11)
		draft_identity(draft, (struct xpmu_id)ARMV6_MIDR(part),
			       import_format(im, "ARMV6_MIDR(0x%03x)", part));
	else
		draft_identity(draft, (struct xpmu_id)ARMV7_MIDR(implementer, part),
			       import_format(im, "ARMV7_MIDR(0x%02x, 0x%03x)", implementer, part));
}

static void identify(struct draft *draft)
{
	const struct arm *arm = draft->own;
	struct import *im = draft->im;
	const char *cpu = draft_word(draft, head_text(draft, "cpu") ?: "", '_');

	if (!*cpu)
		cpu = draft_word(draft, draft->table.name, '_');
	if (arm->version == 6 && starts_with(cpu, "arm"))
		cpu = import_format(im, "%.4s", cpu + strlen("arm"));
	draft->table.pmu_name = import_format(im, "armv%d_%s", arm->version, cpu);

	if (arm->cpuid)
		add_identity(draft, arm->cpuid >> 12, arm->cpuid & 0xfff);
	for (size_t i = 0; i < im->rows.nr && !arm->head; i++) {
		u32 midr = strtoull(im->rows.item[i].pattern, NULL, 16);

		if (im->rows.item[i].is_ours && arm_is_midr(im->rows.item[i].pattern))
			add_identity(draft, midr >> 24, midr >> 4 & 0xfff);
	}
}

static void count_counters(struct draft *draft)
{
	const struct arm *arm = draft->own;
	u64 nr = arm->head ? record_number(draft->im, arm->head, "counters", DECIMAL, 31) : 0;

	if (!nr && arm->version > 6)
		import_note(draft->im, NULL,
			    ".counters is a guess, for xpmu plan; the driver asks the core");
	nr = nr ?: arm->version > 7 ? 6 : 4;
	if (nr > ARMV7_MAX_EVENT_COUNTERS) {
		import_note(draft->im, NULL, ".counters: xpmu can use %d of the %llu",
			    ARMV7_MAX_EVENT_COUNTERS, nr);
		nr = ARMV7_MAX_EVENT_COUNTERS;
	}
	draft->table.counters = arm->version == 6 ? ARMV6_COUNTERS : ARMV7_COUNTERS(nr);
}

static bool is_missing(const struct draft *draft, u64 code)
{
	const struct arm *arm = draft->own;

	if (arm->version == 6)
		return !arm->listed[code] && code != ARMV6_CYCLES;
	if (arm->cpuid == CORTEX_A9 && (code == INST_RETIRED || code == RETURN_RETIRED)) {
		import_note(draft->im, NULL, ".missing: 0x%02llx is listed, but not in the manual",
			    code);
		return true;
	}
	/* The architecture requires these two, and some lists forget them. */
	return !arm->listed[code] && code != SW_INCR && code != CPU_CYCLES;
}

static void find_missing(struct draft *draft)
{
	const struct xpmu_event_list *common = &draft->table.family->events;
	struct xpmu_table *table = &draft->table;
	struct arm *arm = draft->own;

	/*
	 * Some of the kernel's folders have only the core's own events, and one file has only
	 * one topic. Every core has these three, which are of three topics.
	 */
	table->more_events = !arm->head &&
			     !(arm->listed[L1D_CACHE] && arm->listed[CPU_CYCLES] &&
			       arm->listed[BR_PRED]);
	if (table->more_events) {
		import_note(draft->im, NULL,
			    ".missing: the list does not say which common events the core lacks");
		return;
	}

	table->missing.item = arm->missing;
	for (unsigned int i = 0; i < common->nr; i++)
		if (is_missing(draft, common->item[i].code))
			arm->missing[table->missing.nr++] = common->item[i].code;
}

/* The recommended names came with PMUv2. Arm's lists put them on older cores' codes too. */
static void drop_later_names(struct draft *draft)
{
	size_t nr = 0;

	for (size_t i = 0; i < draft->nr_events; i++) {
		struct event *event = &draft->events[i];

		if (event->row.code < FIRST_OWN_CODE ||
		    !record_number(draft->im, event->record, "recommended", DECIMAL, 1))
			continue;
		event->row.name = import_format(draft->im, "EVENT_%02llX", event->row.code);
		nr++;
	}
	if (nr)
		import_note(draft->im, NULL, ".events: dropped %zu names of later cores", nr);
}

static bool is_common(const struct draft *draft, const struct event *event)
{
	const struct xpmu_event_list *common = &draft->table.family->events;
	bool found = false;

	for (unsigned int i = 0; i < common->nr; i++) {
		const struct xpmu_named_event *ours = &common->item[i];

		if (ours->code == event->row.code)
			found = true;
		else if (event->row.code < FIRST_OWN_CODE &&
			 !strcasecmp(ours->name, event->row.name))
			import_fail(draft->im, &event->record->place,
				    "%s is 0x%02llx in the architecture, and 0x%02llx here",
				    ours->name, ours->code, event->row.code);
	}
	return found;
}

/* The maps go by names, so a wrong one would have a generic event count something else. */
static void drop_wrong_name(const struct draft *draft, struct event *event)
{
	struct xpmu_named_event *row = &event->row;
	struct import *im = draft->im;

	if (!arm_is_misnamed(row->code, row->name, record_text(im, event->record, "description")))
		return;

	import_note(im, &event->record->place,
		    "0x%02llx is not called %s: its description is of another event", row->code,
		    row->name);
	row->name = import_format(im, "EVENT_%02llX", row->code);
}

/* The family has names for its own. */
static void keep_own_events(struct draft *draft)
{
	const struct arm *arm = draft->own;
	size_t kept = 0, unnamed = 0;

	for (size_t i = 0; i < draft->nr_events; i++) {
		struct event *event = &draft->events[i];
		const struct record *other = arm->listed[event->row.code];
		struct import *im = draft->im;

		if (arm->head && strcasecmp(record_text(im, other, "name") ?: "",
					    record_text(im, event->record, "name") ?: "") != 0)
			import_fail(im, &event->record->place,
				    "code 0x%02llx has another name at %s:%u", event->row.code,
				    other->place.file, other->place.line);
		if (is_common(draft, event))
			continue;

		drop_wrong_name(draft, event);
		if (arm->cpuid == CORTEX_A9 && !strcmp(event->row.name, "EVENT_68"))
			event->row.name = "INST_RENAMED";
		unnamed += starts_with(event->row.name, "EVENT_");
		draft->events[kept++] = *event;
	}
	draft->nr_events = kept;

	if (unnamed)
		import_note(draft->im, NULL,
			    ".events: %zu are called EVENT_XX; name them, and see if the maps need them",
			    unnamed);
}

static void fill(struct draft *draft)
{
	struct import *im = draft->im;
	struct arm *arm = import_alloc(im, 1, sizeof(*arm));

	draft->own = arm;
	read_head(draft);
	draft_name(draft, head_text(draft, "cpu"));
	draft->table.source = arm->head ? "Arm's event list" : "Linux's pmu-events";
	index_standard_events(draft);
	for (size_t i = 0; i < im->events.nr; i++)
		read_event(draft, &im->events.item[i]);
	draft_merge_events(draft);

	choose_family(draft);
	identify(draft);
	count_counters(draft);
	find_missing(draft);
	if (draft->table.family == &armv7_pmuv1)
		drop_later_names(draft);
	keep_own_events(draft);
	draft_merge_events(draft);
	draft_vet_events(draft);

	if (arm->version == 6) {
		draft_share_maps(draft, &arm11_maps, "ARMV6_GENERIC_MAP", "ARMV6_CACHE_MAP");
		return;
	}
	draft_share_maps(draft, &armv7_maps, "ARMV7_GENERIC_MAP", "ARMV7_CACHE_MAP");
	draft_choose(draft, choices, ARRAY_SIZE(choices));
}

static void write_lists(const struct draft *draft)
{
	const char *codes[NR_CODES];

	for (unsigned int i = 0; i < draft->table.missing.nr; i++)
		codes[i] = import_format(draft->im, "0x%02llx", draft->table.missing.item[i]);
	write_array(draft, "u64 missing", codes, draft->table.missing.nr);
}

static void write_fields(const struct draft *draft)
{
	const struct xpmu_table *table = &draft->table;
	const struct arm *arm = draft->own;

	write_field(draft, "pmu_name", "\"%s\"", table->pmu_name);
	write_field(draft, "family", "&%s", arm->family);
	if (arm->version == 6)
		write_field(draft, "counters", "ARMV6_COUNTERS");
	else
		write_field(draft, "counters", "ARMV7_COUNTERS(%u)",
			    hweight32(table->counters) - 1);
	if (table->missing.nr)
		write_field(draft, "missing", "XPMU_LIST(missing)");
	if (table->more_events)
		write_field(draft, "more_events", "true");
}

const struct vendor arm_vendor = {
	.folder		= "arm",
	.digits		= 2,
	.by_code	= true,
	.fill		= fill,
	.write_lists	= write_lists,
	.write_fields	= write_fields,
};
