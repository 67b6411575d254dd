// SPDX-License-Identifier: GPL-2.0
/* Start another kernel by kexec, while events of every kind are sampling at a short period. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../lib/events.h"
#include "../lib/system.h"
#include "../lib/work.h"
#include "lib/cpu.h"
#include "lib/sampler.h"

static void start_sampling(pid_t pid, int cpu)
{
	uint64_t period = 50021ULL * kernel_cost;

	event_enable(sampler_open_at(CYCLES(.sample_period = period), pid, cpu, NO_GROUP).fd);
	if (is_amd())
		return;

	event_enable(sampler_open_at(INSTRUCTIONS(.sample_period = period, .precise_ip = 2), pid,
				     cpu, NO_GROUP).fd);
	event_enable(sampler_open_at(RAW(0xc4, .sample_period = period,
					 .branch_sample_type = PERF_SAMPLE_BRANCH_ANY), pid, cpu,
				     NO_GROUP).fd);
}

int main(int argc, char **argv)
{
	if (argc != 5 || (strcmp(argv[1], "cpus") != 0 && strcmp(argv[1], "task") != 0)) {
		fprintf(stderr, "usage: kexec_busy cpus|task KERNEL INITRD PARAMETERS\n"
			"The first word says whose the events are.\n");
		return 2;
	}

	MUST(!syscall(SYS_kexec_file_load, open(argv[2], O_RDONLY), open(argv[3], O_RDONLY),
		      strlen(argv[4]) + 1, argv[4], 0));
	if (!strcmp(argv[1], "task"))
		start_sampling(0, -1);
	else
		for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
			start_sampling(-1, cpu);

	spin(MILLION);
	MUST(!reboot(RB_KEXEC));
	return 1;
}
