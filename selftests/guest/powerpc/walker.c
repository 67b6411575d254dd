// SPDX-License-Identifier: GPL-2.0
/* For perf to watch: three times as many data misses on loads as on stores. */
#include "lib/walk.h"

#define ROUNDS	10

int main(void)
{
	struct course course = course_of(MANY_PAGES);

	walk_flushed(&course, 3 * ROUNDS);
	for (int i = 0; i < ROUNDS; i++) {
		flush_tlb();
		walk_storing(&course, 1);
	}
	return 0;
}
