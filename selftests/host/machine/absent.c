// SPDX-License-Identifier: GPL-2.0
/* The parts of the core that the host leaves out: no event is shared, and no self-test runs. */
#include <stdlib.h>

#include "core/perf/state.h"

void __xpmu_share_lock(struct xpmu_cpu *own)
{
	abort();
}

void __xpmu_share_unlock(struct xpmu_cpu *own)
{
	abort();
}

void xpmu_share_release(struct xpmu_cpu *own)
{
	abort();
}

void xpmu_isolation_lock(struct xpmu_cpu *own, struct perf_event *event)
{
	abort();
}

bool xpmu_isolation_admit(struct xpmu_cpu *own, struct perf_event *event)
{
	abort();
}

bool xpmu_isolation_wait(struct xpmu_cpu *own, struct perf_event *event)
{
	abort();
}

bool xpmu_selftest_interrupt(struct xpmu_cpu *own)
{
	abort();
}
