// SPDX-License-Identifier: GPL-2.0
/* When claims go together, and what the solver needs to know of an event's options. */
#include "constraint.h"

#define KEY_MASK	GENMASK_ULL(XPMU_KEY_BITS - 1, 0)

static bool has_key(u64 keys, u64 key)
{
	while (keys && (keys & KEY_MASK) != key)
		keys >>= XPMU_KEY_BITS;
	return keys;
}

/* Returns 0 if one of the keys in @more is there already, or there is no room for it. */
static u64 add_keys(u64 keys, u64 more)
{
	for (; more; more >>= XPMU_KEY_BITS) {
		if (has_key(keys, more & KEY_MASK) || keys >> (64 - XPMU_KEY_BITS))
			return 0;
		keys = keys << XPMU_KEY_BITS | (more & KEY_MASK);
	}
	return keys;
}

static bool is_isolation(const struct xpmu_resource *resource)
{
	return IS_ENABLED(CONFIG_XPMU_SHARED_RESOURCES) && resource->kind == XPMU_ISOLATION;
}

/* What @resource holds under two claims, neither of them 0. Returns 0 if they conflict. */
static u64 combine(const struct xpmu_resource *resource, u64 one, u64 other)
{
	if (resource->kind == XPMU_FIELD)
		return one == other ? one : 0;
	if (resource->kind == XPMU_CHOICE)
		return one & other;
	if (is_isolation(resource))
		return one | other;
	if (resource->by_key)
		return add_keys(one, other);
	return one + other <= resource->capacity ? one + other : 0;
}

static bool can_ever_be_met(const struct xpmu_resource *resource, u64 value)
{
	if (resource->kind == XPMU_POOL)
		return resource->by_key || value <= resource->capacity;
	return resource->kind == XPMU_FIELD ||
	       ((resource->kind == XPMU_CHOICE || is_isolation(resource)) && value);
}

static u64 *value_of(struct xpmu_claims *claims, unsigned int resource)
{
	u64 *value = claims->value;

	for (unsigned long lower = claims->nonzero & (BIT(resource) - 1); lower; lower &= lower - 1)
		value++;
	return value;
}

void xpmu_insert_value(struct xpmu_claims *claims, unsigned int resource, u64 value)
{
	u64 *end = claims->value + hweight_long(claims->nonzero);
	u64 *at = value_of(claims, resource);

	if (end == claims->value + XPMU_MAX_CLAIMS) {
		claims->overflowed = true;
		return;
	}

	memmove(at + 1, at, (end - at) * sizeof(*at));
	*at = value;
	claims->nonzero |= BIT(resource);
}

bool xpmu_claim(struct xpmu_claims *claims, const struct xpmu_resource *resources,
		unsigned int resource, u64 value)
{
	u64 *held;

	if (!can_ever_be_met(&resources[resource], value))
		return false;
	if (!value && resources[resource].kind == XPMU_POOL)
		return true;

	if (!(claims->held & BIT(resource))) {
		xpmu_claim_new(claims, resource, value);
		return true;
	}
	if (!value || !(claims->nonzero & BIT(resource)))
		return !value && !(claims->nonzero & BIT(resource));

	held = value_of(claims, resource);
	value = combine(&resources[resource], *held, value);
	if (value)
		*held = value;
	return value;
}

bool xpmu_usage_admits(const struct xpmu_usage *usage, const struct xpmu_resource *resources,
		       const struct xpmu_claims *claims)
{
	const u64 *value = claims->value;

	/* A field that one side wants to be 0, and the other does not */
	if (claims->held & usage->held & (claims->nonzero ^ usage->nonzero))
		return false;

	for (unsigned long todo = claims->nonzero; todo & usage->nonzero; value++) {
		unsigned int i = xpmu_pop_bit(&todo);

		if (usage->nonzero & BIT(i) && !combine(&resources[i], usage->value[i], *value))
			return false;
	}
	return true;
}

void xpmu_usage_add(struct xpmu_usage *usage, const struct xpmu_resource *resources,
		    const struct xpmu_claims *claims)
{
	const u64 *value = claims->value;

	for (unsigned long todo = claims->nonzero; todo; value++) {
		unsigned int i = xpmu_pop_bit(&todo);

		if (usage->nonzero & BIT(i))
			usage->value[i] = combine(&resources[i], usage->value[i], *value);
		else
			usage->value[i] = *value;
	}

	usage->held |= claims->held;
	usage->nonzero |= claims->nonzero;
	usage->needs |= claims->needs;
	usage->provides |= claims->provides;
}

#if IS_ENABLED(CONFIG_XPMU_SHARED_RESOURCES)
void xpmu_find_blocked(struct xpmu_blocked *blocked, const struct xpmu_resource *resources,
		       const struct xpmu_claims *fixed, unsigned long ignored)
{
	const u64 *value = fixed ? fixed->value : NULL;

	*blocked = (struct xpmu_blocked){};
	for (unsigned long todo = fixed ? fixed->nonzero : 0; todo; value++) {
		unsigned int i = xpmu_pop_bit(&todo);

		if (is_isolation(&resources[i]) && !(ignored & BIT(i)))
			*blocked = (struct xpmu_blocked){ BIT(i), (u32)*value, *value >> 32 };
	}
}
#endif

void xpmu_option_copy(struct xpmu_option *to, const struct xpmu_option *from)
{
	unsigned int i = 0;

	to->head = from->head;
	to->claims.masks = from->claims.masks;
	for (unsigned long todo = from->claims.nonzero; todo; todo &= todo - 1, i++)
		to->claims.value[i] = from->claims.value[i];
}

static bool is_same_branch(const struct xpmu_option *a, const struct xpmu_option *b)
{
	unsigned int i = 0;

	if (xpmu_is_pair(a) != xpmu_is_pair(b) || a->claims.held != b->claims.held ||
	    a->claims.nonzero != b->claims.nonzero || a->claims.needs != b->claims.needs ||
	    a->claims.provides != b->claims.provides)
		return false;

	for (unsigned long todo = a->claims.nonzero; todo; todo &= todo - 1, i++)
		if (a->claims.value[i] != b->claims.value[i])
			return false;
	return true;
}

static void choose_first_option(struct xpmu_constraint *constraint)
{
	constraint->chosen = constraint->options;
	constraint->range = constraint->options->range;
	constraint->counter = __ffs(constraint->options->counters);
}

void xpmu_constraint_extend(struct xpmu_constraint *constraint)
{
	struct xpmu_option *first = constraint->options;
	struct xpmu_option *option = &first[constraint->nr_options++];
	const struct xpmu_claims *claims = &option->claims;
	unsigned long counters = option->counters;
	unsigned int branch = 0;

	if (option == first)
		choose_first_option(constraint);

	if (xpmu_is_pair(option) || claims->nonzero | claims->needs | claims->provides)
		option->demand = XPMU_DEMANDS_MORE;
	else
		option->demand = claims->held ? XPMU_DEMANDS_ZEROS : XPMU_DEMANDS_NOTHING;

	for (; first != option && !is_same_branch(first, option); first++)
		branch++;
	option->branch = branch;
	option->reach = 0;
	first->reach |= counters;

	constraint->branches |= BIT(branch);
	constraint->counters |= counters;
	constraint->claimed |= claims->held;
}

void xpmu_constraint_copy(struct xpmu_constraint *to, struct xpmu_option *options,
			  const struct xpmu_constraint *from)
{
	for (unsigned int i = 0; i < from->nr_options; i++)
		xpmu_option_copy(&options[i], &from->options[i]);

	/* @from may be in use on another CPU, which can change the fields that are not copied. */
	to->summary = from->summary;
	to->options = options;
	to->attr = from->attr;
	to->digest = 0;
	choose_first_option(to);
}
