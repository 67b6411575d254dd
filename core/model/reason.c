// SPDX-License-Identifier: GPL-2.0
/* Building a line of text, and the names that go into it. */
#include "reason.h"

const char *const xpmu_hardware_names[PERF_COUNT_HW_MAX] = {
	[PERF_COUNT_HW_CPU_CYCLES]		= "cycles",
	[PERF_COUNT_HW_INSTRUCTIONS]		= "instructions",
	[PERF_COUNT_HW_CACHE_REFERENCES]	= "cache-references",
	[PERF_COUNT_HW_CACHE_MISSES]		= "cache-misses",
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS]	= "branches",
	[PERF_COUNT_HW_BRANCH_MISSES]		= "branch-misses",
	[PERF_COUNT_HW_BUS_CYCLES]		= "bus-cycles",
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND]	= "stalled-cycles-frontend",
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND]	= "stalled-cycles-backend",
	[PERF_COUNT_HW_REF_CPU_CYCLES]		= "ref-cycles",
};

static const char *const cache_names[PERF_COUNT_HW_CACHE_MAX] = {
	[PERF_COUNT_HW_CACHE_L1D]	= "L1-dcache",
	[PERF_COUNT_HW_CACHE_L1I]	= "L1-icache",
	[PERF_COUNT_HW_CACHE_LL]	= "LLC",
	[PERF_COUNT_HW_CACHE_DTLB]	= "dTLB",
	[PERF_COUNT_HW_CACHE_ITLB]	= "iTLB",
	[PERF_COUNT_HW_CACHE_BPU]	= "branch",
	[PERF_COUNT_HW_CACHE_NODE]	= "node",
};

static const char *const op_names[PERF_COUNT_HW_CACHE_OP_MAX][PERF_COUNT_HW_CACHE_RESULT_MAX] = {
	[PERF_COUNT_HW_CACHE_OP_READ]		= { "loads", "load-misses" },
	[PERF_COUNT_HW_CACHE_OP_WRITE]		= { "stores", "store-misses" },
	[PERF_COUNT_HW_CACHE_OP_PREFETCH]	= { "prefetches", "prefetch-misses" },
};

void xpmu_vsay(struct xpmu_reason *reason, const char *format, va_list args)
{
	unsigned int room = XPMU_REASON_SIZE - reason->length;
	unsigned int wanted = vsnprintf(reason->text + reason->length, room, format, args);

	if (wanted < room) {
		reason->length += wanted;
	} else {
		reason->length = XPMU_REASON_SIZE - 1;
		memset(reason->text + reason->length - 3, '.', 3);
	}
}

void xpmu_say(struct xpmu_reason *reason, const char *format, ...)
{
	va_list args;

	if (!reason)
		return;

	va_start(args, format);
	xpmu_vsay(reason, format, args);
	va_end(args);
}

bool xpmu_cache_event(u64 config, struct xpmu_cache_event *event)
{
	event->cache = config & 0xff;
	event->op = config >> 8 & 0xff;
	event->result = config >> 16 & 0xff;

	return event->cache < PERF_COUNT_HW_CACHE_MAX && event->op < PERF_COUNT_HW_CACHE_OP_MAX &&
	       config >> 16 < PERF_COUNT_HW_CACHE_RESULT_MAX;
}

bool xpmu_perf_can_name(const struct perf_event_attr *attr)
{
	struct xpmu_cache_event event;

	if (attr->type != PERF_TYPE_HW_CACHE || !xpmu_cache_event(attr->config, &event))
		return true;
	if (event.cache == PERF_COUNT_HW_CACHE_L1I)
		return event.op != PERF_COUNT_HW_CACHE_OP_WRITE;
	if (event.cache == PERF_COUNT_HW_CACHE_ITLB || event.cache == PERF_COUNT_HW_CACHE_BPU)
		return event.op == PERF_COUNT_HW_CACHE_OP_READ;
	return true;
}

void xpmu_generic_event(unsigned int number, struct perf_event_attr *attr)
{
	u64 result, op, cache;

	if (number < PERF_COUNT_HW_MAX) {
		attr->type = PERF_TYPE_HARDWARE;
		attr->config = number;
		return;
	}

	number -= PERF_COUNT_HW_MAX;
	result = number % PERF_COUNT_HW_CACHE_RESULT_MAX;
	op = number / PERF_COUNT_HW_CACHE_RESULT_MAX % PERF_COUNT_HW_CACHE_OP_MAX;
	cache = number / PERF_COUNT_HW_CACHE_RESULT_MAX / PERF_COUNT_HW_CACHE_OP_MAX;
	attr->type = PERF_TYPE_HW_CACHE;
	attr->config = cache | op << 8 | result << 16;
}

void xpmu_say_config(struct xpmu_reason *reason, const struct perf_event_attr *attr)
{
	struct xpmu_cache_event event;

	if (xpmu_is_raw(attr))
		xpmu_say(reason, "r%llx", attr->config);
	else if (attr->type == PERF_TYPE_HARDWARE && attr->config < PERF_COUNT_HW_MAX)
		xpmu_say(reason, "%s", xpmu_hardware_names[attr->config]);
	else if (attr->type == PERF_TYPE_HW_CACHE && xpmu_cache_event(attr->config, &event))
		xpmu_say(reason, "%s-%s", cache_names[event.cache],
			 op_names[event.op][event.result]);
	else
		xpmu_say(reason, "type %u config 0x%llx", attr->type, attr->config);
}

void xpmu_say_event(struct xpmu_reason *reason, const struct xpmu_table *table,
		    const struct perf_event_attr *attr)
{
	const struct xpmu_named_event *named = NULL;
	unsigned int counted = XPMU_PRIVILEGES & ~xpmu_excluded(attr);

	if (!IS_ENABLED(CONFIG_XPMU_DIAG))
		return;

	if (attr->pinned)
		xpmu_say(reason, "pinned ");
	xpmu_say_config(reason, attr);
	if (attr->config1)
		xpmu_say(reason, "/config1=0x%llx/", attr->config1);

	if (counted && counted != XPMU_PRIVILEGES)
		xpmu_say(reason, ":%s%s%s", counted & XPMU_USER ? "u" : "",
			 counted & XPMU_KERNEL ? "k" : "", counted & XPMU_HV ? "h" : "");

	if (xpmu_is_raw(attr))
		named = xpmu_table_event(table, attr->config);
	if (named)
		xpmu_say(reason, " (%s)", named->name);
}

void xpmu_say_counters(struct xpmu_reason *reason, const struct xpmu_table *table,
		       unsigned long counters)
{
	while (counters) {
		const char *name = table->family->counter_names[xpmu_pop_bit(&counters)];

		xpmu_say(reason, "%s%s", name, counters ? " " : "");
	}
}
