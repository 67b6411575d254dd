// SPDX-License-Identifier: GPL-2.0-or-later
/* AMD's CPUs and their events. An instruction is one cycle and one uop. */
#include "qemu/osdep.h"
#include "model.h"

/* Family 10h adds bits 11:8 of the event, and the guest-only and host-only bits. */
#define SELECT_BITS_10H		(MAKE_64BIT_MASK(32, 4) | MAKE_64BIT_MASK(40, 2))

static const struct pmu_event common[] = {
	{ 0x040, UMASK_HAS, 0x00, PMU_EV_ACCESS },
	{ 0x0c0, UMASK_HAS, 0x00, PMU_EV_INSN },
	{ 0x0c1, UMASK_HAS, 0x00, PMU_EV_INSN },
	{ 0x0c2, UMASK_HAS, 0x00, PMU_EV_BRANCH },
	{ 0x0c4, UMASK_HAS, 0x00, PMU_EV_TAKEN },
	{ 0x0c6, UMASK_HAS, 0x00, PMU_EV_FAR },
	{ 0x0c8, UMASK_HAS, 0x00, PMU_EV_RET },
	{ }
};

static const struct pmu_event dispatch[] = {
	{ 0x029, UMASK_HAS, 0x01, PMU_EV_LOAD },
	{ 0x029, UMASK_HAS, 0x02, PMU_EV_STORE },
	{ }
};

static const struct pmu_event k8[] = {
	{ 0x046, UMASK_HAS, 0x00, PMU_EV_TLB_MISS },
	{ 0x076, UMASK_HAS, 0x00, PMU_EV_INSN },
	{ }
};

/* QEMU's TLB holds 4 KiB pages only, so that is the size of every miss. */
static const struct pmu_event family_10h[] = {
	{ 0x046, UMASK_HAS, 0x01, PMU_EV_TLB_MISS },
	{ 0x076, UMASK_HAS, 0x00, PMU_EV_INSN },
	{ }
};

static const struct pmu_event family_15h[] = {
	{ 0x046, UMASK_HAS, 0x01, PMU_EV_TLB_MISS, 0, 0x07 },
	{ 0x076, UMASK_HAS, 0x00, PMU_EV_INSN, 0, 0x07 },
	{ }
};

static const struct pmu_event zen[] = {
	{ 0x029, UMASK_HAS, 0x04, PMU_EV_ACCESS },
	{ 0x045, UMASK_HAS, 0x10, PMU_EV_TLB_MISS },
	{ 0x076, UMASK_HAS, 0x00, PMU_EV_INSN },
	{ 0x0d1, UMASK_HAS, 0x00, PMU_EV_CONDITIONAL },
	{ }
};

const struct pmu_model pmu_amd_models[] = {
	{
		.name = "k8",
		.events = { common, k8 },
		.amd = true, .counters = 4, .width = 48,
	}, {
		.name = "amd-10h",
		.events = { common, family_10h },
		.amd = true, .counters = 4, .width = 48, .amd_select_bits = SELECT_BITS_10H,
	}, {
		.name = "amd-15h",
		.events = { common, dispatch, family_15h },
		.amd = true, .counters = 6, .width = 48, .amd_select_bits = SELECT_BITS_10H,
	}, {
		.name = "zen",
		.events = { common, dispatch, zen },
		.amd = true, .counters = 6, .width = 48, .amd_select_bits = SELECT_BITS_10H,
	},
	{ }
};
