// SPDX-License-Identifier: GPL-2.0-or-later
/* The performance-monitoring interrupt. */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "hw/i386/apic.h"
#include "state.h"

/* Version 4 of the PMU freezes by setting status bits. Earlier ones clear the enable bits. */
static void freeze_lbr(struct x86_pmu *pmu)
{
	if (!(pmu->debugctl & DEBUGCTL_FREEZE_LBR))
		return;
	if (pmu->model->version >= 4)
		pmu->status |= STATUS_LBR_FROZEN;
	else
		pmu->debugctl &= ~DEBUGCTL_LBR;
}

static void freeze_counters(struct x86_pmu *pmu)
{
	if (!(pmu->debugctl & DEBUGCTL_FREEZE_CTR))
		return;
	if (pmu->model->version >= 4)
		pmu->status |= STATUS_CTR_FROZEN;
	else
		pmu->global_ctrl = 0;
	pmu_decode(pmu);
}

/* Requests that come while one is on its way share its interrupt. */
void pmu_request_pmi(struct x86_pmu *pmu)
{
	if (!pmu->pmi_in)
		pmu->pmi_in = 1ULL + pmu->options->skid;
	if (!pmu->options->late_freeze)
		freeze_lbr(pmu);
	freeze_counters(pmu);
}

void pmu_deliver_pmi(struct x86_pmu *pmu)
{
	DeviceState *apic = env_archcpu(pmu->env)->apic_state;
	uint32_t lose = pmu->options->lose_pmi;
	bool locked = qemu_mutex_iothread_locked();

	pmu->pmi_in = 0;
	if (pmu->options->late_freeze)
		freeze_lbr(pmu);
	if (!apic || (lose && ++pmu->pmis % lose == 0))
		return;

	if (!locked)
		qemu_mutex_lock_iothread();
	apic_deliver_pmi(apic, !pmu->model->amd);
	if (!locked)
		qemu_mutex_unlock_iothread();
}
