// SPDX-License-Identifier: GPL-2.0
#include "../../lib/system.h"
#include "../../lib/work.h"
#include "chain.h"
#include "cpu.h"

#define LINK_BYTES	8L
#define CHAIN_BYTES	((CHAIN_LINKS + 1) * LINK_BYTES)

/* Each link calls the next. After the last comes a jump to the leaf, which returns to that link. */
asm(".pushsection .text\n"
	".balign 8\n"
	"chains:\n"
	".rept 2\n"
	"	.rept 64\n"
	"		call 1f\n"
	"		ret\n"
	"		.balign 8\n"
	"1:\n"
	"	.endr\n"
	"	jmp *%rdi\n"
	"	.balign 8\n"
	".endr\n"
	".popsection");

/* Link 0 is the last, which is the newest on the stack. */
static const char *link_of(enum chain chain, int number)
{
	return chains + chain * CHAIN_BYTES + (CHAIN_LINKS - 1 - number) * LINK_BYTES;
}

void chain_call(enum chain chain, int depth, void (*leaf)(void))
{
	MUST(depth > 0 && depth <= CHAIN_LINKS && depth % 2 == 0);
	((void (*)(void (*)(void)))link_of(chain, depth - 1))(leaf);
}

void chain_judge(struct chain_score *score, const struct sample *sample, enum chain chain,
		 int depth)
{
	bool wrong = false, ends_in_chain = false;
	int links = 0;

	if (!is_in_spin(sample->ip))
		return;

	for (uint64_t i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *entry = &sample->branches[i];

		wrong |= is_kernel_address(entry->from | entry->to);
		ends_in_chain = entry->from - (uintptr_t)chains < 2 * CHAIN_BYTES;
		if (ends_in_chain)
			wrong |= entry->from != (uintptr_t)link_of(chain, links++) ||
				 entry->to != entry->from + LINK_BYTES;
	}

	/* Deeper calls that have since returned, such as libc's, have pushed the oldest out. */
	ends_in_chain &= (int)sample->nr_branches >= this_cpu()->lbr_depth - 6;
	score->samples++;
	if (wrong || links > depth)
		score->wrong++;
	else if (links == depth || ends_in_chain)
		score->whole++;
	else
		score->partial++;
}

struct chain_score chain_score(const struct sampler *sampler, enum chain chain, int depth)
{
	struct chain_score score = {};
	struct sample sample;

	while (sampler_next(sampler, &sample))
		chain_judge(&score, &sample, chain, depth);
	return score;
}
