// SPDX-License-Identifier: GPL-2.0
/* From a schedule to the values of Intel's MSRs, for the backend and for libxpmu. */
#include "image.h"

static void add_pebs(struct intel_image *image, unsigned int counter, u64 config)
{
	u64 bit = intel_to_global(BIT(counter));

	image->pebs |= BIT(counter);
	if (config & NOTE_GATHER)
		image->gather |= BIT(counter);
	image->pebs_enable |= bit;
	if (intel_pebs_kind(config) == INTEL_PEBS_LOAD_LATENCY)
		image->pebs_enable |= bit << 32;
	if (intel_pebs_kind(config) == INTEL_PEBS_PRECISE_STORE)
		image->pebs_enable |= BIT_ULL(63);
}

void xpmu_intel_build_image(struct intel_image *image, const struct xpmu_schedule *sched,
			    u32 running)
{
	u32 real = running & INTEL_COUNTERS(INTEL_NR_PMCS);

	*image = (struct intel_image){ .in_host = real, .in_guest = real };

	while (running) {
		unsigned int counter = xpmu_pop_bit(&running);
		u64 config = sched->config[counter];

		if (counter < INTEL_FIRST_PMC)
			image->fixed_ctrl |= intel_fixed_field(counter, config);
		if (likely(!(config & ~EVTSEL_BITS)))
			continue;

		if (config & NOTE_PEBS)
			add_pebs(image, counter, config);
		if (config & NOTE_LBR)
			image->lbr |= BIT(counter);
		if (config & NOTE_TASK_LBR)
			image->task_lbr |= BIT(counter);
		if (config & NOTE_GUEST_ONLY)
			image->in_host &= ~BIT(counter);
		/* A record would be written through the guest's page tables, into its memory. */
		if (config & (NOTE_HOST_ONLY | NOTE_PEBS))
			image->in_guest &= ~BIT(counter);
	}
}

static void add(struct xpmu_register_value **end, const char *name, u64 value)
{
	*(*end)++ = (struct xpmu_register_value){ name, value };
}

unsigned int xpmu_intel_list_registers(const struct xpmu_caps *caps,
				       const struct xpmu_schedule *sched,
				       struct xpmu_register_value *list)
{
	static const char *const selects[INTEL_NR_PMCS] = {
		"IA32_PERFEVTSEL0", "IA32_PERFEVTSEL1", "IA32_PERFEVTSEL2", "IA32_PERFEVTSEL3",
		"IA32_PERFEVTSEL4", "IA32_PERFEVTSEL5", "IA32_PERFEVTSEL6", "IA32_PERFEVTSEL7",
	};
	struct xpmu_register_value *end = list;
	u32 used = xpmu_schedule_used(sched);
	struct intel_image image;

	if (!XPMU_IS_HOST)
		return 0;

	xpmu_intel_build_image(&image, sched, used);
	for (u32 todo = used & INTEL_PMCS(0, INTEL_NR_PMCS - 1); todo;) {
		unsigned int counter = xpmu_pop_bit(&todo);

		add(&end, selects[counter - INTEL_FIRST_PMC], sched->config[counter] & EVTSEL_BITS);
	}
	if (image.fixed_ctrl)
		add(&end, "IA32_FIXED_CTR_CTRL", image.fixed_ctrl);
	if (image.pebs_enable)
		add(&end, "IA32_PEBS_ENABLE", image.pebs_enable);

	for (u32 todo = intel_claimed_msrs(caps, sched->usage.held); todo;) {
		unsigned int msr = xpmu_pop_bit(&todo);

		add(&end, sched->resources[msr].name, xpmu_usage_value(&sched->usage, msr));
	}
	add(&end, "IA32_PERF_GLOBAL_CTRL", intel_to_global(image.in_host));
	return end - list;
}
