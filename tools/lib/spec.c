// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "core/model/reason.h"
#include "lookup.h"
#include "spec.h"

static unsigned int count_modifier(const struct xpmu_spec *spec, char letter)
{
	unsigned int count = 0;

	for (const char *at = spec->modifiers; *at; at++)
		count += *at == letter;
	return count;
}

/* Naming any level of a set excludes the others. */
static bool excludes(const struct xpmu_spec *spec, const char *set, char level)
{
	return strpbrk(spec->modifiers, set) && !xpmu_has_modifier(spec, level);
}

static void apply_modifiers(struct xpmu_spec *spec)
{
	struct perf_event_attr *attr = &spec->attr;

	attr->exclude_user = excludes(spec, "ukh", 'u');
	attr->exclude_kernel = excludes(spec, "ukh", 'k');
	attr->exclude_hv = excludes(spec, "ukh", 'h');
	attr->exclude_guest = excludes(spec, "GH", 'G');
	attr->exclude_host = excludes(spec, "GH", 'H');
	attr->exclude_idle = xpmu_has_modifier(spec, 'I');
	attr->precise_ip = count_modifier(spec, 'p');
	attr->pinned = xpmu_has_modifier(spec, 'D');
	attr->exclusive = xpmu_has_modifier(spec, 'e');
}

bool xpmu_add_modifier(struct xpmu_spec *spec, char letter)
{
	unsigned int count = count_modifier(spec, letter);

	if (letter == 'p' && count == XPMU_MOST_PRECISE)
		return false;

	if (letter == 'p' || !count)
		strncat(spec->modifiers, &letter, 1);
	apply_modifiers(spec);
	return true;
}

static void copy_without(char *to, const char *from, const char *letters)
{
	for (; *from; from++)
		if (!strchr(letters, *from))
			*to++ = *from;
	*to = '\0';
}

void xpmu_drop_modifiers(struct xpmu_spec *spec, const char *letters)
{
	copy_without(spec->modifiers, spec->modifiers, letters);
	apply_modifiers(spec);
}

void xpmu_spec_from_attr(struct xpmu_spec *spec, const struct perf_event_attr *attr)
{
	struct perf_event_attr *own = &spec->attr;
	struct xpmu_reason name;
	bool levels;

	/* The caller's kernel headers may be older or newer than ours. */
	memset(spec, 0, sizeof(*spec));
	memcpy(own, attr, MIN(attr->size ?: PERF_ATTR_SIZE_VER0, sizeof(*own)));
	own->size = sizeof(*own);

	xpmu_reason_clear(&name);
	if (own->type == PERF_TYPE_SOFTWARE)
		xpmu_say_software_event(&name, own->config);
	else
		xpmu_say_config(&name, own);
	snprintf(spec->base, sizeof(spec->base), "%.*s", XPMU_NAME_SIZE - 1, name.text);

	levels = own->exclude_user || own->exclude_kernel || own->exclude_hv;
	snprintf(spec->modifiers, sizeof(spec->modifiers), "%s%s%s%s%s%s%.*s%s%s",
		 levels && !own->exclude_user ? "u" : "", levels && !own->exclude_kernel ? "k" : "",
		 levels && !own->exclude_hv ? "h" : "", own->exclude_idle ? "I" : "",
		 own->exclude_host ? "G" : "", own->exclude_guest ? "H" : "",
		 own->precise_ip, "ppp", own->pinned ? "D" : "", own->exclusive ? "e" : "");
	spec->must_lead = own->pinned || own->exclusive;
}

void xpmu_say_spec(struct xpmu_reason *text, const struct xpmu_spec *spec, const char *omit)
{
	char shown[sizeof(spec->modifiers)];

	copy_without(shown, spec->modifiers, omit);
	xpmu_say(text, "%s%s%s", spec->base, *shown && !strchr(spec->base, '/') ? ":" : "", shown);
}
