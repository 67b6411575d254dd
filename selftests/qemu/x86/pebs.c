// SPDX-License-Identifier: GPL-2.0-or-later
/* Precise event-based sampling. */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "state.h"

/* The DS save area and a record, as arrays of quadwords */
enum {
	DS_PEBS_INDEX = 5,
	DS_PEBS_MAXIMUM,
	DS_PEBS_THRESHOLD,
	DS_PEBS_RESET,
	DS_WORDS = DS_PEBS_RESET + 4,
};

enum {
	RECORD_FLAGS,
	RECORD_IP,
	RECORD_REGS,
	RECORD_STATUS = RECORD_REGS + 16,	/* from format 1 */
	RECORD_ADDRESS,
	RECORD_SOURCE,
	RECORD_LATENCY,
	RECORD_EVENTING_IP,			/* from format 2 */
	RECORD_TSX,
	RECORD_TSC,				/* from format 3 */
	RECORD_WORDS,
};

/* The length of a record in each format */
static const int record_words[] = {
	RECORD_STATUS,
	RECORD_EVENTING_IP,
	RECORD_TSC,
	RECORD_WORDS,
};

/* There are no caches. A TLB hit passes for an L1 hit, a miss for an L3 hit. */
#define HIT_LATENCY		4
#define MISS_LATENCY		64
#define SOURCE_L1		0x01
#define SOURCE_L3		0x04
#define SOURCE_STORE_L1		0x01
#define SOURCE_TLB_MISS		0x10
#define SOURCE_LOCKED		0x20

uint64_t pmu_load_latency(uint32_t events)
{
	return events & PMU_EV_LOAD_MISS ? MISS_LATENCY : HIT_LATENCY;
}

static uint64_t source_flags(struct x86_pmu *pmu, bool miss, uint32_t events)
{
	if (!pmu->model->tlb_in_source)
		return 0;
	return (miss ? SOURCE_TLB_MISS : 0) | (events & PMU_EV_LOCKED ? SOURCE_LOCKED : 0);
}

/* An armed counter has had its next event, from the instruction in flight. */
void pmu_pebs_trigger(struct x86_pmu *pmu, int n, uint32_t events)
{
	const struct pmu_counter *c = &pmu->counter[n];
	struct pmu_sample *sample = &pmu->sample;
	bool stores = c->sources & (PMU_EV_STORE | PMU_EV_STORE_MISS);
	bool miss = events & (stores ? PMU_EV_STORE_MISS : PMU_EV_LOAD_MISS);

	if (!pmu->pebs_due)
		*sample = (struct pmu_sample){ .ip = pmu->ip };
	pmu->pebs_armed &= ~BIT_ULL(n);
	pmu->pebs_due |= BIT_ULL(n);

	if (c->flags & (EVENT_DATA_ADDRESS | EVENT_LATENCY | EVENT_PRECISE_STORE))
		sample->address = stores ? pmu->env->pmu_report.store_address :
					   pmu->env->pmu_report.load_address;
	if (c->flags & EVENT_LATENCY) {
		sample->latency = pmu_load_latency(events);
		sample->source = (miss ? SOURCE_L3 : SOURCE_L1) | source_flags(pmu, miss, events);
	} else if (c->flags & EVENT_PRECISE_STORE) {
		sample->source = (miss ? 0 : SOURCE_STORE_L1) | source_flags(pmu, miss, events);
	} else if ((c->flags & EVENT_DATA_ADDRESS) && stores) {
		sample->source = miss ? 0 : SOURCE_STORE_L1;
	}
}

/*
 * The addresses are linear, and go through whichever page tables are current.
 * One that these do not map is a page fault, which no OS expects.
 */
static bool access_ds(struct x86_pmu *pmu, uint64_t address, uint64_t *words, int count, bool write)
{
	for (int i = 0; i < count; i++, address += 8) {
		uint64_t word = cpu_to_le64(words[i]);

		if (cpu_memory_rw_debug(env_cpu(pmu->env), address, &word, 8, write)) {
			qemu_log_mask(LOG_GUEST_ERROR, "PEBS: 0x%" PRIx64 " is not mapped\n",
				      address);
			pmu->ds_fault = true;
			pmu->ds_fault_address = address;
			pmu->ds_fault_code = write ? PG_ERROR_W_MASK : 0;
			return false;
		}
		words[i] = le64_to_cpu(word);
	}
	return true;
}

static void fill_record(struct x86_pmu *pmu, uint64_t due, uint64_t *record)
{
	static const int first_regs[] = {
		R_EAX, R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP, R_ESP,
	};
	CPUX86State *env = pmu->env;

	record[RECORD_FLAGS] = cpu_compute_eflags(env);
	record[RECORD_IP] = env->eip;
	for (int i = 0; i < CPU_NB_REGS; i++)
		record[RECORD_REGS + i] = env->regs[i < 8 ? first_regs[i] : i];

	/* Until format 3, every counter that has overflowed shows here. */
	record[RECORD_STATUS] = pmu->model->pebs_format < 3 ? pmu->status : due;
	record[RECORD_ADDRESS] = pmu->sample.address;
	record[RECORD_SOURCE] = pmu->sample.source;
	record[RECORD_LATENCY] = pmu->sample.latency;
	record[RECORD_EVENTING_IP] = pmu->sample.ip;
	record[RECORD_TSC] = cpu_get_tsc(env) + env->tsc_offset;
}

/* Write one record for all the counters that are due, and reload them. */
void pmu_pebs_assist(struct x86_pmu *pmu)
{
	int words = record_words[pmu->model->pebs_format];
	size_t bytes = words * sizeof(uint64_t);
	uint64_t ds[DS_WORDS] = {}, record[RECORD_WORDS] = {};
	uint64_t *index = &ds[DS_PEBS_INDEX];
	uint64_t due = pmu->pebs_due;
	bool interrupt = false;
	int n;

	pmu->pebs_due = 0;
	if (!access_ds(pmu, pmu->ds_area, ds, DS_PEBS_RESET + pmu->model->pebs_counters, false))
		return;

	/* A full buffer does not wrap; the record is lost. */
	if (*index + bytes <= ds[DS_PEBS_MAXIMUM]) {
		fill_record(pmu, due, record);
		if (!access_ds(pmu, *index, record, words, true))
			return;
		*index += bytes;
		access_ds(pmu, pmu->ds_area + DS_PEBS_INDEX * sizeof(uint64_t), index, 1, true);
	}

	pmu->status &= ~due;
	for_each_counter(n, due) {
		pmu->counter[n].value = ds[DS_PEBS_RESET + n] & pmu->value_mask;
		qatomic_set(&pmu->counter[n].leaked, 0);
		interrupt |= pmu->counter[n].interrupts;
	}
	if (*index >= ds[DS_PEBS_THRESHOLD]) {
		pmu->status |= STATUS_BUFFER;
		interrupt = true;
	}
	if (interrupt)
		pmu_request_pmi(pmu);
}
