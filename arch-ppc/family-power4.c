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
		u64 groups = groups_with(m->unit->table->detail, counter, code);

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

static void finish(struct ppc_image *image, const struct xpmu_unit *unit,
		   const struct xpmu_plan *plan, u32 running __always_unused)
{
	const struct xpmu_claims *claims = &plan->claims;
	const struct power4_groups *groups = unit->table->detail;
	const struct power4_group *group;

	if (!(claims->held & BIT(POWER4_GROUP)))
		return;

	group = &groups->item[__builtin_ctzll(claims->value[POWER4_GROUP])];
	image->mmcr[PPC_MMCR0] |= group->mmcr0;
	image->mmcr[PPC_MMCR1] |= group->mmcr1;
	image->mmcr[PPC_MMCRA] |= group->mmcra;
}

static const void *copy_groups(const void *detail, void *(*copy)(const void *, size_t))
{
	struct power4_groups *groups = copy(detail, sizeof(*groups));

	XPMU_COPY_LIST(*groups, copy);
	return groups;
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
		.copy_detail	= copy_groups,
	},
	.mmcrs	= BIT(PPC_MMCR0) | BIT(PPC_MMCR1) | BIT(PPC_MMCRA),
	.fields	= fields,
	.finish	= finish,
};
