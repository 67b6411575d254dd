// SPDX-License-Identifier: GPL-2.0
/*
 * A resume arms each slot for the nearest deadline among the counters that watch
 * it, and a pause adds what it has counted to all of them. Nothing stops the
 * hook: what it counts during a pause is thrown away.
 *
 * Any access here can itself miss, so a slot is read once and written once.
 */
#include "counters.h"

/* Half the range, so that a late interrupt loses nothing. */
#define FARTHEST	0x40000000

static s32 left_in(const struct swtlb_slot *slot)
{
	return __atomic_load_n(&slot->left, __ATOMIC_RELAXED);
}

static void arm(struct swtlb_slot *slot, s32 left)
{
	__atomic_store_n(&slot->left, left, __ATOMIC_RELAXED);
}

static void disarm_all(struct swtlb_counters *counters)
{
	for (unsigned int i = 0; i < SWTLB_SLOTS; i++)
		arm(&counters->slot[i], FARTHEST);
}

void swtlb_reset(struct swtlb_counters *counters, struct swtlb_slot *slot)
{
	memset(counters, 0, sizeof(*counters));
	counters->slot = slot;
	counters->paused = true;
	disarm_all(counters);
}

/*
 * Record the miss that caused the overflow. If both slots have expired, keep the user slot's miss:
 * its interrupt is never delayed, so it is the later one.
 */
static void note_overflow(struct swtlb_counters *counters, unsigned int counter, u32 expired)
{
	counters->overflowed |= BIT(counter);
	counters->located &= ~BIT(counter);

	while (expired) {
		unsigned int i = xpmu_pop_bit(&expired);
		const struct swtlb_slot *slot = &counters->slot[i];

		counters->miss[counter] = (struct swtlb_miss){
			.ip = slot->ip, .address = slot->address, .extra = slot->extra, .slot = i,
		};
		counters->located |= BIT(counter);
	}
}

void swtlb_pause(struct swtlb_counters *counters)
{
	u32 counted[SWTLB_SLOTS], expired = 0;

	for (unsigned int i = 0; i < SWTLB_SLOTS; i++) {
		s32 left = left_in(&counters->slot[i]);

		counted[i] = (u32)counters->armed[i] - left;
		expired |= (left <= 0) << i;
	}
	disarm_all(counters);
	counters->paused = true;

	for (u32 todo = counters->running; todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);
		u32 before = counters->value[counter];

		for (u32 slots = counters->watched[counter]; slots;)
			counters->value[counter] += counted[xpmu_pop_bit(&slots)];
		if (counters->value[counter] < before)
			note_overflow(counters, counter, expired & counters->watched[counter]);
	}
}

static s32 distance_of(const struct swtlb_counters *counters, unsigned int counter)
{
	u32 distance = -counters->value[counter];

	if (counters->overflowed & BIT(counter))
		return 1;
	return distance && distance < FARTHEST ? (s32)distance : FARTHEST;
}

static void arm_within(struct swtlb_counters *counters, unsigned int slot, s32 distance)
{
	if (distance <= counters->misses_to_skip)
		distance = counters->misses_to_skip + 1;
	if (distance < counters->armed[slot])
		counters->armed[slot] = distance;
}

/*
 * A counter that counts user and kernel misses has two slots. Each is armed for half the distance,
 * so that their sum cannot pass the overflow without an interrupt. That costs a few more
 * interrupts in each period, as each one halves the rest.
 */
static void arm_for(struct swtlb_counters *counters, unsigned int counter)
{
	s32 distance = distance_of(counters, counter);
	u32 slots = counters->watched[counter];
	unsigned int first = xpmu_pop_bit(&slots);

	arm_within(counters, first, slots ? (distance + 1) / 2 : distance);
	if (slots)
		arm_within(counters, __ffs(slots), distance / 2 + 1);
}

void swtlb_resume(struct swtlb_counters *counters)
{
	for (unsigned int i = 0; i < SWTLB_SLOTS; i++)
		counters->armed[i] = FARTHEST;
	for (u32 todo = counters->running; todo;)
		arm_for(counters, xpmu_pop_bit(&todo));

	counters->paused = false;
	for (unsigned int i = 0; i < SWTLB_SLOTS; i++)
		arm(&counters->slot[i], counters->armed[i]);
}

void swtlb_program(struct swtlb_counters *counters, const struct xpmu_schedule *sched, u32 config,
		   u32 value)
{
	/* Forget the old overflow and its miss, so that the next event does not report them. */
	counters->overflowed &= ~(config | value);
	counters->located &= ~(config | value);
	counters->running = sched->running;

	while (config) {
		unsigned int counter = xpmu_pop_bit(&config);

		counters->watched[counter] = sched->config[counter];
	}
	while (value) {
		unsigned int counter = xpmu_pop_bit(&value);

		counters->value[counter] = sched->value[counter];
	}
}

u32 swtlb_read(const struct swtlb_counters *counters, unsigned int counter)
{
	u32 value = counters->value[counter];

	if (counters->paused || !(counters->running & BIT(counter)))
		return value;

	for (u32 slots = counters->watched[counter]; slots;) {
		unsigned int i = xpmu_pop_bit(&slots);

		value += (u32)counters->armed[i] - left_in(&counters->slot[i]);
	}
	return value;
}

u32 swtlb_ack(struct swtlb_counters *counters)
{
	u32 overflowed = counters->overflowed;

	/* If no counter runs, the core has not paused, and a slot can still expire. */
	disarm_all(counters);
	counters->overflowed = 0;
	return overflowed;
}

bool swtlb_wants_interrupt(const struct swtlb_counters *counters)
{
	for (unsigned int i = 0; i < SWTLB_SLOTS; i++)
		if (left_in(&counters->slot[i]) <= 0)
			return true;
	return !counters->paused && counters->overflowed & counters->running;
}
