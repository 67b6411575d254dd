// SPDX-License-Identifier: GPL-2.0
/* From a raw code to the two control registers of its counter. */
#include "core/family.h"
#include "fsl.h"

#define FIRST_THRESHOLD_EVENT	76
#define LAST_THRESHOLD_EVENT	81
#define THRESHOLD_COUNTERS	FSL_COUNTERS(2)

static bool takes_threshold(const struct xpmu_family *family, u32 event)
{
	return family->features & FSL_HAS_THRESHOLDS && event >= FIRST_THRESHOLD_EVENT &&
	       event <= LAST_THRESHOLD_EVENT;
}

int fsl_decode(struct xpmu_mapping *mapping, u64 code)
{
	u64 threshold = code & (FSL_THRESHOLD | FSL_THRESHMUL);
	unsigned long counters = FSL_COUNTERS(FSL_MAX_COUNTERS);
	u32 event = code & FSL_EVENT;
	u32 pmlca = FSL_OVERFLOW_ENABLE | FSL_FREEZE_IF_MARKED | event << FSL_EVENT_SHIFT;

	if (takes_threshold(mapping->caps->table->family, event))
		counters = THRESHOLD_COUNTERS;
	else if (threshold)
		return xpmu_refuse(mapping->reason, -EINVAL,
				   "config: only events 0x%x to 0x%x take a threshold",
				   FIRST_THRESHOLD_EVENT, LAST_THRESHOLD_EVENT);

	if (mapping->excluded & XPMU_KERNEL)
		pmlca |= FSL_FREEZE_IN_KERNEL;
	if (mapping->excluded & XPMU_USER)
		pmlca |= FSL_FREEZE_IN_USER;

	/* The option's code leaves the threshold out, so that the event keeps its name. */
	return xpmu_offer(mapping, xpmu_new_option(mapping, event, threshold | pmlca, counters));
}

static const char *const control_names[FSL_MAX_COUNTERS][2] = {
	{ "PMLCa0", "PMLCb0" }, { "PMLCa1", "PMLCb1" }, { "PMLCa2", "PMLCb2" },
	{ "PMLCa3", "PMLCb3" }, { "PMLCa4", "PMLCb4" }, { "PMLCa5", "PMLCb5" },
};

unsigned int fsl_list_registers(const struct xpmu_caps *caps __always_unused,
				const struct xpmu_schedule *sched, struct xpmu_register_value *list)
{
	unsigned long used = xpmu_schedule_used(sched);
	unsigned int nr = 0;

	if (!XPMU_IS_HOST)
		return 0;

	list[nr++] = (struct xpmu_register_value){
		"PMGC0", used ? FSL_INTERRUPT_ENABLE : FSL_FREEZE_ALL
	};
	while (used) {
		unsigned int counter = xpmu_pop_bit(&used);
		const char *const *names = control_names[counter];
		u64 config = sched->config[counter];

		list[nr++] = (struct xpmu_register_value){ names[0], fsl_pmlca(config) };
		list[nr++] = (struct xpmu_register_value){ names[1], fsl_pmlcb(config) };
	}
	return nr;
}
