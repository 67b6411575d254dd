/* SPDX-License-Identifier: GPL-2.0 */
/* Running the course of selftests/kernel/x86/course.h, and judging samples by it. */
#ifndef XPMU_TEST_X86_COURSE_H
#define XPMU_TEST_X86_COURSE_H

#include "../../../kernel/x86/course.h"
#include "sampler.h"

#define MAX_STEPS	128

/* Sets of enum step_kind */
#define KIND(name)	(1U << STEP_##name)
#define ALL_STEPS	(~0U)
#define CALLS		(KIND(CALL) | KIND(IND_CALL))
#define TAKEN		(KIND(JCC) | KIND(JMP) | KIND(IND_JMP) | CALLS | KIND(RET) | KIND(SYSCALL))
#define BRANCHES	(TAKEN | KIND(NOT_TAKEN))
#define LOADS		(KIND(LOAD) | KIND(RET))
#define STORES		(KIND(STORE) | CALLS)

enum where { IN_USER, IN_USER_WITH_SYSCALL, IN_KERNEL };

struct course {
	enum where where;
	int length;
	struct step steps[MAX_STEPS];
};

/* What a course in user space loads from and stores to */
extern char course_data[COURSE_DATA_BYTES];

const struct course *course_get(enum where where);
void course_run(const struct course *course, uint64_t laps);
void course_run_counted(const struct course *course, int fd, uint64_t laps);

/* A step by its number, which wraps around in both directions */
const struct step *course_step(const struct course *course, int index);
bool step_is(const struct step *step, unsigned int kinds);
/* The number of the step at @address, or -1 */
int course_find(const struct course *course, uint64_t address);
/* How many steps of a lap are one of @kinds */
int course_count(const struct course *course, unsigned int kinds);
bool course_has_sample(const struct sample *sample);

/*
 * A period of about @laps laps, for an event that steps of @kinds have, whose
 * samples visit all those steps in turn: even if PEBS adds an event to it.
 */
uint64_t course_period(const struct course *course, unsigned int kinds, uint64_t laps);

/*
 * The laps to add to a period on a debug kernel. An event that counts the kernel also counts
 * each sample's wake-up. If that used up the period, every sample would cause another.
 */
uint64_t course_wakeup_laps(const struct course *course);

/* Whether this CPU writes no PEBS record between a compare and a branch that it has fused */
bool skips_fused(void);

struct score {
	/* Those from the course; the rest are ignored. */
	int samples;
	/* With PERF_RECORD_MISC_EXACT_IP */
	int right, wrong;
	/* Without: on the instruction that followed, around a system call, or inexplicable */
	int one_late, at_syscall, astray;
	/* On a step whose record may as well be of the step before: with the flag, and without */
	int unfounded, doubted;
	/* How many different steps the right ones, and the late ones, were from */
	int steps_right, steps_late;
};

/* Consume and judge the samples of an event that steps of @kinds have. */
struct score course_score(const struct course *course, const struct sampler *sampler,
			  unsigned int kinds);

#endif /* XPMU_TEST_X86_COURSE_H */
