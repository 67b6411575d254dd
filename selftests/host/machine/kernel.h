/* SPDX-License-Identifier: GPL-2.0 */
/*
 * As much of a one-CPU kernel as the core's counter state machine uses. The build
 * includes this first, and makes the kernel's own headers empty.
 */
#ifndef XPMU_TEST_KERNEL_H
#define XPMU_TEST_KERNEL_H

#include <assert.h>
#include <limits.h>
#include <stddef.h>
#include <sys/types.h>

#include "core/model/host.h"

typedef __s64 s64;
typedef s64 ktime_t;
typedef s64 local64_t;
typedef u32 cpumask_t;
typedef u32 raw_spinlock_t;

/* Whatever happens in the hardware can happen here, as at the top of each basic block. */
void machine_step(void);

#define barrier()			machine_step()
#define local64_read(at)		(machine_step(), *(at))
#define local64_set(at, value)		((void)(*(at) = (s64)(value)), machine_step())
#define LOCAL64_INIT(value)		{ (s64)(value) }
#define local64_add(amount, at)		((void)(*(at) += (amount)), machine_step())

#define __percpu
#define noinline			__attribute__((__noinline__))
#define __cold				__attribute__((__cold__))
#define __aligned(bytes)		__attribute__((__aligned__(bytes)))
#define lockdep_assert_once(condition)	assert(condition)
#define lockdep_assert_irqs_disabled()	((void)0)
#define kfree(...)			((void)0)
#define U64_MAX				ULLONG_MAX
#define READ_ONCE(value)		(value)
#define data_race			READ_ONCE
#define this_cpu_ptr(pointer)		(pointer)
#define container_of(at, type, member)	((type *)((char *)(at) - offsetof(type, member)))
#define min_t(type, a, b)		least_of((type)(a), (type)(b))
#define max(a, b)			most_of(a, b)
#define max_t(type, a, b)		most_of((type)(a), (type)(b))
#define round_up(value, to)		((((value) - 1) | ((to) - 1)) + 1)

static inline u64 least_of(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 most_of(u64 a, u64 b)
{
	return a > b ? a : b;
}

#define div64_u64(dividend, divisor)	((u64)(dividend) / (u64)(divisor))

/* Not the kernel's functions, but they mix well enough. */
#define GOLDEN_RATIO_64			0x61c8864680b583ebULL

static inline u64 stir(u64 state, u64 word)
{
	state = (state + word + 1) * GOLDEN_RATIO_64;
	state = (state ^ state >> 29) * GOLDEN_RATIO_64;
	return state ^ state >> 32;
}

typedef u64 siphash_key_t;

#define SIPHASH_ALIGNMENT		8

static inline u64 siphash(const void *data, size_t size, const siphash_key_t *key)
{
	u64 state = *key;

	for (size_t i = 0; i < size / sizeof(u64); i++)
		state = stir(state, ((const u64 *)data)[i]);
	return state;
}

#define siphash_2u64(a, b, key)		stir(stir(*(key), a), b)
#define hash_32(value, bits)		((u32)stir(0, value) >> (32 - (bits)))
#define next_pseudo_random32(seed)	((u32)stir(0, seed))
#define reciprocal_scale(value, limit)	((value) % (limit))
#define get_random_bytes(at, size)	memset(at, 1, size)

struct task_struct {
	unsigned int flags;
};

struct pt_regs {};
struct list_head {};
struct hlist_node {};
struct irq_work {};
struct delayed_work {};

extern struct pt_regs machine_regs;
extern bool machine_in_nmi;

#define in_nmi()			machine_in_nmi
#define current				(&(struct task_struct){})
#define PF_KTHREAD			1
#define task_pt_regs(...)		(&machine_regs)
#define get_irq_regs()			(&machine_regs)
#define user_mode(...)			true
#define perf_guest_state()		0
#define sched_clock()			0
#define ktime_get()			0
#define timekeeping_suspended		false
#define arch_irq_work_has_interrupt()	true
#define irq_work_run()			((void)0)

#define cpumask_test_cpu(...)		true
#define cpumask_subset(...)		true

static inline void on_each_cpu_mask(const cpumask_t *cpus, void (*call)(void *), void *info,
				    bool wait)
{
	call(info);
}

enum { NOTIFY_OK, CPU_PM_ENTER, CPU_PM_ENTER_FAILED, CPU_PM_EXIT };

struct notifier_block {
	int (*notifier_call)(struct notifier_block *notifier, unsigned long change, void *data);
	int priority;
};

#define register_reboot_notifier(...)		((void)0)
#define unregister_reboot_notifier(...)		((void)0)
#define cpu_pm_register_notifier(...)		((void)0)
#define cpu_pm_unregister_notifier(...)		((void)0)

enum hrtimer_restart { HRTIMER_NORESTART, HRTIMER_RESTART };

struct hrtimer {
	enum hrtimer_restart (*function)(struct hrtimer *timer);
	bool armed;
	ktime_t expires;
};

#define hrtimer_init(timer, ...)		((void)((timer)->armed = false))
#define hrtimer_set_expires(timer, when)	((void)((timer)->expires = (when)))
#define hrtimer_start(timer, when, ...)		((void)((timer)->armed = (when) + 1 > 0))

enum { PERF_HES_STOPPED = 1, PERF_HES_UPTODATE = 2 };
enum { PERF_EF_START = 1, PERF_EF_RELOAD = 2, PERF_EF_UPDATE = 4 };
enum { PERF_PMU_TXN_ADD = 1, PERF_PMU_TXN_READ = 2 };
enum { PERF_EVENT_STATE_OFF = -1 };
enum { PERF_EVENT_FLAG_USER_READ_CNT = 1 };

struct hw_perf_event {
	int idx;
	int state;
	int flags;
	local64_t prev_count;
	local64_t period_left;
	u64 sample_period;
	u64 last_period;
};

struct perf_event {
	struct perf_event_attr attr;
	struct pmu *pmu;
	struct perf_event *group_leader;
	int nr_siblings;
	int state;
	void *pmu_private;
	void *rb;
	struct hw_perf_event hw;
	local64_t count;
	u64 total_time_running;
};

struct perf_event_pmu_context {
	struct pmu *pmu;
	void *task_ctx_data;
};

struct pmu {
	int (*add)(struct perf_event *event, int flags);
	void (*del)(struct perf_event *event, int flags);
	void (*start)(struct perf_event *event, int flags);
	void (*stop)(struct perf_event *event, int flags);
	void (*read)(struct perf_event *event);
	void (*pmu_disable)(struct pmu *pmu);
	void (*pmu_enable)(struct pmu *pmu);
	void (*start_txn)(struct pmu *pmu, unsigned int flags);
	int (*commit_txn)(struct pmu *pmu);
	void (*cancel_txn)(struct pmu *pmu);
	void (*sched_task)(struct perf_event_pmu_context *context, struct task_struct *task,
			   bool sched_in);
	bool (*filter)(struct pmu *pmu, int cpu);
};

struct perf_sample_data {
	u64 period;
};

/* The machine's groups are not linked into lists. */
static inline struct perf_event *no_sibling(const struct perf_event *leader)
{
	return NULL;
}

#define is_sampling_event(event)			((event)->attr.sample_period != 0)
#define for_each_sibling_event(event, leader)		for (; ((event) = no_sibling(leader));)
#define is_default_overflow_handler(...)		true
#define perf_sample_event_took(time)			((void)(time))
#define perf_sched_cb_inc(...)				((void)0)
#define perf_sched_cb_dec(...)				((void)0)
#define perf_event_disable_inatomic(...)		((void)0)

static inline void perf_sample_data_init(struct perf_sample_data *data, u64 address, u64 period)
{
	data->period = period;
}

/* The test plays perf. */
int perf_event_overflow(struct perf_event *event, struct perf_sample_data *data,
			struct pt_regs *regs);
int perf_event_account_interrupt(struct perf_event *event);
void perf_log_lost_samples(struct perf_event *event, u64 lost);
void perf_event_update_userpage(struct perf_event *event);

#endif /* XPMU_TEST_KERNEL_H */
