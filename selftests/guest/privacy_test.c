// SPDX-License-Identifier: GPL-2.0
/*
 * An unprivileged user samples a task that keeps entering the kernel, so that
 * skid carries many an overflow there. No kernel address may come out.
 */
#include <sys/syscall.h>

#include "lib/test.h"

#define PARANOID	"/proc/sys/kernel/perf_event_paranoid"
#define ENOUGH		300

#ifdef ONLY_TLB_MISSES
#define EVENT(...)	DATA_MISSES(.sample_period = 3, __VA_ARGS__)
#else
#define EVENT(...)	INSTRUCTIONS(.sample_period = 1009, __VA_ARGS__)
#endif

/* All that PERF_SAMPLE_REGS_INTR has, as far as the stack and instruction pointers */
#if defined(__arm__)
#define REGISTERS	0xffff
#elif defined(__powerpc64__)
#define REGISTERS	0x1ffffffff
#elif defined(__powerpc__)
/* Not r0 and r4 to r12, which Linux itself hands back from a system call as it last used them */
#define REGISTERS	0x1ffffe00e
#else
#define REGISTERS	0x1ff
#endif

FIXTURE(no_kernel_address) {
	char paranoid[16];
	unsigned long kernel;
};

FIXTURE_VARIANT(no_kernel_address)
{
	uint64_t fields;
};

FIXTURE_VARIANT_ADD(no_kernel_address, ip) { PERF_SAMPLE_IP };
FIXTURE_VARIANT_ADD(no_kernel_address, data_address) { PERF_SAMPLE_ADDR };
FIXTURE_VARIANT_ADD(no_kernel_address, call_chain) { PERF_SAMPLE_CALLCHAIN };
FIXTURE_VARIANT_ADD(no_kernel_address, registers) { PERF_SAMPLE_REGS_INTR };

FIXTURE_SETUP(no_kernel_address)
{
	snprintf(self->paranoid, sizeof(self->paranoid), "%s", file_text(PARANOID));
	file_write(PARANOID, "2");

	/* The first symbol may be a per-CPU offset. */
	for (const char *line = file_text("/proc/kallsyms"); line && !self->kernel;
	     line = strchr(line + 1, '\n'))
		self->kernel = strtoul(line, NULL, 16) & ~(~0UL >> 2);
	ASSERT_NE(self->kernel, 0UL);
}

FIXTURE_TEARDOWN_PARENT(no_kernel_address)
{
	file_write(PARANOID, self->paranoid);
}

/* Error numbers and a call chain's marks are small and negative. */
static bool is_kernel_address(uint64_t word, unsigned long kernel)
{
	if (sizeof(long) < sizeof(word) && word >> 32)
		return false;
	return word >= kernel && (unsigned long)-word > 4096;
}

/*
 * The mapping makes TLB misses. The loop's length changes, so that overflows fall all over
 * it, and some further from a system call than they skid: x86 drops the other samples.
 */
static void enter_the_kernel(unsigned int round)
{
	char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	MUST(page != MAP_FAILED);
	*page = 1;
	MUST(!munmap(page, 1));
	for (int i = 0; i < 20; i++) {
		syscall(SYS_getppid);
		spin_inline(2 + 22 * (round % 7));
	}
}

TEST_F(no_kernel_address, in_any_sample)
{
	int fd, samples = 0, leaks = 0;
	struct perf_event_mmap_page *ring;

	/* The buffer is larger than a user may lock. */
	MUST(!setresuid(1000, 1000, 0));
	EXPECT_EQ(event_open(EVENT(), NO_GROUP), -EACCES);
	fd = event_open(EVENT(USER, OFF, .sample_type = variant->fields,
			      .sample_regs_intr = REGISTERS, .exclude_callchain_kernel = 1),
			NO_GROUP);
	ASSERT_GE(fd, 0);
	MUST(!setresuid(0, 0, 0));
	ring = ring_map(fd);

	event_enable(fd);
	for (unsigned int round = 0; samples < ENOUGH && round < 100000; round++) {
		const struct perf_event_header *record;

		enter_the_kernel(round);
		while ((record = ring_next(ring))) {
			const uint64_t *word = (const void *)record;

			if (record->type != PERF_RECORD_SAMPLE)
				continue;
			samples++;
			for (unsigned int i = 1; i < record->size / sizeof(*word); i++)
				if (is_kernel_address(word[i], self->kernel) && leaks++ < 3)
					TH_LOG("word %u: %#llx", i, (unsigned long long)word[i]);
		}
	}
	EXPECT_GE(samples, ENOUGH);
	EXPECT_EQ(leaks, 0);
}

TEST_HARNESS_MAIN
