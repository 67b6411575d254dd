// SPDX-License-Identifier: GPL-2.0
/*
 * The PMU of POWER5 and POWER5+. A counter takes a direct event, or one from the
 * event bus. Each of the bus's four byte lanes comes from one of four muxes:
 *
 *   FPU, ISU0, IFU, ISU1 -- TTM0 --+
 *   IDU, ISU0, storage ---- TTM1 --+-- lane 0 to 3 -- PMC1 to PMC4
 *   LSU0 --------------------------+
 *   LSU1, either word -------------+
 *
 * The raw codes are Linux's, and the layout of MMCR1 is as its arch/powerpc/perf
 * documents it.
 */
#include "power5.h"

#define SELECTOR	GENMASK_ULL(6, 0)
#define ON_BUS		BIT_ULL(7)
#define STORAGE_SEL	GENMASK_ULL(10, 8)
#define BYTE		GENMASK_ULL(14, 12)
#define UNIT		GENMASK_ULL(19, 16)
#define PMC		POWER5_PMC_FIELD

#define PMC5_EVENT	0x500009
#define PMC6_EVENT	0x600005

/* A unit's upper two bits are the lanes' source; for TTM0 and TTM1 the others are its input. */
enum { FPU, ISU0, IFU, ISU1, IDU, ISU0_BY_TTM1 = 6, STORAGE, LSU0, LSU1 = 12 };

#define UNITS	(GENMASK(IDU, FPU) | GENMASK(LSU0, ISU0_BY_TTM1) | BIT(LSU1))

const struct xpmu_resource power5_resources[POWER5_NR_RESOURCES] = {
	[POWER5_TTM0]		= { .name = "TTM0" },
	[POWER5_TTM1]		= { .name = "TTM1" },
	[POWER5_LANE0]		= { .name = "byte lane 0" },
	[POWER5_LANE0 + 1]	= { .name = "byte lane 1" },
	[POWER5_LANE0 + 2]	= { .name = "byte lane 2" },
	[POWER5_LANE0 + 3]	= { .name = "byte lane 3" },
	[POWER5_L2_MUX]		= { .name = "GRS_L2SEL" },
	[POWER5_L3_MUX]		= { .name = "GRS_L3SEL" },
	[POWER5_MEMORY_MUX]	= { .name = "GRS_MCSEL" },
	[POWER5_FABRIC_MUX]	= { .name = "GRS_FABSEL" },
	[POWER5_MARKING]	= { .name = "marking" },
	[POWER5_FILTER]		= PPC_SHARED_FILTER,
};

/* A lane's value is its source, and above that, whether LSU1 gives its low word. */
const struct ppc_field power5_fields[POWER5_NR_RESOURCES] = {
	[POWER5_TTM0]		= { PPC_MMCR1, GENMASK_ULL(63, 62) },
	[POWER5_TTM1]		= { PPC_MMCR1, GENMASK_ULL(61, 60) },
	[POWER5_LANE0]		= { PPC_MMCR1, BIT_ULL(59) | GENMASK_ULL(55, 54) },
	[POWER5_LANE0 + 1]	= { PPC_MMCR1, BIT_ULL(58) | GENMASK_ULL(53, 52) },
	[POWER5_LANE0 + 2]	= { PPC_MMCR1, BIT_ULL(57) | GENMASK_ULL(51, 50) },
	[POWER5_LANE0 + 3]	= { PPC_MMCR1, BIT_ULL(56) | GENMASK_ULL(49, 48) },
	[POWER5_L2_MUX]		= { PPC_MMCR1, GENMASK_ULL(47, 46) },
	[POWER5_L3_MUX]		= { PPC_MMCR1, GENMASK_ULL(45, 44) },
	[POWER5_MEMORY_MUX]	= { PPC_MMCR1, GENMASK_ULL(43, 41) },
	[POWER5_FABRIC_MUX]	= { PPC_MMCR1, GENMASK_ULL(40, 39) },
	[POWER5_MARKING]	= { PPC_MMCRA, PPC_SAMPLE_ENABLE },
	[POWER5_FILTER]		= PPC_SHARED_FILTER_FIELD,
};

/* Selectors that count the same decode or sum of a lane, on two counters. */
static const struct twin {
	u8 pmc[2];
	u8 selector[2];
	bool plus_only;
} twins[] = {
	{ { 1, 4 }, { 0x21, 0x07 }, false }, { { 3, 2 }, { 0x20, 0x07 }, false },
	{ { 1, 4 }, { 0x23, 0x17 }, false }, { { 3, 2 }, { 0x22, 0x17 }, false },
	{ { 1, 4 }, { 0x25, 0x0e }, false }, { { 3, 2 }, { 0x24, 0x0e }, false },
	{ { 1, 4 }, { 0x27, 0x1e }, false }, { { 3, 2 }, { 0x26, 0x1e }, false },
	{ { 1, 3 }, { 0x0d, 0x2e }, true }, { { 1, 3 }, { 0x0e, 0x2f }, true },
	{ { 1, 4 }, { 0x10, 0x28 }, true }, { { 2, 3 }, { 0x10, 0x28 }, true },
	{ { 4, 1 }, { 0x10, 0x28 }, true }, { { 3, 2 }, { 0x10, 0x28 }, true },
};

static const struct power5_detail *detail_of(const struct xpmu_caps *caps)
{
	return ppc_family_of(caps)->detail;
}

static bool is_plus(const struct xpmu_caps *caps)
{
	return detail_of(caps)->is_plus;
}

/* It counts one bit: of lane 0 or 1, or with 0x20, of lane 2 or 3. */
static bool is_single_bit(u64 code)
{
	return code & ON_BUS && (code & 0x58) == 0x40;
}

/* PMC1 and PMC2 see the even lanes, PMC3 and PMC4 the odd ones. */
static u32 nearest_counters(u64 code)
{
	return ppc_get(BYTE, code) & 1 ? PPC_PMCS(3, 4) : PPC_PMCS(1, 2);
}

static u32 counters_for(const struct xpmu_caps *caps, u64 code)
{
	u64 pmc = ppc_get(PMC, code);
	u32 counters = pmc ? PPC_PMC(pmc) : PPC_PMCS(1, 4);

	if (code & ON_BUS && !is_plus(caps) && (!pmc || is_single_bit(code)))
		counters &= nearest_counters(code);
	return counters;
}

static bool needs_marking(const struct power5_detail *detail, u64 code)
{
	for (unsigned int i = 0; i < detail->marked.nr; i++)
		if (power5_covers(detail->marked.item[i], code))
			return true;
	return false;
}

static unsigned int storage_mux(u64 code)
{
	unsigned int bit = code & 7;

	return bit < 3 ? POWER5_L2_MUX : bit < 6 ? POWER5_L3_MUX :
	       bit == 6 ? POWER5_MEMORY_MUX : POWER5_FABRIC_MUX;
}

static int offer_by(struct xpmu_mapping *m, struct xpmu_option option, unsigned int unit)
{
	u64 byte = ppc_get(BYTE, option.code);

	ppc_claim(&option, POWER5_LANE0 + (byte & 3), unit >> 2 | (byte & 4));
	if (unit < LSU0)
		ppc_claim(&option, POWER5_TTM0 + (unit >> 2), unit & 3);
	if (unit == STORAGE)
		ppc_claim(&option, storage_mux(option.code), ppc_get(STORAGE_SEL, option.code));
	return xpmu_offer(m, &option);
}

static int offer(struct xpmu_mapping *m, u64 code)
{
	unsigned int unit = ppc_get(UNIT, code);
	struct xpmu_option option = {
		.code = code,
		.config = code,
		.counters = counters_for(m->caps, code),
	};
	int err;

	if (option.counters & ~m->caps->table->no_filter)
		ppc_claim(&option, POWER5_FILTER, ppc_shared_filter(m));
	if (needs_marking(detail_of(m->caps), code))
		ppc_claim(&option, POWER5_MARKING, 1);

	if (!(code & ON_BUS))
		return xpmu_offer(m, &option);
	if (unit != ISU0 && unit != ISU0_BY_TTM1)
		return offer_by(m, option, unit);

	err = offer_by(m, option, ISU0);
	if (err)
		return err;
	return offer_by(m, option, ISU0_BY_TTM1);
}

static const char *flaw_in(u64 code)
{
	u64 pmc = ppc_get(PMC, code), unit = ppc_get(UNIT, code);
	u64 storage = ppc_get(STORAGE_SEL, code);

	if (code & ~(PMC | UNIT | BYTE | STORAGE_SEL | ON_BUS | SELECTOR))
		return "bits 11 and 15 are reserved";
	if (pmc > 6)
		return "there is no such PMC";
	if (pmc > 4 && code != PMC5_EVENT && code != PMC6_EVENT)
		return "PMC5 and PMC6 count only r500009 and r600005";
	if (!(code & ON_BUS))
		return code & (UNIT | BYTE | STORAGE_SEL) ? "a direct event sets no mux" : NULL;
	if (!(UNITS & BIT(unit)))
		return "there is no such unit";
	if (ppc_get(BYTE, code) > 3 && unit != LSU1)
		return "only LSU1 has bytes 4 to 7";
	if (storage && (unit != STORAGE || (storage > 3 && storage_mux(code) != POWER5_MEMORY_MUX)))
		return "there is no such storage mux setting";
	return NULL;
}

/* The other code for the same count, or 0. */
static u64 twin_of(const struct xpmu_caps *caps, u64 code)
{
	for (unsigned int i = 0; code & ON_BUS && i < 2 * ARRAY_SIZE(twins); i++) {
		const struct twin *twin = &twins[i / 2];
		unsigned int own = i % 2, other = !own;

		if (twin->pmc[own] == ppc_get(PMC, code) &&
		    twin->selector[own] == (code & SELECTOR) && (!twin->plus_only || is_plus(caps)))
			return (code & ~(PMC | SELECTOR)) | xpmu_deposit(PMC, twin->pmc[other]) |
			       twin->selector[other];
	}
	return 0;
}

int power5_decode(struct xpmu_mapping *m, u64 code)
{
	u64 twin = twin_of(m->caps, code);
	int err;

	if (flaw_in(code))
		return xpmu_refuse(m->reason, -EINVAL, "config: %s", flaw_in(code));

	err = offer(m, code);
	if (err || !twin)
		return err;
	return offer(m, twin);
}

/* It adds two bits of a lane, and its counter's adder bit says whether of the upper lanes. */
static bool is_sum(const struct xpmu_caps *caps, u64 code)
{
	u64 selector = code & SELECTOR;

	return code & ON_BUS &&
	       (selector == 0x08 || selector == 0x10 || (selector == 0x28 && is_plus(caps)));
}

/*
 * MMCR1 has, for PMC1 to PMC4 from the top down in each part,
 *
 *   63-39     35-32            31-0
 * | muxes | adder x4 | (7-bit selector, 0) x4 |
 */
void power5_select(struct ppc_image *image, const struct xpmu_caps *caps, unsigned int counter,
		   u64 config)
{
	u64 selector = config & SELECTOR;

	if (counter >= 4)
		return;

	/* POWER5+ can reach across to the other lanes. */
	if (is_single_bit(config) && !(nearest_counters(config) & BIT(counter)))
		selector |= 0x10;
	if (is_sum(caps, config) && ppc_get(BYTE, config) & 2)
		image->mmcr[PPC_MMCR1] |= BIT_ULL(35 - counter);
	image->mmcr[PPC_MMCR1] |= selector << (25 - 8 * counter);
}
