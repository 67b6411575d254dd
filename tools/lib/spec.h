/* SPDX-License-Identifier: GPL-2.0 */
/* One event of a question, and the modifiers that perf lets follow its name. */
#ifndef XPMU_SPEC_H
#define XPMU_SPEC_H

#include "core/model/reason.h"

#define XPMU_NAME_SIZE		256

#define XPMU_LEVEL_MODIFIERS	"ukhIGH"
#define XPMU_PRECISE_MODIFIERS	"pP"
#define XPMU_LEADER_MODIFIERS	"De"
#define XPMU_MODIFIERS		XPMU_LEVEL_MODIFIERS XPMU_PRECISE_MODIFIERS \
				XPMU_LEADER_MODIFIERS "SWb"

/**
 * struct xpmu_spec - an event, as it was asked for
 * @base: its name without modifiers, spelled so that perf takes it
 * @modifiers: the letters, its group's included
 * @attr: what both mean; for 'P', precise_ip is left to the mapping
 * @group: the same for the members of one group, which are neighbours; 0 for none
 * @must_lead: it has one of XPMU_LEADER_MODIFIERS, and not just from its group
 */
struct xpmu_spec {
	char base[XPMU_NAME_SIZE];
	char modifiers[sizeof(XPMU_MODIFIERS) + XPMU_MOST_PRECISE];
	struct perf_event_attr attr;
	unsigned int group;
	bool must_lead;
};

static inline bool xpmu_has_modifier(const struct xpmu_spec *spec, char letter)
{
	return strchr(spec->modifiers, letter);
}

/* @letter is one of XPMU_MODIFIERS. Only 'p' adds up, and fails if there are too many. */
bool xpmu_add_modifier(struct xpmu_spec *spec, char letter);
void xpmu_drop_modifiers(struct xpmu_spec *spec, const char *letters);

/* Name an event that came as an attribute, which is kept as it is. */
void xpmu_spec_from_attr(struct xpmu_spec *spec, const struct perf_event_attr *attr);

/* Append its name, without the modifiers in @omit. */
void xpmu_say_spec(struct xpmu_reason *text, const struct xpmu_spec *spec, const char *omit);

#endif /* XPMU_SPEC_H */
