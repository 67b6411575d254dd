/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Precise Event Based Sampling: an overflow arms its counter, and at the next event
 * the CPU writes its own state to a buffer, and resets the counter.
 *
 * A CPU is in one of two modes. As a rule we are interrupted for each record, so the period can
 * change and the LBR still ends where the record was written. But if all of its precise events can
 * do without that, their counters reload themselves, and the records gather in the buffer. The
 * stock driver calls that large PEBS, with auto-reload.
 */
#ifndef XPMU_X86_INTEL_PEBS_H
#define XPMU_X86_INTEL_PEBS_H

#include <linux/percpu.h>
#include <asm/cpu_entry_area.h>

#include "driver.h"

/*
 * The value to which a record resets its counter, if that does not reload itself. It is 1, so that
 * the total includes the recorded event.
 */
#define PEBS_RESET	1

struct pebs_record {
	u64 flags, ip, ax, bx, cx, dx, si, di, bp, sp;
	u64 r8, r9, r10, r11, r12, r13, r14, r15;
	/* From format 1 */
	u64 status, address, source, latency;
	/* From format 2 */
	u64 eventing_ip, transaction;
	/* From format 3 */
	u64 tsc;
};

static inline size_t pebs_record_size(void)
{
	static const u8 sizes[] = {
		offsetof(struct pebs_record, status), offsetof(struct pebs_record, eventing_ip),
		offsetof(struct pebs_record, tsc), sizeof(struct pebs_record),
	};

	return sizes[this_intel()->pebs_format];
}

/* pebs-buffer.c */
bool xpmu_pebs_alloc(void);
void xpmu_pebs_free(void);
/* Make every CPU's buffer big enough to gather in, as far as there is memory. It may sleep. */
void xpmu_pebs_grow(void);
/* How many records this CPU's buffer has room for. */
unsigned int xpmu_pebs_capacity(void);
void xpmu_pebs_reset(void);
/* Tell the CPU where its buffer is. */
void xpmu_pebs_set_area(void);
/* Throw away the records; false if there were none. */
bool xpmu_pebs_discard(void);

/* pebs-record.c */

/* Whether a record's time stamp can be put in terms of the event's clock. */
bool xpmu_pebs_knows_time(const struct perf_event *event);
/* Overwrite @regs with what @record has of them. @interrupted says what mode the task is in. */
void xpmu_pebs_load_regs(struct pt_regs *regs, const struct perf_event *event, u64 config,
			 const struct pebs_record *record, struct pt_regs *interrupted);
/* Set the fields of @data that the event wants and that @record has, except the address. */
void xpmu_pebs_load_data(struct perf_sample_data *data, const struct perf_event *event, u64 config,
			 const struct pebs_record *record);

static inline bool pebs_needs_lbr(const struct perf_event *event)
{
	return this_intel()->pebs_is_trap && intel_rewinds(x86_this_caps(), &event->attr);
}

/* pebs-single.c: one record an interrupt */

/**
 * struct pebs_drained - whose records the buffer held
 * @fired: counters that have one of their own
 * @doubtful: counters that may have written a record whose owner cannot be told
 */
struct pebs_drained {
	u32 fired;
	u32 doubtful;
};

/*
 * Take the records of the @enabled counters, of which the @overflowed still have
 * their flag set. If @froze_lbr, the first record is what froze it.
 */
struct pebs_drained xpmu_pebs_drain(u32 enabled, u32 overflowed, bool froze_lbr);
/* The backend's sample operation, for an event that uses PEBS. */
enum xpmu_sample xpmu_pebs_sample(struct perf_event *event, u64 config,
				  struct perf_sample_data *data, struct pt_regs **regs);

/* pebs-gather.c */

/* Set cpu->gathering, and the buffer to match, as the counters are programmed. */
void xpmu_pebs_choose_mode(struct intel_cpu *cpu, const struct xpmu_schedule *sched);
/* The backend's drain operation. */
void xpmu_pebs_drain_gathered(void);
/* @leaving is being switched out; or with NULL, the switch is over. */
void xpmu_pebs_switch_task(const struct task_struct *leaving);

#endif /* XPMU_X86_INTEL_PEBS_H */
