// SPDX-License-Identifier: GPL-2.0
/* From a raw code to what the hardware takes. This is pure: it builds into libxpmu too. */
#include "arch-acme/family.h"
#include "core/family.h"

static const char *const counter_names[XPMU_MAX_COUNTERS] = { "COUNT0", "COUNT1" };

static const struct xpmu_field format[] = { { "event", ACME_EVENT } };

static const struct xpmu_named_event events[] = {
	{ ACME_TICKS, "TICKS" },
	{ ACME_SLOW_TICKS, "SLOW_TICKS" },
};

/* The core has checked the format, and will apply the table's counters and rules. */
static int decode(struct xpmu_mapping *mapping, u64 code)
{
	struct xpmu_option option = { .code = code, .config = code, .counters = ~0UL };

	if (!code)
		return xpmu_refuse(mapping->reason, -EINVAL, "config: event 0 counts nothing");
	return xpmu_offer(mapping, &option);
}

static unsigned int list_registers(const struct xpmu_caps *caps __always_unused,
				   const struct xpmu_schedule *sched,
				   struct xpmu_register_value *list)
{
	static const char *const names[] = { "SELECT0", "SELECT1" };
	unsigned int nr = 0;

	for (unsigned long todo = xpmu_schedule_used(sched); todo; nr++) {
		unsigned int counter = xpmu_pop_bit(&todo);

		list[nr] = (struct xpmu_register_value){ names[counter], sched->config[counter] };
	}
	return nr;
}

const struct xpmu_family acme_family = {
	.backend	= ACME_BACKEND,
	.counter_names	= counter_names,
	.width		= 32,
	.overflow_bit	= 32,
	.format		= XPMU_LIST(format),
	.events		= XPMU_LIST(events),
	.decode		= decode,
	.registers	= XPMU_ON_HOST(list_registers),
};
