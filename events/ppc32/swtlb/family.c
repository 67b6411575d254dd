// SPDX-License-Identifier: GPL-2.0
/* The TLB misses that a miss handler can count. */
#include "shared.h"

static const struct xpmu_named_event events[] = {
	{ SWTLB_DATA, "DTLB_MISS" },
	{ SWTLB_INSTRUCTION, "ITLB_MISS" },
};

static const char *const counter_names[XPMU_MAX_COUNTERS] = {
	"SW0", "SW1", "SW2", "SW3", "SW4", "SW5", "SW6", "SW7",
	"SW8", "SW9", "SW10", "SW11", "SW12", "SW13", "SW14", "SW15",
};

static const struct xpmu_field format[] = {
	{ .name = "event", .mask = SWTLB_INSTRUCTION },
	{ .name = "flush", .mask = SWTLB_FLUSH },
};

const struct xpmu_family swtlb_family = {
	.backend	= SWTLB_BACKEND,
	.counter_names	= counter_names,
	.width		= 32,
	.overflow_bit	= 32,
	.format		= XPMU_LIST(format),
	.events		= XPMU_LIST(events),
	.filters	= XPMU_USER | XPMU_KERNEL,
	/* Every sample has the instruction that missed, whether it asks for that or not. */
	.samples_precisely = true,
	.is_software	= true,
	.decode		= swtlb_decode,
};
