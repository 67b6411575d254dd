/* SPDX-License-Identifier: GPL-2.0 */
/* The methods that sample perf events. They need no ptrace: perf reports the mappings too. */
#ifndef XPMU_PAGES_SAMPLER_H
#define XPMU_PAGES_SAMPLER_H

#include "report.h"
#include "ring.h"

#define PMU_FOLDER	"/sys/bus/event_source/devices/"
#define MAX_SOURCES	4

/* A mapping that neither perf nor /proc tells of is made up in pieces of this size. */
#define UNKNOWN_PIECE	BIT_ULL(21)

/* The fields of every sample; a source may ask for registers, which come after them. */
#define SAMPLE_FIELDS	(RING_FIELDS | PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC)

struct sample {
	struct sample_head head;
	u64 address;
	u64 rest[];
};

/**
 * struct source - an event to sample
 * @attr: the sampler fills in how it is enabled and read
 * @optional: do without it if it is refused, and say so
 * @accept: optional; whether a sample is of a miss. It may change @address, to 0 if unknown.
 */
struct source {
	struct perf_event_attr attr;
	bool optional;
	bool (*accept)(const struct space *space, const struct sample *sample, u64 *address);
};

/* Opening @flush, if it has a type, empties the TLB of a process's entries. */
struct recipe {
	struct source source[MAX_SOURCES];
	unsigned int nr_sources;
	struct perf_event_attr flush;
};

/* A PMU's type, or -1. */
int type_of_pmu(const char *name);

/* Try an event on ourselves. Returns 0 or an errno. */
int try_event(const struct perf_event_attr *attr);
void say_why_refused(struct xpmu_reason *text, int error);

void sample_target(struct report *report, const struct recipe *recipe);

/* records.c */
void take_record(struct report *report, const struct perf_event_header *record);
void take_sample(struct report *report, const struct source *source, const struct sample *sample);

/* For a process that was running before we looked. */
void read_space(struct report *report, pid_t pid, pid_t thread);

/* merged.c: as space_map(), for the area of one of perf's records. */
void take_area(struct space *space, const struct area *area);

/* unrecorded.c: find_mapping() always finds one. */
struct mapping *find_mapping(struct space *space, pid_t thread, u64 address);
void note_fault(struct report *report, struct space *space, const struct mapping *mapping,
		u64 address);

#endif /* XPMU_PAGES_SAMPLER_H */
