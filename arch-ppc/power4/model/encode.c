// SPDX-License-Identifier: GPL-2.0
/*
 * An event has an option for each counter on which some group has it, and claims
 * those groups. Whichever group survives all the claims supplies the registers.
 */
#include "power4.h"

const struct xpmu_resource power4_resources[POWER4_NR_RESOURCES] = {
	[POWER4_GROUP]	= { .name = "published group", .kind = XPMU_CHOICE },
	[POWER4_FILTER]	= PPC_SHARED_FILTER,
};

static const struct ppc_field fields[POWER4_NR_RESOURCES] = {
	[POWER4_FILTER]	= PPC_SHARED_FILTER_FIELD,
};

static u64 groups_with(const struct power4_groups *groups, unsigned int counter, u64 code)
{
	u64 found = 0;

	for (unsigned int i = 0; i < groups->nr; i++)
		if (groups->item[i].code[counter] == code)
			found |= BIT_ULL(i);
	return found;
}

static int decode(struct xpmu_mapping *m, u64 code)
{
	int err = 0;

	for (unsigned int counter = 0; counter < PPC_MAX_PMCS && !err; counter++) {
		struct xpmu_option option = {
			.code = code, .config = code, .counters = BIT(counter),
		};
		u64 groups = groups_with(m->caps->table->detail, counter, code);

		if (!groups)
			continue;
		ppc_claim(&option, POWER4_GROUP, groups);
		ppc_claim(&option, POWER4_FILTER, ppc_shared_filter(m));
		err = xpmu_offer(m, &option);
	}

	if (!err && !m->offered)
		return xpmu_refuse(m->reason, -EINVAL, "config: no published group has it");
	return err;
}

static void finish(struct ppc_image *image, const struct xpmu_caps *caps,
		   const struct xpmu_schedule *sched, u32 running __always_unused)
{
	u64 possible = xpmu_usage_value(&sched->usage, POWER4_GROUP);
	const struct power4_groups *groups = caps->table->detail;
	const struct power4_group *group;

	if (!possible)
		return;

	group = &groups->item[__builtin_ctzll(possible)];
	image->mmcr[PPC_MMCR0] |= group->mmcr0;
	image->mmcr[PPC_MMCR1] |= group->mmcr1;
	image->mmcr[PPC_MMCRA] |= group->mmcra;
}

static const struct xpmu_field format[] = {
	{ "event", GENMASK_ULL(19, 0), 0 },
};

const struct ppc_family power4_family = {
	.common = {
		PPC_COMMON_FAMILY,
		.format		= XPMU_LIST(format),
		.filters	= XPMU_USER | XPMU_KERNEL | XPMU_HV,
		.decode		= decode,
		.is_plan_only	= true,
	},
	.mmcrs	= BIT(PPC_MMCR0) | BIT(PPC_MMCR1) | BIT(PPC_MMCRA),
	.fields	= fields,
	.finish	= finish,
};
