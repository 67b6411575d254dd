// SPDX-License-Identifier: GPL-2.0
#include "request.h"

void xpmu_request_group_claims(struct xpmu_request *request, struct xpmu_option *option)
{
	struct xpmu_option *first = request->options;

	while (!xpmu_claims_equal(&first->claims, &option->claims))
		first++;
	option->first = first - request->options;
	first->reach |= option->counters;
}

bool xpmu_request_add(struct xpmu_request *request, const struct xpmu_option *option)
{
	struct xpmu_option *added = xpmu_request_next(request);

	if (!added)
		return false;

	added->code = option->code;
	added->config = option->config;
	added->counters = option->counters;
	xpmu_claims_copy(&added->claims, &option->claims);
	xpmu_request_admit(request, added);
	return true;
}

void xpmu_request_copy(struct xpmu_request *to, const struct perf_event_attr *attr,
		       struct xpmu_option *room, const struct xpmu_request *from)
{
	xpmu_request_init(to, attr, room);
	to->counter = __ffs(from->options[0].counters);
	to->counters = from->counters;
	to->claimed = from->claimed;
	to->min_period = from->min_period;
	to->user_owned = from->user_owned;
	to->nr_options = from->nr_options;
	to->room = from->nr_options;
	memcpy(room, from->options, from->nr_options * sizeof(*room));
}
