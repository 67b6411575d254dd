/* SPDX-License-Identifier: GPL-2.0 */
/* What `xpmu pages` was asked, and what it found. */
#ifndef XPMU_PAGES_REPORT_H
#define XPMU_PAGES_REPORT_H

#include "core/model/reason.h"
#include "space.h"

enum mode { TOUCHED, DIRTY, HOT, NR_MODES };

extern const char *const mode_names[NR_MODES];

/* There is a @command or a @pid. A @duration_ms of 0 has no end; a @period of 0 is the default. */
struct request {
	enum mode mode;
	char **command;
	pid_t pid;
	u64 delay_ms;
	u64 duration_ms;
	u64 period;
};

/**
 * struct report - the findings
 * @request: the question
 * @method: how they were come by
 * @events: for hot, what was sampled, in words
 * @period: and how many of those events one sample stands for
 * @samples: how many there were
 * @interval_ms: how long the interval was
 * @command_ended: the command has ended
 * @wait_status: and how
 * @missed: how much, of each kind
 * @spaces: in the order of their birth
 * @latest: a tsearch() tree of each process's latest space
 */
struct report {
	struct request request;
	const char *method;
	const char *events;
	u64 period;
	u64 samples;
	u64 interval_ms;
	bool command_ended;
	int wait_status;
	u64 missed[NR_MISSED];
	struct {
		struct space **item;
		size_t nr;
	} spaces;
	void *latest;
};

/**
 * struct method - a way to find pages
 * @name: for --method, and in reports
 * @modes: BIT() of each that it serves
 * @works: try it out; if it fails, say why, and what would mend that
 * @run: watch the target for the interval
 */
struct method {
	const char *name;
	unsigned int modes;
	bool (*works)(const struct request *request, struct xpmu_reason *why_not);
	void (*run)(struct report *report);
};

extern const struct method idle_method, pebs_method, soft_dirty_method, swtlb_method;
extern const struct method write_protect_method;

struct space *add_space(struct report *report, pid_t pid, pid_t parent);

/* The latest space of a process, or NULL. */
struct space *space_of(const struct report *report, pid_t pid);

/* Drop what is empty, sort the rest, count the doubts and find the symbols. */
void finish_report(struct report *report);
void free_report(struct report *report);

bool missed_any(const struct report *report);
u64 count_pages(struct ranges *set);
u64 uncertain_within(struct mapping *mapping, struct range range);
u64 pages_of(const struct space *space);

/* A symbol, a page or an instruction. For the last two, @symbol may be NULL. */
struct place {
	struct range range;
	const struct mapping *mapping;
	const char *symbol;
	u64 symbol_start;
	u64 pages;
	u64 weight;
};

/* The heaviest come first. The caller frees .item. */
struct places {
	struct place *item;
	size_t nr;
};

/* The weight is in samples; but without any, a symbol's is its bytes in pages that were used. */
struct places used_symbols(struct mapping *mapping, enum mode mode);
struct places hot_pages(const struct space *space);
struct places hot_instructions(const struct space *space);

/* As in /proc/PID/maps. */
const char *permissions_of(const struct mapping *mapping, char text[5]);

void print_pages_text(FILE *to, const struct report *report);
void print_pages_json(FILE *to, const struct report *report);

#endif /* XPMU_PAGES_REPORT_H */
