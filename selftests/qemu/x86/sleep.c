// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Waking the machine as soon as it has gone to sleep (ACPI's S3). Its clock stands still then, so
 * no alarm could do it. Waking resets the CPUs, and their PMUs with them.
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "sysemu/runstate.h"
#include "state.h"

static void wake(void *unused)
{
	qemu_system_wakeup_request(QEMU_WAKEUP_REASON_OTHER, NULL);
}

/* The machine counts as asleep only after its notifiers have returned. */
static void wake_soon(Notifier *notifier, void *unused)
{
	aio_bh_schedule_oneshot(qemu_get_aio_context(), wake, NULL);
}

void pmu_wake_after_sleep(void)
{
	static Notifier on_sleep;

	if (!on_sleep.notify) {
		on_sleep.notify = wake_soon;
		qemu_register_suspend_notifier(&on_sleep);
	}
}
