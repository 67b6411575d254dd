// SPDX-License-Identifier: GPL-2.0
#include "request.h"

void xpmu_request_init(struct xpmu_request *request, const struct perf_event_attr *attr,
		       struct xpmu_option *room)
{
	*request = (struct xpmu_request){ .chosen = room, .options = room, .attr = attr };
}

bool xpmu_request_add(struct xpmu_request *request, const struct xpmu_option *option)
{
	const struct xpmu_claims *claims = &option->claims;
	struct xpmu_option *added = &request->options[request->nr_options];
	unsigned int first = 0;

	if (request->nr_options == XPMU_MAX_OPTIONS)
		return false;

	*added = *option;
	while (!xpmu_claims_equal(&request->options[first].claims, claims))
		first++;

	added->first = first;
	added->claiming = claims->held || claims->needs || claims->provides;
	added->reach = 0;
	request->options[first].reach |= option->counters;
	request->counters |= option->counters;
	request->claimed |= claims->held;
	request->nr_options++;
	return true;
}

void xpmu_request_copy(struct xpmu_request *to, const struct perf_event_attr *attr,
		       struct xpmu_option *room, const struct xpmu_request *from)
{
	xpmu_request_init(to, attr, room);
	to->counters = from->counters;
	to->claimed = from->claimed;
	to->min_period = from->min_period;
	to->user_owned = from->user_owned;
	to->nr_options = from->nr_options;
	memcpy(room, from->options, from->nr_options * sizeof(*room));
}
