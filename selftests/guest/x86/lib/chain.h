/* SPDX-License-Identifier: GPL-2.0 */
/* Two chains of calls, which give a task a call stack of any depth whose every entry is known. */
#ifndef XPMU_TEST_X86_CHAIN_H
#define XPMU_TEST_X86_CHAIN_H

#include "sampler.h"

#define CHAIN_LINKS	64

enum chain { OUR_CHAIN, THEIR_CHAIN };

/* The code of both */
extern const char chains[];

/* Call @leaf from under the last @depth links of @chain. @depth is even, for the stack's sake. */
void chain_call(enum chain chain, int depth, void (*leaf)(void));

/**
 * struct chain_score - the call stacks of the samples that fell in spin()
 * @samples: how many there were
 * @whole: those that have every link that the LBR has room for, and no other
 * @partial: those that have only the newest few of these, or none
 * @wrong: those that have a link that they were not called from
 */
struct chain_score {
	int samples, whole, partial, wrong;
};

/* Judge a sample that should have @depth links of @chain. Any other than in spin() is ignored. */
void chain_judge(struct chain_score *score, const struct sample *sample, enum chain chain,
		 int depth);
/* Consume and judge all samples. */
struct chain_score chain_score(const struct sampler *sampler, enum chain chain, int depth);

#endif /* XPMU_TEST_X86_CHAIN_H */
