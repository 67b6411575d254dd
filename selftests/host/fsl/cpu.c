// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "../lib/puzzle.h"
#include "arch-ppc/fsl/perf/counters.h"
#include "arch-ppc/fsl/perf/regs.h"
#include "core/perf/counter.h"
#include "cpu.h"

struct test_cpu cpu;
struct xpmu cpu_xpmu;
struct pt_regs machine_regs;
bool machine_in_nmi;

static struct xpmu_cpu core;
static struct pmu *const pmu = &cpu_xpmu.pmu;
static bool in_interrupt, marked;

static const struct xpmu_ops ops = {
	.reset		= fsl_reset,
	.pause		= fsl_pause,
	.resume		= fsl_resume,
	.rest		= fsl_rest,
	.program	= fsl_program,
	.read		= fsl_read,
	.ack		= fsl_ack,
};

static void interrupt(bool is_nmi)
{
	cpu.interrupts++;
	cpu.put_off += core.pauses > 0;
	in_interrupt = true;
	machine_in_nmi = is_nmi;

	fsl_begin_interrupt();
	xpmu_overflow(&cpu_xpmu, &machine_regs);
	fsl_end_interrupt();

	pmr_model_count(&cpu.model, &(struct pmr_events){ 1, cpu.return_cycles, .marked = marked });
	marked = false;
	machine_in_nmi = false;
	in_interrupt = false;
}

static void take_interrupts(bool is_nmi)
{
	for (unsigned int taken = 0; pmr_model_interrupts(&cpu.model); taken++) {
		assert(taken < 4);
		interrupt(is_nmi);
	}
}

void cpu_take_interrupts(void)
{
	take_interrupts(false);
}

void cpu_run(struct pmr_events events)
{
	events.marked = marked;
	pmr_model_count(&cpu.model, &events);
	cpu_take_interrupts();
}

void machine_step(void)
{
	if (in_interrupt)
		return;

	if (cpu.meanwhile)
		cpu.meanwhile();
	if (cpu.is_64_bit)
		take_interrupts(true);
}

/* The compiler puts a call to this into each basic block of the core's. */
void __sanitizer_cov_trace_pc(void)
{
	machine_step();
}

static u32 *reach(unsigned int number)
{
	u32 *pmr;

	machine_step();
	pmr = pmr_model_register(&cpu.model, number);
	cpu.illegal += !pmr;
	return pmr;
}

u32 fsl_mfpmr(unsigned int number)
{
	const u32 *pmr = reach(number);

	return pmr ? *pmr : 0;
}

void fsl_mtpmr(unsigned int number, u32 value)
{
	u32 *pmr = reach(number);

	if (pmr)
		*pmr = value;
}

void fsl_synchronize(void)
{
	machine_step();
}

bool fsl_return_has_work(void)
{
	return cpu.return_has_work;
}

void fsl_set_mark(void)
{
	marked = true;
}

int perf_event_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct subject *subject = container_of(event, struct subject, event);

	subject->samples++;
	subject->sampled += data->period;
	return subject->throttles;
}

/* The backend drops no sample, and no event has a mapped page. */
int perf_event_account_interrupt(struct perf_event *event)
{
	abort();
}

void perf_log_lost_samples(struct perf_event *event, u64 lost)
{
	abort();
}

void perf_event_update_userpage(struct perf_event *event)
{
	abort();
}

void cpu_scramble(void)
{
	cpu.model.pmgc0 = 0x40000000;
	for (unsigned int i = 0; i < cpu.model.nr_counters; i++) {
		cpu.model.pmc[i] = 0x80000000 | random_below(UINT_MAX);
		cpu.model.pmlca[i] = 0x04010000 | random_below(0x10000);
		cpu.model.pmlcb[i] = random_below(UINT_MAX);
	}
}

void cpu_come_online(void)
{
	core = (struct xpmu_cpu){ .ops = &ops, .caps = &cpu_xpmu.caps };
	xpmu_schedule_init(&core.sched, core.caps);
	xpmu_poll_init(&core, xpmu_poll);
	ops.reset(core.caps);
}

void cpu_boot(unsigned int version)
{
	const struct xpmu_table *table = xpmu_table_by_id("fsl", version << 16 | 0x22, 0);

	assert(table);
	cpu = (struct test_cpu){};
	pmr_model_init(&cpu.model, version);
	random_seed(version);
	cpu_scramble();

	cpu_xpmu = (struct xpmu){ .ops = &ops, .cpu = &core };
	xpmu_caps_init(&cpu_xpmu.caps, table);
	xpmu_sched_setup(pmu);
	cpu_come_online();
}

int cpu_open(struct subject *subject, const struct perf_event_attr *attr)
{
	static struct xpmu_mapping mapping;
	struct perf_event *event = &subject->event;
	struct xpmu_event *xevent;
	int err;

	*subject = (struct subject){ .event = {
		.attr = *attr,
		.pmu = pmu,
		.group_leader = event,
		.hw.idx = -1,
		.hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE,
		.hw.sample_period = attr->sample_period,
	} };
	xpmu_reason_clear(&cpu.reason);
	err = xpmu_map(&mapping, &cpu_xpmu.caps, &event->attr, NULL, true, &cpu.reason);
	if (err)
		return err;

	xevent = calloc(1, sizeof(*xevent) + sizeof(struct xpmu_option));
	assert(xevent && mapping.constraint.nr_options == 1);
	xpmu_constraint_copy(&xevent->constraint, xevent->options, &mapping.constraint);
	xevent->event = event;
	xevent->is_counting = !is_sampling_event(event);
	event->pmu_private = xevent;
	return 0;
}

void cpu_close(struct subject *subject)
{
	free(subject->event.pmu_private);
}

bool cpu_add(struct subject *subjects, unsigned int nr)
{
	unsigned int added = 0;

	pmu->start_txn(pmu, PERF_PMU_TXN_ADD);
	while (added < nr && !pmu->add(&subjects[added].event, PERF_EF_START))
		added++;
	if (added == nr && !pmu->commit_txn(pmu))
		return true;

	cpu_del(subjects, added);
	pmu->cancel_txn(pmu);
	return false;
}

void cpu_del(struct subject *subjects, unsigned int nr)
{
	pmu->pmu_disable(pmu);
	for (unsigned int i = 0; i < nr; i++)
		pmu->del(&subjects[i].event, 0);
	pmu->pmu_enable(pmu);
}

u64 cpu_read(struct subject *subject)
{
	pmu->read(&subject->event);
	return subject->event.count;
}
