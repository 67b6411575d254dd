// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/mman.h>

#include "../../lib/system.h"
#include "sled.h"

static const uint8_t movabs_to_r8[] = { 0x49, 0xb8 };
static const uint8_t clear_r8_and_return[] = { 0x45, 0x31, 0xc0, 0xc3 };

struct sled sled_map(size_t instructions)
{
	size_t size = instructions * SLED_INSN_BYTES + sizeof(clear_r8_and_return);
	uint8_t *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			     0);
	uint8_t *at = code;

	MUST(code != MAP_FAILED);
	for (size_t i = 0; i < instructions; i++, at += SLED_INSN_BYTES) {
		memcpy(at, movabs_to_r8, sizeof(movabs_to_r8));
		memcpy(at + sizeof(movabs_to_r8), &at, sizeof(uint64_t));
	}
	memcpy(at, clear_r8_and_return, sizeof(clear_r8_and_return));
	MUST(!mprotect(code, size, PROT_READ | PROT_EXEC));
	return (struct sled){ .run = (void (*)(void))code, .size = size };
}

/* munmap() would take a debug kernel longer than the latest interrupt. */
void sled_hide(const struct sled *sled)
{
	MUST(!mprotect((void *)sled->run, sled->size, PROT_NONE));
}

bool sled_has_sample(const struct sled *sled, const struct sample *sample)
{
	return sample->regs[PERF_REG_X86_R8] - (uintptr_t)sled->run < sled->size;
}
