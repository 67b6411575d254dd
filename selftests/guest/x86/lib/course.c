// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../../lib/events.h"
#include "../../lib/system.h"
#include "course.h"
#include "cpu.h"

#define KERNEL_COURSE	"/sys/kernel/debug/xpmu_course"
#define SANDY_BRIDGE	42
/* A sample and its wake-up take a production kernel about as long as so many laps. */
#define WAKEUP_LAPS	20

DEFINE_COURSE(plain_course, 0);
DEFINE_COURSE(syscall_course, 1);

char course_data[COURSE_DATA_BYTES];

static size_t copy_steps(struct course *course, const struct step *first, const struct step *end)
{
	size_t size = (uintptr_t)end - (uintptr_t)first;

	MUST(size < sizeof(course->steps));
	memcpy(course->steps, first, size);
	return size;
}

static size_t read_steps(struct course *course)
{
	int fd = open(KERNEL_COURSE, O_RDONLY);
	ssize_t size;

	MUST(fd >= 0);
	size = read(fd, course->steps, sizeof(course->steps));
	MUST(size > 0 && size < (ssize_t)sizeof(course->steps));
	close(fd);
	return size;
}

const struct course *course_get(enum where where)
{
	static struct course courses[IN_KERNEL + 1];
	struct course *course = &courses[where];
	size_t size;

	if (where == IN_KERNEL)
		size = read_steps(course);
	else if (where == IN_USER)
		size = copy_steps(course, plain_course_steps, plain_course_end);
	else
		size = copy_steps(course, syscall_course_steps, syscall_course_end);
	course->where = where;
	course->length = (int)(size / sizeof(struct step));

	/* Take its page faults now. */
	course_run(course, 1);
	return course;
}

void course_run(const struct course *course, uint64_t laps)
{
	char text[24];

	if (course->where == IN_USER) {
		plain_course(laps, course_data);
	} else if (course->where == IN_USER_WITH_SYSCALL) {
		syscall_course(laps, course_data);
	} else {
		snprintf(text, sizeof(text), "%llu", (unsigned long long)laps);
		file_write(KERNEL_COURSE, text);
	}
}

void course_run_counted(const struct course *course, int fd, uint64_t laps)
{
	event_enable(fd);
	course_run(course, laps);
	event_disable(fd);
}

const struct step *course_step(const struct course *course, int index)
{
	return &course->steps[(index % course->length + course->length) % course->length];
}

bool step_is(const struct step *step, unsigned int kinds)
{
	return kinds >> step->kind & 1;
}

int course_find(const struct course *course, uint64_t address)
{
	for (int i = 0; i < course->length; i++)
		if (course->steps[i].address == address)
			return i;
	return -1;
}

int course_count(const struct course *course, unsigned int kinds)
{
	int nr = 0;

	for (int i = 0; i < course->length; i++)
		nr += step_is(&course->steps[i], kinds);
	return nr;
}

/* The way in, and the end of the last lap, are not in the table. */
bool course_has_sample(const struct sample *sample)
{
	return sample->regs[PERF_REG_X86_R9] == COURSE_MAGIC && sample->regs[PERF_REG_X86_R8] &&
	       sample->regs[PERF_REG_X86_R10];
}

/* Neither 1 nor 2 has a factor in common with an odd number. */
uint64_t course_period(const struct course *course, unsigned int kinds, uint64_t laps)
{
	int events = course_count(course, kinds);

	MUST(events % 2);
	return laps * events + 1;
}

uint64_t course_wakeup_laps(const struct course *course)
{
	return course->where == IN_KERNEL ? (kernel_cost - 1ULL) * WAKEUP_LAPS : 0;
}

static bool fits(const struct step *step, const struct sample *sample, unsigned int kinds)
{
	return step->mark == sample->regs[PERF_REG_X86_R8] && step_is(step, kinds);
}

/* From the system call to the next branch, whose own record makes the LBR usable again */
static bool is_at_syscall(const struct course *course, const struct sample *sample)
{
	for (int i = 0; i < course->length; i++) {
		if (course->steps[i].kind != STEP_SYSCALL)
			continue;
		if (is_kernel_address(sample->ip))
			return sample->regs[PERF_REG_X86_R8] == course->steps[i].mark;
		return sample->ip == course_step(course, i + 2)->address &&
		       sample->regs[PERF_REG_X86_R8] == course_step(course, i + 1)->mark;
	}
	return false;
}

bool skips_fused(void)
{
	return this_cpu()->model == SANDY_BRIDGE;
}

/* Whether the step before number @at has events of @kinds, whose records can come after @at */
static bool is_in_doubt(const struct course *course, int at, unsigned int kinds)
{
	const struct step *before = course_step(course, at - 1);

	if (this_cpu()->eventing_ip || !step_is(before, kinds))
		return false;
	return before->kind == STEP_SHADOW || (before->kind == STEP_FUSIBLE && skips_fused());
}

struct score course_score(const struct course *course, const struct sampler *sampler,
			  unsigned int kinds)
{
	int right[MAX_STEPS] = {}, late[MAX_STEPS] = {};
	struct score score = {};
	struct sample sample;

	while (sampler_next(sampler, &sample)) {
		int at = course_find(course, sample.ip);
		bool agrees = at >= 0 && fits(course_step(course, at), &sample, kinds);
		bool in_doubt = agrees && is_in_doubt(course, at, kinds);

		if (!course_has_sample(&sample))
			continue;

		score.samples++;
		score.unfounded += in_doubt && sample.exact;
		score.doubted += in_doubt && !sample.exact;
		if (sample.exact && agrees) {
			score.right++;
			score.steps_right += !right[at]++;
		} else if (sample.exact) {
			score.wrong++;
		} else if (is_at_syscall(course, &sample)) {
			score.at_syscall++;
		} else if (at >= 0 && fits(course_step(course, at - 1), &sample, kinds)) {
			score.one_late++;
			score.steps_late += !late[at]++;
		} else if (!in_doubt) {
			score.astray++;
		}
	}
	return score;
}
