/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libxpmu: whether performance events fit a CPU's counters, and why not. It has
 * the kernel driver's tables and allocator, and needs no hardware.
 *
 * Build with `pkg-config --cflags --libs xpmu`.
 *
 * struct xpmu_error, which you allocate, and struct xpmu_register will not
 * change. Later versions may add fields to the end of the others. Threads may
 * share a model.
 */
#ifndef XPMU_H
#define XPMU_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/perf_event.h>

#ifdef __cplusplus
extern "C" {
#endif

#define XPMU_VERSION		"0.1.0"

/* The most events in one question. */
#define XPMU_LIST_LIMIT		512
/* A list of up to so many events is always split into the fewest passes. */
#define XPMU_EXACT_LIMIT	12

/* A flag for questions: the events will follow a CPU (perf stat -a), not a task. */
#define XPMU_SYSTEM_WIDE	0x1

/**
 * struct xpmu_error - why a function returned NULL. Passing none is allowed.
 * @position: the offset of the mistake in an event list, or -1
 * @message: one line, for people
 */
struct xpmu_error {
	int position;
	char message[508];
};

/* The XPMU_VERSION of the library in use. */
const char *xpmu_version(void);

/* The CPUs that have a table, from @index 0 on; NULL after the last. */
const char *xpmu_cpu_name(unsigned int index);

/* The model of one CPU's counters. */
struct xpmu_model;

/* @cpu is a name, or NULL for the CPU that the caller is running on. */
struct xpmu_model *xpmu_open(const char *cpu, struct xpmu_error *error);
void xpmu_close(struct xpmu_model *model);
const char *xpmu_model_name(const struct xpmu_model *model);

/**
 * struct xpmu_event_info - an event
 * @name: as perf -e takes it
 * @attr: for perf_event_open(); it has the fields that @name implies
 * @code: the raw code that is counted
 * @counter: in a pass, its counter, or "software"; in the list of a CPU's
 *	events, all that can count it, with blanks between
 * @approximation: if @code is not quite what @name means, how it differs; or NULL
 * @unknown: the CPU is not known to have @code, which may well read 0
 * @index: in a pass, which event of the question it is, from 0; -1 if it was
 *	added because another needs it
 */
struct xpmu_event_info {
	const char *name;
	const struct perf_event_attr *attr;
	uint64_t code;
	const char *counter;
	const char *approximation;
	bool unknown;
	int index;
};

/* The CPU's events, from @index 0 on; NULL after the last. They last as long as @model. */
const struct xpmu_event_info *xpmu_list(const struct xpmu_model *model, unsigned int index);

struct xpmu_register {
	const char *name;
	uint64_t value;
};

/**
 * struct xpmu_pass - events that count at the same time, as one group
 * @group: the argument for perf -e
 * @nr_events: length of @events
 * @events: in an order in which they can be opened, the leader first
 * @nr_registers: length of @registers
 * @registers: what the driver writes for them on an idle PMU, start values aside
 */
struct xpmu_pass {
	const char *group;
	unsigned int nr_events;
	const struct xpmu_event_info *const *events;
	unsigned int nr_registers;
	const struct xpmu_register *registers;
};

/**
 * struct xpmu_answer - whether events fit
 * @fits: every event and every group can be counted, though maybe not at once
 * @reordered: some group opens only in another order than it was given in
 * @fewest: no split has fewer passes; if false, one might
 * @nr_passes: length of @passes
 * @passes: all events. One that others need may be in several. Unless @fits,
 *	they are what would fit instead: groups broken up, refused modifiers
 *	dropped, needed events added, and hopeless ones left out.
 * @nr_conflict: length of @conflict; 0 if @fits
 * @conflict: names: the first event refused, or a smallest set that does not fit
 * @resource: what they fall short of, or the field of perf_event_attr at fault
 * @reason: one line, for people, in the kernel's words
 */
struct xpmu_answer {
	bool fits;
	bool reordered;
	bool fewest;
	unsigned int nr_passes;
	const struct xpmu_pass *const *passes;
	unsigned int nr_conflict;
	const char *const *conflict;
	const char *resource;
	const char *reason;
};

/* Ask about @events, in the syntax of perf -e. NULL means a bad question, not a no. */
struct xpmu_answer *xpmu_ask(const struct xpmu_model *model, const char *events,
			     unsigned int flags, struct xpmu_error *error);

/*
 * Ask about one group, leader first. A type that is not one of PERF_TYPE_* is
 * taken to be that of the CPU's PMU: leave out the events of any other.
 */
struct xpmu_answer *xpmu_ask_group(const struct xpmu_model *model,
				   const struct perf_event_attr *const *attrs, unsigned int nr,
				   unsigned int flags, struct xpmu_error *error);

/* An answer owns all that it points to, and may outlive its model. */
void xpmu_answer_free(struct xpmu_answer *answer);

#ifdef __cplusplus
}
#endif

#endif /* XPMU_H */
