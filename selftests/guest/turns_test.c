// SPDX-License-Identifier: GPL-2.0
/*
 * The emulator itself, with CPUs that take turns on one clock: none of them has
 * to wait long, even if the others never halt or yield.
 */
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "lib/test.h"

#define IPIS		100
/* QEMU as shipped takes at least a timer tick, which is 10 ms. */
#define LONGEST_IPI_NS	(200000LL * kernel_cost)
#define RACE_MS		20

FIXTURE(busy) {
	int cpus;
	pid_t spinners[MAX_CPUS];
	/* How often each CPU has been round its loop */
	atomic_uint *rounds;
};

/* The test stays on CPU 0, and each other CPU gets a process that spins. */
FIXTURE_SETUP(busy)
{
	self->cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
	ASSERT_GE(self->cpus, 2);
	ASSERT_LE(self->cpus, MAX_CPUS);
	self->rounds = mmap(NULL, MAX_CPUS * sizeof(*self->rounds), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(self->rounds != MAP_FAILED);

	pin_to_cpu(0);
	for (int cpu = 1; cpu < self->cpus; cpu++) {
		self->spinners[cpu] = fork();
		MUST(self->spinners[cpu] >= 0);
		if (!self->spinners[cpu]) {
			pin_to_cpu(cpu);
			for (;;)
				self->rounds[cpu]++;
		}
		while (!self->rounds[cpu])
			usleep(1000);
	}
}

FIXTURE_TEARDOWN(busy)
{
	for (int cpu = 1; cpu < self->cpus; cpu++) {
		kill(self->spinners[cpu], SIGKILL);
		waitpid(self->spinners[cpu], NULL, 0);
	}
}

/* To read another CPU's running event, the kernel sends it an IPI and spins until it answers. */
TEST_F(busy, ipi_is_answered_in_microseconds)
{
	for (int cpu = 1; cpu < self->cpus; cpu++) {
		int fd = event_open_cpu(CYCLES(), cpu);
		int64_t longest = 0;

		for (int i = 0; i < IPIS; i++) {
			int64_t start = time_in_ns(), took;

			event_read(fd);
			took = time_in_ns() - start;
			longest = took > longest ? took : longest;
		}
		TH_LOG("CPU %d answered within %lld ns", cpu, (long long)longest);
		EXPECT_LT(longest, LONGEST_IPI_NS);
		close(fd);
	}
}

TEST_F(busy, each_cpu_runs_in_each_millisecond)
{
	for (int ms = 0; ms < RACE_MS; ms++) {
		/* A slow kernel's tick alone can take a millisecond of the shared clock. */
		int64_t end = time_in_ns() + (int64_t)MILLION * kernel_cost;
		unsigned int before[MAX_CPUS] = {};

		for (int cpu = 1; cpu < self->cpus; cpu++)
			before[cpu] = self->rounds[cpu];
		while (time_in_ns() < end)
			;
		for (int cpu = 1; cpu < self->cpus; cpu++)
			ASSERT_NE((unsigned int)self->rounds[cpu], before[cpu]);
	}
}

TEST_HARNESS_MAIN
