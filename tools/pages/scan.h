/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The methods that read page tables. A range is armed, which makes its pages count as unused,
 * and collected, before anything could destroy the evidence.
 */
#ifndef XPMU_PAGES_SCAN_H
#define XPMU_PAGES_SCAN_H

#include "remote.h"
#include "report.h"

struct scan;

/**
 * struct scanner - a method's operations
 * @needs: of the kernel and the user, in words
 * @open: optional; get what it needs for one address space
 * @arm: optional; @area is the part of @mapping to arm, as it is now
 * @armed: optional; after one or more of those
 * @collect: add to the mapping's sets; it may be called again for the same pages
 * @fallback: for a process that @open fails on
 * @sees_reads: and not only writes
 * @needs_small_pages: it cannot look into a huge page
 * @arms_everything: any arming forgets the past of the whole address space
 * @upset_by_fork: so the parent must be collected before, and armed after
 */
struct scanner {
	const char *needs;
	bool (*open)(struct scan *scan);
	void (*arm)(struct scan *scan, struct mapping *mapping, const struct area *area);
	void (*armed)(struct scan *scan);
	void (*collect)(struct scan *scan, struct mapping *mapping, struct range range);
	const struct scanner *fallback;
	bool sees_reads;
	bool needs_small_pages;
	bool arms_everything;
	bool upset_by_fork;
};

extern const struct scanner soft_dirty_scanner;

/**
 * struct scan - the watching of one address space
 * @report: for what is missed
 * @space: for what is found; NULL until it starts
 * @scanner: NULL if none works for it
 * @thread: one of its threads, which is stopped
 * @pagemap: its /proc/PID/pagemap
 * @uffd: our userfaultfd for it, or -1
 * @quiet: its other threads are kept from running
 * @calls_in_progress: those that change its mappings
 * @pristine: it has been watched since its exec, and the kernel has filled no page in advance
 * @locks_future: it has asked for all its mappings to be filled in advance
 * @has_own_uffd: the program uses userfaultfd itself
 * @is_foreign: it has made system calls that we cannot read
 * @is_hidden: it could not be looked at, at some time
 * @lacked_descriptors: it went short of its file descriptors or of ours
 * @minds_reclaim: the history of a page that is reclaimed would be lost
 * @copied: how many bytes have been copied, to tell it from other processes
 * @needs_flush: accessed bits have been cleared, and its TLB entries must go
 */
struct scan {
	struct report *report;
	struct space *space;
	const struct scanner *scanner;
	pid_t thread;
	int pagemap;
	int uffd;

	bool quiet;
	unsigned int calls_in_progress;
	bool pristine;
	bool locks_future;
	bool has_own_uffd;
	bool is_foreign;
	bool is_hidden;
	bool lacked_descriptors;
	bool minds_reclaim;

	u64 copied;
	bool needs_flush;
};

/* scan.c */
bool scan_open(struct scan *scan, const struct scanner *scanner);
void scan_close(struct scan *scan);
void scan_arm(struct scan *scan, struct range range);
void scan_collect(struct scan *scan, struct range range);
void scan_collect_all(struct scan *scan);
void scan_note_hidden(struct scan *scan);
void scan_note_failure(struct scan *scan, int error);
void scan_note_foreign(struct scan *scan);
long scan_call(struct scan *scan, long number, u64 first, u64 second, u64 third);

/* trial.c */
bool scanner_works(const struct scanner *scanner, struct xpmu_reason *why_not);

/* calls.c: the system calls that matter. For some, the other threads must be kept still. */
bool call_needs_quiet(const struct scan *scan, const struct system_call *call);
void before_call(struct scan *scan, struct system_call *call);
void after_call(struct scan *scan, const struct system_call *call, long result);
void before_exec(struct scan *scan, const struct system_call *call);
bool is_exec(const struct system_call *call);
bool call_shares_memory(const struct system_call *call);

/* The kernel has written to a call's buffer, perhaps while we were arming it. */
void note_buffer(struct scan *scan, const struct system_call *call, long result);

/* follow.c */
void follow_target(struct report *report, const struct scanner *scanner);

#endif /* XPMU_PAGES_SCAN_H */
