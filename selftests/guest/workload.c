// SPDX-License-Identifier: GPL-2.0
/* Something to profile: 400 million instructions, split 75 to 25 between two functions. */
#include "lib/work.h"

static __attribute__((__noinline__)) void three_quarters(void)
{
	stride_inline(30 * MILLION);
}

static __attribute__((__noinline__)) void one_quarter(void)
{
	stride_inline(10 * MILLION);
}

int main(void)
{
	for (int i = 0; i < 10; i++) {
		three_quarters();
		one_quarter();
	}
	return 0;
}
