/* SPDX-License-Identifier: GPL-2.0 */
/* The one-line reason that goes with every refusal, and events spelled as perf spells them. */
#ifndef XPMU_REASON_H
#define XPMU_REASON_H

#include "core/table.h"

#define XPMU_REASON_SIZE	320
#define XPMU_NO_MEMORY		"the kernel is out of memory"

struct xpmu_reason {
	unsigned int length;
	char text[XPMU_REASON_SIZE];
};

static inline void xpmu_reason_clear(struct xpmu_reason *reason)
{
	reason->length = 0;
	reason->text[0] = '\0';
}

/* Append. A line that does not fit ends in "...". xpmu_say() takes NULL too, and does nothing. */
__printf(2, 3) void xpmu_say(struct xpmu_reason *reason, const char *format, ...);
__printf(2, 0) void xpmu_vsay(struct xpmu_reason *reason, const char *format, va_list args);

/* Append to the reason, if there are diagnostics to show it, and evaluate to @error. */
#define xpmu_refuse(reason, error, ...) \
	(IS_ENABLED(CONFIG_XPMU_DIAG) ? xpmu_say(reason, __VA_ARGS__) : (void)0, (error))

extern const char *const xpmu_hardware_names[PERF_COUNT_HW_MAX];

/* The three parts of a PERF_TYPE_HW_CACHE config. */
struct xpmu_cache_event {
	u8 cache;
	u8 op;
	u8 result;
};

/* Fails if @config is not a cache event that perf defines. */
bool xpmu_cache_event(u64 config, struct xpmu_cache_event *event);

/* perf's generic events, numbered in one sequence: hardware events, and then cache events. */
#define XPMU_GENERIC_EVENTS	(PERF_COUNT_HW_MAX + PERF_COUNT_HW_CACHE_MAX *		\
				 PERF_COUNT_HW_CACHE_OP_MAX * PERF_COUNT_HW_CACHE_RESULT_MAX)

/* Set the type and config of @attr to those of generic event @number. */
void xpmu_generic_event(unsigned int number, struct perf_event_attr *attr);

/* perf has no name for some cache events, such as stores to the instruction cache. */
bool xpmu_perf_can_name(const struct perf_event_attr *attr);

static inline bool xpmu_is_raw(const struct perf_event_attr *attr)
{
	return attr->type != PERF_TYPE_HARDWARE && attr->type != PERF_TYPE_HW_CACHE;
}

/* Whether both ask for the same generic event or raw code. */
static inline bool xpmu_same_config(const struct perf_event_attr *a,
				    const struct perf_event_attr *b)
{
	return (a->type == b->type || (xpmu_is_raw(a) && xpmu_is_raw(b))) && a->config == b->config;
}

/* The enum xpmu_level bits that @attr excludes. */
static inline unsigned int xpmu_excluded(const struct perf_event_attr *attr)
{
	return (attr->exclude_user ? XPMU_USER : 0) | (attr->exclude_kernel ? XPMU_KERNEL : 0) |
	       (attr->exclude_hv ? XPMU_HV : 0) | (attr->exclude_idle ? XPMU_IDLE : 0) |
	       (attr->exclude_host ? XPMU_HOST : 0) | (attr->exclude_guest ? XPMU_GUEST : 0);
}

/* Append, for example, "cycles" or "r8". */
void xpmu_say_config(struct xpmu_reason *reason, const struct perf_event_attr *attr);

/* Append, for example, "cycles:u", "LLC-load-misses" or "pinned r8 (INST_RETIRED)". */
void xpmu_say_event(struct xpmu_reason *reason, const struct xpmu_table *table,
		    const struct perf_event_attr *attr);

/* Append their names, with blanks between. */
void xpmu_say_counters(struct xpmu_reason *reason, const struct xpmu_table *table,
		       unsigned long counters);

#define XPMU_PRIVILEGES	(XPMU_USER | XPMU_KERNEL | XPMU_HV)

/* Whether xpmu_say_event() would say the same of both. */
static inline bool xpmu_same_name(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return xpmu_same_config(a, b) && a->config1 == b->config1 && a->pinned == b->pinned &&
	       !((xpmu_excluded(a) ^ xpmu_excluded(b)) & XPMU_PRIVILEGES);
}

#endif /* XPMU_REASON_H */
