// SPDX-License-Identifier: GPL-2.0
/*
 * xpmu.boot_as= stages a boot that the rig cannot have, just before the PMU's driver starts.
 * With "kdump", a crashed kernel has left its lockup detector running, and a precise event or one
 * that takes a pair of counters.
 * With "xen-pv", the CPU has the feature flag by which Linux knows a Xen PV guest.
 */
#include <linux/moduleparam.h>
#include <linux/perf_event.h>
#include <linux/string.h>
#include <asm/cpufeature.h>
#include <asm/intel_ds.h>
#include <asm/msr.h>
#include <asm/x86_init.h>

#define COUNTS		(ARCH_PERFMON_EVENTSEL_ENABLE | ARCH_PERFMON_EVENTSEL_OS | \
			 ARCH_PERFMON_EVENTSEL_USR)
#define INTERRUPTS	(COUNTS | ARCH_PERFMON_EVENTSEL_INT)
/* AMD's event 0xfff, which gives its counter to the one before it */
#define MERGES		(ARCH_PERFMON_EVENTSEL_ENABLE | AMD64_EVENTSEL_EVENT)
/* An overflow is a fifth of a second away. */
#define ARMED		(BIT_ULL(48) - 200000000)

static char *boot_as = "";
module_param(boot_as, charp, 0444);
MODULE_PARM_DESC(boot_as, "kdump or xen-pv: have the PMU's driver find what it would there");

static void (*set_up_clock)(void) __initdata;

static void __init leave_intel_running(void)
{
	struct debug_store *store = this_cpu_ptr(&cpu_debug_store);

	wrmsrl(MSR_CORE_PERF_FIXED_CTR1, ARMED);
	wrmsrl(MSR_CORE_PERF_FIXED_CTR_CTRL, 0xb0);
	wrmsrl(MSR_ARCH_PERFMON_PERFCTR0, ARMED);
	wrmsrl(MSR_ARCH_PERFMON_EVENTSEL0, INTERRUPTS | 0x3c);

	wrmsrl(MSR_IA32_DS_AREA, (unsigned long)store);
	wrmsrl(MSR_ARCH_PERFMON_EVENTSEL1, COUNTS | 0xc4);
	wrmsrl(MSR_IA32_PEBS_ENABLE, BIT(1));
	wrmsrl(MSR_CORE_PERF_GLOBAL_CTRL, BIT_ULL(33) | BIT(1) | BIT(0));
}

static void __init leave_amd_running(void)
{
	wrmsrl(MSR_K7_PERFCTR0, ARMED);
	wrmsrl(MSR_K7_EVNTSEL0, INTERRUPTS | 0x76);

	if (boot_cpu_has(X86_FEATURE_ZEN)) {
		wrmsrl(MSR_K7_EVNTSEL3, MERGES);
		wrmsrl(MSR_K7_EVNTSEL2, INTERRUPTS | 0xff03);
	}
}

/* This is late enough that the flag patches no code. */
static void __init stage(void)
{
	set_up_clock();

	if (!strcmp(boot_as, "xen-pv"))
		set_cpu_cap(&boot_cpu_data, X86_FEATURE_XENPV);
	else if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		leave_intel_running();
	else
		leave_amd_running();
}

static int __init intercept(void)
{
	if (*boot_as) {
		set_up_clock = x86_init.timers.setup_percpu_clockev;
		x86_init.timers.setup_percpu_clockev = stage;
	}
	return 0;
}
console_initcall(intercept);

/* clear_cpu_cap() would warn that the code has been patched already. */
static int __init end_pose(void)
{
	if (!strcmp(boot_as, "xen-pv"))
		clear_bit(X86_FEATURE_XENPV, (unsigned long *)boot_cpu_data.x86_capability);
	return 0;
}
pure_initcall(end_pose);
