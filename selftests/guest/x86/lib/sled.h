/* SPDX-License-Identifier: GPL-2.0 */
/* Code without a branch, in a mapping of its own. Each instruction puts its address into R8. */
#ifndef XPMU_TEST_X86_SLED_H
#define XPMU_TEST_X86_SLED_H

#include <stddef.h>

#include "sampler.h"

#define SLED_INSN_BYTES	10

struct sled {
	void (*run)(void);
	size_t size;
};

struct sled sled_map(size_t instructions);
void sled_hide(const struct sled *sled);
bool sled_has_sample(const struct sled *sled, const struct sample *sample);

#endif /* XPMU_TEST_X86_SLED_H */
