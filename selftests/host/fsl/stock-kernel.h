/* SPDX-License-Identifier: GPL-2.0 */
/*
 * As much of a one-CPU kernel as Linux's own driver for the e500 needs to open and start events.
 * The build includes this first, and makes most of the kernel's headers empty.
 */
#ifndef XPMU_TEST_STOCK_KERNEL_H
#define XPMU_TEST_STOCK_KERNEL_H

#include "core/model/host.h"

/* The numbers and fields of the registers, without the instructions that reach them */
#define __KERNEL__
#define __ASSEMBLY__
#include <asm/reg_fsl_emb.h>
#undef __ASSEMBLY__
#undef __KERNEL__
#include <asm/perf_event_fsl_emb.h>

typedef __s64 s64;
typedef int atomic_t;

struct pt_regs;
struct perf_sample_data {};

struct perf_event {
	struct perf_event_attr attr;
	struct pmu *pmu;
	struct perf_event *group_leader;
	struct perf_event *next_sibling;
	int state;
	s64 count;
	void (*destroy)(struct perf_event *event);
	struct {
		u64 config, config_base, sample_period, last_period;
		s64 prev_count, period_left;
		int idx, state;
	} hw;
};

struct pmu {
	void (*pmu_enable)(struct pmu *pmu);
	void (*pmu_disable)(struct pmu *pmu);
	int (*event_init)(struct perf_event *event);
	int (*add)(struct perf_event *event, int flags);
	void (*del)(struct perf_event *event, int flags);
	void (*start)(struct perf_event *event, int flags);
	void (*stop)(struct perf_event *event, int flags);
	void (*read)(struct perf_event *event);
};

enum { PERF_HES_STOPPED = 1, PERF_HES_UPTODATE = 2 };
enum { PERF_EF_START = 1, PERF_EF_RELOAD = 2 };
enum { PERF_EVENT_STATE_OFF = -1 };
enum { ENOTSUPP = 524 };

/* What early_initcall() makes of the driver's two */
struct stock_initcall {
	int (*call)(void);
};

extern struct stock_initcall stock_init_e500_pmu, stock_init_e6500_pmu;

extern u32 stock_pvr;
u32 *stock_register(unsigned int number);
void perf_pmu_register(struct pmu *pmu, const char *name, int type);

#define mfspr(...)			stock_pvr
#define mfpmr(number)			(*stock_register(number))
#define mtpmr(number, value)		(*stock_register(number) = (value))
#define early_initcall(function)	struct stock_initcall stock_##function = { function }

#define DEFINE_PER_CPU(...)		struct cpu_hw_events cpu_hw_events
#define DEFINE_MUTEX(name)		int name
#define this_cpu_ptr(pointer)		(pointer)
#define get_cpu_var(variable)		(variable)
#define per_cpu(variable, ...)		(variable)

#define atomic_read(at)			(*(at))
#define atomic_inc(at)			(++*(at))
#define atomic_dec_return(at)		(--*(at))
#define atomic_inc_not_zero(...)	false
#define atomic_add_unless(...)		false
#define local64_read(at)		(*(at))
#define local64_set(at, value)		(*(at) = (value))
#define local64_add(amount, at)		(*(at) += (amount))
#define local64_sub(amount, at)		(*(at) -= (amount))
#define local64_cmpxchg			__sync_val_compare_and_swap

static inline struct perf_event *first_sibling(const struct perf_event *leader)
{
	return leader->next_sibling;
}

static inline void perf_pmu_disable(struct pmu *pmu)
{
	pmu->pmu_disable(pmu);
}

static inline void perf_pmu_enable(struct pmu *pmu)
{
	pmu->pmu_enable(pmu);
}

#define for_each_sibling_event(event, leader)					\
	for (struct perf_event *at = first_sibling(leader); ((event) = at); at = at->next_sibling)

#define is_software_event(...)		false
#define reserve_pmc_hardware(...)	0
#define perf_event_overflow(...)	0
#define WARN_ON				WARN_ON_ONCE

#define WARN(...)			((void)0)
#define barrier()			((void)0)
#define cpuhp_setup_state(...)		((void)0)
#define isync()				((void)0)
#define local_irq_restore(...)		((void)0)
#define local_irq_save(...)		((void)0)
#define mtmsr(...)			((void)0)
#define mutex_lock(...)			((void)0)
#define mutex_unlock(...)		((void)0)
#define perf_event_update_userpage(...)	((void)0)
#define perf_sample_data_init(...)	((void)0)
#define ppc_enable_pmcs()		((void)0)
#define ppc_set_pmu_inuse(...)		((void)0)
#define pr_info(...)			((void)0)
#define printk				pr_info
#define put_cpu_var(...)		((void)0)
#define release_pmc_hardware()		((void)0)

#endif /* XPMU_TEST_STOCK_KERNEL_H */
