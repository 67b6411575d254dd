// SPDX-License-Identifier: GPL-2.0
/* The aliases are those that perf 6.1 takes. */
#include <stdlib.h>

#include "core/model/reason.h"
#include "lookup.h"

#define DIGITS	"0123456789"

struct alias {
	const char *name;
	unsigned int value;
};

/* Those of core/model/reason.c aside. */
static const struct alias hardware_aliases[] = {
	{ "cpu-cycles", PERF_COUNT_HW_CPU_CYCLES },
	{ "branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "idle-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "idle-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ }
};

static const struct alias software_events[] = {
	{ "cpu-clock", PERF_COUNT_SW_CPU_CLOCK },
	{ "task-clock", PERF_COUNT_SW_TASK_CLOCK },
	{ "page-faults", PERF_COUNT_SW_PAGE_FAULTS },
	{ "faults", PERF_COUNT_SW_PAGE_FAULTS },
	{ "context-switches", PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cs", PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "migrations", PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "minor-faults", PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "alignment-faults", PERF_COUNT_SW_ALIGNMENT_FAULTS },
	{ "emulation-faults", PERF_COUNT_SW_EMULATION_FAULTS },
	{ "dummy", PERF_COUNT_SW_DUMMY },
	/* perf times these itself. */
	{ "duration_time", PERF_COUNT_SW_DUMMY },
	{ "user_time", PERF_COUNT_SW_DUMMY },
	{ "system_time", PERF_COUNT_SW_DUMMY },
	{ }
};

#define CACHE(name, cache)	{ name, PERF_COUNT_HW_CACHE_##cache }

/* In these three, a name comes before any that it begins with. */
static const struct alias caches[] = {
	CACHE("L1-dcache", L1D), CACHE("L1-data", L1D), CACHE("l1-d", L1D), CACHE("l1d", L1D),
	CACHE("L1-icache", L1I), CACHE("L1-instruction", L1I), CACHE("l1-i", L1I),
	CACHE("l1i", L1I), CACHE("LLC", LL), CACHE("L2", LL),
	CACHE("dTLB", DTLB), CACHE("d-tlb", DTLB), CACHE("Data-TLB", DTLB),
	CACHE("iTLB", ITLB), CACHE("i-tlb", ITLB), CACHE("Instruction-TLB", ITLB),
	CACHE("branches", BPU), CACHE("branch", BPU), CACHE("bpu", BPU), CACHE("btb", BPU),
	CACHE("bpc", BPU), CACHE("node", NODE),
	{ }
};

static const struct alias operations[] = {
	CACHE("-loads", OP_READ), CACHE("-load", OP_READ), CACHE("-read", OP_READ),
	CACHE("-stores", OP_WRITE), CACHE("-store", OP_WRITE), CACHE("-write", OP_WRITE),
	CACHE("-prefetches", OP_PREFETCH), CACHE("-prefetch", OP_PREFETCH),
	CACHE("-speculative-read", OP_PREFETCH), CACHE("-speculative-load", OP_PREFETCH),
	{ }
};

static const struct alias results[] = {
	CACHE("-refs", RESULT_ACCESS), CACHE("-Reference", RESULT_ACCESS),
	CACHE("-ops", RESULT_ACCESS), CACHE("-access", RESULT_ACCESS),
	CACHE("-misses", RESULT_MISS), CACHE("-miss", RESULT_MISS),
	{ }
};

void xpmu_say_software_event(struct xpmu_reason *text, u64 config)
{
	const struct alias *alias = software_events;

	while (alias->name && alias->value != config)
		alias++;
	if (alias->name)
		xpmu_say(text, "%s", alias->name);
	else
		xpmu_say(text, "software/config=%llu/", config);
}

static const char *skip_0x(const char *word)
{
	return strncasecmp(word, "0x", 2) ? word : word + 2;
}

int xpmu_parse_number(const char *word, int base, u64 *value)
{
	const char *digits = skip_0x(word);

	if (digits != word)
		base = 16;
	if (!*digits || digits[strspn(digits, base == 16 ? DIGITS "abcdefABCDEF" : DIGITS)])
		return -EINVAL;

	errno = 0;
	*value = strtoull(digits, NULL, base);
	return -errno;
}

static bool found(struct xpmu_spec *spec, const char *name, u32 type, u64 config)
{
	snprintf(spec->base, sizeof(spec->base), "%.*s", XPMU_NAME_SIZE - 1, name);
	spec->attr.type = type;
	spec->attr.config = config;
	return true;
}

static bool find_alias(const struct alias *alias, u32 type, const char *word,
		       struct xpmu_spec *spec)
{
	for (; alias->name; alias++)
		if (!strcasecmp(alias->name, word))
			return found(spec, alias->name, type, alias->value);
	return false;
}

static bool find_hardware(const char *word, struct xpmu_spec *spec)
{
	for (unsigned int id = 0; id < PERF_COUNT_HW_MAX; id++)
		if (!strcasecmp(xpmu_hardware_names[id], word))
			return found(spec, xpmu_hardware_names[id], PERF_TYPE_HARDWARE, id);
	return find_alias(hardware_aliases, PERF_TYPE_HARDWARE, word, spec);
}

static bool find_named(const struct xpmu_table *table, const char *word, struct xpmu_spec *spec)
{
	const struct xpmu_named_event *event;

	for (unsigned int i = 0; (event = xpmu_table_event_at(table, i)); i++) {
		if (!strcasecmp(event->name, word)) {
			spec->attr.config1 = event->config1;
			return found(spec, event->name, PERF_TYPE_RAW, event->code);
		}
	}
	return false;
}

/* If *@word begins with one of the names, move past it. */
static bool take_part(const struct alias *alias, const char **word, u64 *value)
{
	for (; alias->name; alias++) {
		if (!strncasecmp(alias->name, *word, strlen(alias->name))) {
			*word += strlen(alias->name);
			*value = alias->value;
			return true;
		}
	}
	return false;
}

/* The operation and the result can each be left out, or come first. */
static bool find_cache(const char *word, struct xpmu_spec *spec)
{
	u64 cache, op = PERF_COUNT_HW_CACHE_OP_READ, result = PERF_COUNT_HW_CACHE_RESULT_ACCESS;
	struct perf_event_attr attr = { .type = PERF_TYPE_HW_CACHE };
	struct xpmu_reason name;
	bool has_op;

	if (!take_part(caches, &word, &cache))
		return false;
	has_op = take_part(operations, &word, &op);
	if (take_part(results, &word, &result) && !has_op)
		take_part(operations, &word, &op);

	attr.config = cache | op << 8 | result << 16;
	if (*word || !xpmu_perf_can_name(&attr))
		return false;

	xpmu_reason_clear(&name);
	xpmu_say_config(&name, &attr);
	return found(spec, name.text, attr.type, attr.config);
}

/* "r1e", "r0x1e" or "0x1e" */
static int find_raw(const char *word, struct xpmu_spec *spec)
{
	bool prefixed = tolower((u8)*word) == 'r';
	char name[XPMU_NAME_SIZE];
	u64 code;
	int err;

	if (!prefixed && skip_0x(word) == word)
		return -EINVAL;

	err = xpmu_parse_number(word + prefixed, 16, &code);
	if (err)
		return err;

	snprintf(name, sizeof(name), "r%s", skip_0x(word + prefixed));
	found(spec, name, PERF_TYPE_RAW, code);
	return 0;
}

static void suggest(const struct xpmu_model *model, const char *word, struct xpmu_error *error)
{
	struct xpmu_guess guess = { .word = word };
	u64 code;

	if (isdigit((u8)*word) && !xpmu_parse_number(word, 16, &code)) {
		xpmu_error_add(error, "; did you mean 'r%s', in hexadecimal?", word);
		return;
	}

	for (unsigned int i = 0; i < model->nr_listed; i++)
		xpmu_guess_offer(&guess, model->listed[i].name);
	for (const struct alias *alias = software_events; alias->name; alias++)
		xpmu_guess_offer(&guess, alias->name);
	if (model->caps.table->more_events)
		xpmu_error_add(error, ", whose table names only some; give its raw code");
	xpmu_guess_tell(&guess, error);
}

bool xpmu_look_up(const struct xpmu_model *model, const char *word, struct xpmu_spec *spec,
		  int position, struct xpmu_error *error)
{
	const struct xpmu_table *table = model->caps.table;
	int err;

	if (find_hardware(word, spec) || find_named(table, word, spec) || find_cache(word, spec) ||
	    find_alias(software_events, PERF_TYPE_SOFTWARE, word, spec))
		return true;

	err = find_raw(word, spec);
	if (err == -ERANGE)
		return xpmu_fail(error, position, "the raw code '%s' has more than 64 bits", word);
	if (err) {
		xpmu_error_set(error, position, "unknown event '%s' for %s", word, table->name);
		suggest(model, word, error);
	}
	return !err;
}
