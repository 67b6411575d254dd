// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "missed.h"

const struct explanation explanations[NR_MISSED] = {
	[DOUBT_HUGE_PAGE] = {
		"huge-page", "page",
		"in transparent huge pages that were used, but the kernel cannot say where",
		"give a command to touched or to dirty --method soft-dirty: it gets small pages",
	},
	[DOUBT_HUGETLB] = {
		"hugetlb", "page",
		"in hugetlb pages, whose use this method cannot see",
		"for dirty, use write-protect; for touched, watch from before their first use",
	},
	[DOUBT_SHARED_PAGE] = {
		"shared-page", "page",
		"shared with other processes, whose accesses look the same",
		"let xpmu start the program; it copies 64 MiB at most to tell processes apart",
	},
	[DOUBT_FAULT_AROUND] = {
		"fault-around", "page",
		"mapped in the interval, but perhaps only as neighbours of a page that was used",
		"map the file with MAP_PRIVATE, on Linux 6.7 or later with CONFIG_USERFAULTFD",
	},
	[DOUBT_UNTRACKED] = {
		"untracked", "page",
		"in memory that this method cannot watch: a device's, or a userfaultfd's",
		"under a program's own userfaultfd, dirty works with --method soft-dirty",
	},
	[MISSED_LOST] = {
		"lost", "record",
		"lost to a full buffer",
		"run as root, whose buffers are larger, and under nice -n -20",
		"run it under nice -n -20",
	},
	[MISSED_UNSAMPLED] = {
		"unsampled", "sample",
		"dropped by the driver, as with interrupts off",
		"run it again",
	},
	[MISSED_THROTTLED] = {
		"throttled", "time",
		"the kernel stopped sampling until its next tick",
		/* The rate cannot be set while the percentage is 0. */
		"sysctl -w kernel.perf_cpu_time_max_percent=25 kernel.perf_event_max_sample_rate=100000000 kernel.perf_cpu_time_max_percent=0",
	},
	[MISSED_KERNEL] = {
		"kernel-accesses", "event",
		"limited to user mode, so pages that only system calls used may be missing",
		"run as root, or sysctl -w kernel.perf_event_paranoid=1",
		"give xpmu CAP_PERFMON, or sysctl -w kernel.perf_event_paranoid=1",
	},
	[MISSED_REMAPPED] = {
		"remapped", "fault",
		"at addresses that were counted already, where mremap() may have made room for new pages",
		"set MALLOC_MMAP_MAX_=0, which keeps glibc's realloc() from using mremap()",
	},
	[MISSED_NO_ADDRESS] = {
		"no-address", "sample",
		"with an instruction but no data address, and so in no page's count",
		"use a CPU from Haswell on, which gives the address of every store",
	},
	[MISSED_EVENT] = {
		"event", "event",
		"refused or kept off the PMU, so some misses, as of stores, were not sampled",
		"xpmu why -- xpmu pages ... gives the reason",
	},
	[MISSED_THREADS] = {
		"threads", "thread",
		"out of reach: starting too fast, not stopping, or the kernel's own",
		"let xpmu start the program",
	},
	[MISSED_RECLAIM] = {
		"reclaim", "page",
		"reclaimed on this machine in the interval; a page's history goes with it",
		"free some memory, or shorten the interval",
	},
	[MISSED_FOREIGN] = {
		"foreign-abi", "process",
		"of another ABI, such as a 32-bit one: what it unmapped or moved is missing",
		"build the program for x86-64",
	},
	[MISSED_HIDDEN] = {
		"hidden", "process",
		"not open to this method: not dumpable, or under seccomp",
		"run as root; under seccomp, dirty needs CONFIG_MEM_SOFT_DIRTY",
		"give xpmu CAP_SYS_PTRACE; under seccomp, dirty needs CONFIG_MEM_SOFT_DIRTY",
	},
	[MISSED_DESCRIPTORS] = {
		"descriptors", "process",
		"not fully watched, because xpmu or the process was out of file descriptors",
		"raise the limit with ulimit -n: xpmu needs two for each live process",
	},
	[MISSED_VANISHED] = {
		"vanished", "process",
		"killed before its pages could be looked at",
		"run it again",
	},
	[MISSED_OUTLIVED] = {
		"outlived", "process",
		"ended, but left children that were still running when we were interrupted",
		"let them end, or say with --duration how long to watch",
	},
	[MISSED_INTERVAL] = {
		"no-interval", "process",
		"not watched at all: it ended, or we were interrupted, before the interval began",
		"shorten --delay",
	},
};

const char *remedy_for(enum missed kind)
{
	const struct explanation *why = &explanations[kind];

	return why->remedy_for_root && !geteuid() ? why->remedy_for_root : why->remedy;
}
