// SPDX-License-Identifier: GPL-2.0
/* touched and hot, from the software TLB-miss counter. */
#include "sampler.h"

#define DATA_MISSES		0
#define INSTRUCTION_MISSES	BIT(0)
#define FLUSH			BIT(1)

/* A prime, so as not to keep step with a loop. */
#define DEFAULT_PERIOD		251

static struct perf_event_attr event(u32 type, u64 config, u64 period, bool user_only)
{
	return (struct perf_event_attr){
		.type = type,
		.config = config,
		.sample_period = period,
		.sample_type = period ? SAMPLE_FIELDS : 0,
		.exclude_kernel = user_only,
	};
}

static bool works(const struct request *request __always_unused, struct xpmu_reason *why_not)
{
	int type = type_of_pmu("swtlb"), error;
	struct perf_event_attr attr = event(type, DATA_MISSES, 1, true);

	if (type < 0)
		return xpmu_refuse(why_not, false,
				   "there is no such PMU; xpmu gives one to PowerPC's e500 and 8xx");

	error = try_event(&attr);
	if (error)
		say_why_refused(why_not, error);
	return !error;
}

static void add_source(struct recipe *recipe, struct perf_event_attr attr)
{
	recipe->source[recipe->nr_sources++].attr = attr;
}

/* A fault may load the TLB by itself, as for a huge page, and then no miss follows it. */
static void find_touched(struct report *report, u32 type)
{
	struct recipe recipe = { .flush = event(type, FLUSH, 0, true) };
	struct perf_event_attr with_kernel = event(type, DATA_MISSES, 1, false);
	bool user_only = try_event(&with_kernel);

	report->missed[MISSED_KERNEL] = user_only;
	add_source(&recipe, event(type, DATA_MISSES, 1, user_only));
	add_source(&recipe, event(type, INSTRUCTION_MISSES, 1, true));
	add_source(&recipe, event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN, 1, user_only));
	add_source(&recipe, event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ, 1, user_only));
	sample_target(report, &recipe);
}

static void find_hot(struct report *report, u32 type)
{
	struct recipe recipe = {};

	report->events = "data or instruction TLB misses";
	report->period = report->request.period ?: DEFAULT_PERIOD;
	add_source(&recipe, event(type, DATA_MISSES, report->period, true));
	add_source(&recipe, event(type, INSTRUCTION_MISSES, report->period, true));
	sample_target(report, &recipe);
}

static void run(struct report *report)
{
	if (report->request.mode == HOT)
		find_hot(report, type_of_pmu("swtlb"));
	else
		find_touched(report, type_of_pmu("swtlb"));
}

const struct method swtlb_method = { "swtlb", BIT(TOUCHED) | BIT(HOT), works, run };
