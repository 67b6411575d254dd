// SPDX-License-Identifier: GPL-2.0
/*
 * Taking turns, on CPUs whose counters disturb each other.
 *
 * An event that claims isolation needs its counter to be idle on the other CPUs of its domain, so
 * each of them must publish the counters of all its events. That takes the domain's lock at every
 * context switch, so it is done only while such an event is open.
 *
 * perf rotates a CPU's events only while some of them do not fit. A CPU whose events all fit would
 * keep its counters for good, so one that is left out asks for a handover: the holder takes its
 * flexible events off, the waiter schedules its own, and the holder fills what is left.
 *
 * A pinned event cannot wait for a turn. While one is open that may need a counter that can be
 * isolated, flexible events leave half of those in reserve for the other CPUs.
 */
#include <linux/cleanup.h>
#include <linux/mutex.h>
#include <linux/prandom.h>
#include <linux/sched/clock.h>
#include <linux/smp.h>

#include "core/perf/state.h"

/* For the counts of events in struct xpmu, and for switching what depends on them. */
static DEFINE_MUTEX(switching);

static const struct xpmu_resource *isolation_of(const struct xpmu_caps *caps)
{
	return &caps->table->resources.item[__ffs(caps->isolation)];
}

static bool claims_isolation(const struct xpmu_caps *caps, const struct xpmu_constraint *event)
{
	return event->claimed & caps->isolation;
}

static void publish(void *info)
{
	struct xpmu *xpmu = info;
	struct xpmu_cpu *cpu = this_cpu_ptr(xpmu->cpu);

	__xpmu_share_lock(cpu);
	xpmu_share_release(cpu);
}

static void set_isolating(struct xpmu *xpmu, bool on)
{
	unsigned int number;

	WRITE_ONCE(xpmu->isolating, on);
	for_each_cpu(number, &xpmu->cpus)
		WRITE_ONCE(per_cpu_ptr(xpmu->cpu, number)->share.isolating, on);
	on_each_cpu_mask(&xpmu->cpus, publish, xpmu, true);
}

static void reschedule_here(void *info)
{
	perf_pmu_resched(info);
}

void xpmu_isolation_free_reserve(struct xpmu *xpmu)
{
	if (READ_ONCE(xpmu->reserving) && READ_ONCE(xpmu->isolating))
		on_each_cpu_mask(&xpmu->cpus, reschedule_here, &xpmu->pmu, true);
}

/* This waits a while, since a hypervisor opens and closes its events in quick succession. */
static void wind_down(struct work_struct *work)
{
	struct xpmu *xpmu = container_of(to_delayed_work(work), struct xpmu, wind_down);

	guard(mutex)(&switching);
	if (!xpmu->nr_reserving)
		WRITE_ONCE(xpmu->reserving, false);
	if (!xpmu->nr_isolated && xpmu->isolating)
		set_isolating(xpmu, false);
}

static unsigned long *owned_on(struct xpmu *xpmu, unsigned int number)
{
	return &per_cpu_ptr(xpmu->cpu, number)->share.owned;
}

/*
 * A CPU's pinned event, such as the lockup detector's, needs no reserve if it is the first to rely
 * on some counter that cannot be isolated. perf schedules it before any task's events.
 */
static bool needs_reserve(struct xpmu *xpmu, struct perf_event *event)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	unsigned long exposed = isolation_of(&xpmu->caps)->counters;
	unsigned long safe = xevent->constraint.counters & ~exposed;

	if (!(xevent->constraint.counters & exposed))
		return false;
	if (event->attach_state & PERF_ATTACH_TASK)
		return true;

	safe &= ~*owned_on(xpmu, event->cpu);
	if (safe) {
		xevent->own_counter = 1 + __ffs(safe);
		__set_bit(__ffs(safe), owned_on(xpmu, event->cpu));
	}
	return !safe;
}

void xpmu_isolation_open(struct perf_event *event)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	struct xpmu *xpmu = to_xpmu(event->pmu);
	bool isolated = claims_isolation(&xpmu->caps, &xevent->constraint);
	bool pinned = event->group_leader->attr.pinned;

	xevent->reserves = false;
	xevent->own_counter = 0;
	if (!isolated && !pinned)
		return;

	guard(mutex)(&switching);
	xevent->reserves = pinned && needs_reserve(xpmu, event);
	xpmu->nr_isolated += isolated;
	xpmu->nr_reserving += xevent->reserves;
	if (xpmu->nr_reserving && !xpmu->reserving) {
		WRITE_ONCE(xpmu->reserving, true);
		xpmu_isolation_free_reserve(xpmu);
	}
	if (xpmu->nr_isolated && !xpmu->isolating)
		set_isolating(xpmu, true);
}

void xpmu_isolation_close(struct perf_event *event)
{
	struct xpmu_event *xevent = to_xpmu_event(event);
	struct xpmu *xpmu = to_xpmu(event->pmu);
	bool isolated = claims_isolation(&xpmu->caps, &xevent->constraint);

	if (!isolated && !xevent->reserves && !xevent->own_counter)
		return;

	guard(mutex)(&switching);
	if (xevent->own_counter)
		__clear_bit(xevent->own_counter - 1, owned_on(xpmu, event->cpu));
	xpmu->nr_isolated -= isolated;
	xpmu->nr_reserving -= xevent->reserves;
	schedule_delayed_work(&xpmu->wind_down, HZ);
}

static bool is_yielding(const struct xpmu_share *share)
{
	return share->domain->handover && share->domain->holder == share;
}

/* How many of @counters can be isolated, less half of all that can. */
static int beyond_half(const struct xpmu_cpu *cpu, u32 counters)
{
	u32 exposed = isolation_of(cpu->caps)->counters;

	return (int)hweight32(counters & exposed) - (int)DIV_ROUND_UP(hweight32(exposed), 2);
}

/* Let the schedule see another CPU as having isolated every counter but @kept. */
static void keep_only(struct xpmu_cpu *cpu, u32 kept)
{
	u32 rest = isolation_of(cpu->caps)->counters & ~kept;

	xpmu_claim(&cpu->share.others, cpu->sched.resources, __ffs(cpu->caps->isolation),
		   xpmu_isolation_value(rest, rest));
	xpmu_schedule_set_fixed(&cpu->sched, &cpu->share.others);
}

void xpmu_isolation_lock(struct xpmu_cpu *cpu, struct perf_event *event)
{
	if (cpu->share.locked)
		return;

	__xpmu_share_lock(cpu);
	if (is_yielding(&cpu->share) && !event->group_leader->attr.pinned)
		keep_only(cpu, xpmu_schedule_used(&cpu->sched));
}

static bool is_alone(const struct xpmu_share *share)
{
	const struct xpmu_share *other;

	list_for_each_entry(other, &share->domain->shares, list)
		if (other != share && cpu_online(other->number))
			return false;
	return true;
}

bool xpmu_isolation_admit(struct xpmu_cpu *cpu, struct perf_event *event)
{
	u32 used = xpmu_schedule_used(&cpu->sched), taken = 0;
	struct xpmu_share *share = &cpu->share;
	bool is_contested;

	if (!share->locked || event->group_leader->attr.pinned ||
	    !READ_ONCE(share->xpmu->reserving) || beyond_half(cpu, used) <= 0)
		return true;

	/* Where nothing is isolated, the CPUs of a domain do not compete. */
	is_contested = cpu->sched.blocked.for_all;
	for (unsigned long todo = used & isolation_of(cpu->caps)->counters; todo;) {
		const struct xpmu_constraint *other = cpu->sched.event[xpmu_pop_bit(&todo)];

		is_contested |= claims_isolation(cpu->caps, other);
		if (to_perf_event(other)->group_leader == event->group_leader)
			taken |= BIT(other->counter);
	}
	if (!taken || !is_contested || is_alone(share))
		return true;

	/* The reason is worked out from the other CPUs' claims, so put the reserve among them. */
	for (; taken && beyond_half(cpu, used) > 0; taken &= taken - 1)
		used &= ~BIT(__ffs(taken));
	keep_only(cpu, used);
	return false;
}

/* With interrupts off, a CPU that is online stays so. */
static bool kick(struct xpmu_share *share)
{
	if (!cpu_online(share->number))
		return false;

	irq_work_queue_on(&share->reschedule, share->number);
	return true;
}

/* Each of a handover's three steps is a rescheduling, which then sets off the next. */
static void reschedule(struct irq_work *work)
{
	struct xpmu_share *share = container_of(work, struct xpmu_share, reschedule);
	struct xpmu_domain *domain = share->domain;
	bool yields, takes;

	raw_spin_lock(&domain->lock);
	yields = domain->handover == XPMU_HOLDER_YIELDS && domain->holder == share;
	takes = domain->handover == XPMU_WAITER_TAKES && domain->waiter == share;
	raw_spin_unlock(&domain->lock);

	perf_pmu_resched(&share->xpmu->pmu);

	raw_spin_lock(&domain->lock);
	if (yields && kick(domain->waiter)) {
		domain->handover = XPMU_WAITER_TAKES;
	} else if (yields || takes) {
		domain->handover = XPMU_NO_HANDOVER;
		kick(domain->holder);
	}
	raw_spin_unlock(&domain->lock);
}

/* Another CPU whose flexible events keep the group of @event from a counter; NULL if none do. */
static struct xpmu_share *find_holder(struct xpmu_cpu *cpu, struct perf_event *event)
{
	unsigned int nr = xpmu_list_members(cpu, event);
	struct xpmu_counter_use wanted = {};
	struct xpmu_share *other;

	while (nr--) {
		wanted.used |= cpu->members[nr]->counters;
		if (claims_isolation(cpu->caps, cpu->members[nr]))
			wanted.isolated |= cpu->members[nr]->counters;
	}

	list_for_each_entry(other, &cpu->share.domain->shares, list)
		if (other != &cpu->share && (other->flexible.isolated & wanted.used ||
					     other->flexible.used & wanted.isolated))
			return other;
	return NULL;
}

/*
 * A turn lasts from one to three of perf's rotations. The length is random, or the turns could fall
 * into step with the rotation, and always go to the same group.
 */
static void ask_for_turn(struct xpmu_cpu *cpu, struct xpmu_share *holder)
{
	struct xpmu_domain *domain = cpu->share.domain;
	u64 rotation = READ_ONCE(cpu->share.xpmu->pmu.hrtimer_interval_ms) * NSEC_PER_MSEC;
	u64 now = local_clock();

	/* The CPU that had the last turn leaves the others time to ask first. */
	if (domain->handover ||
	    now < domain->next_turn + (domain->waiter == &cpu->share ? 2 * rotation : 0))
		return;

	cpu->jitter = next_pseudo_random32(cpu->jitter);
	domain->next_turn = now + rotation + mul_u64_u32_shr(2 * rotation, cpu->jitter, 32);
	domain->waiter = &cpu->share;
	domain->holder = holder;
	if (kick(holder))
		domain->handover = XPMU_HOLDER_YIELDS;
}

bool xpmu_isolation_wait(struct xpmu_cpu *cpu, struct perf_event *event)
{
	struct xpmu_share *holder;

	if (!cpu->share.locked || event->group_leader->attr.pinned)
		return false;
	if (is_yielding(&cpu->share))
		return true;

	/* If the groups that it rotates with have their half, perf's rotation gives it a turn. */
	if (beyond_half(cpu, xpmu_flexible_use(cpu, event->group_leader).used) >= 0)
		return false;

	holder = find_holder(cpu, event);
	if (holder)
		ask_for_turn(cpu, holder);
	return holder;
}

void xpmu_isolation_setup(struct xpmu *xpmu)
{
	unsigned int number;

	INIT_DELAYED_WORK(&xpmu->wind_down, wind_down);
	for_each_cpu(number, &xpmu->cpus) {
		struct xpmu_share *share = &per_cpu_ptr(xpmu->cpu, number)->share;

		share->xpmu = xpmu;
		share->number = number;
		share->reschedule = IRQ_WORK_INIT_HARD(reschedule);
	}
}
