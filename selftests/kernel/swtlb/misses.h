/* SPDX-License-Identifier: GPL-2.0 */
/* The walk that the kernel makes for the tests: a load from each of some vmalloc pages. */
#ifndef XPMU_SELFTESTS_SWTLB_MISSES_H
#define XPMU_SELFTESTS_SWTLB_MISSES_H

#define KERNEL_WALK_PAGES	64
#define KERNEL_WALK_OFFSET	0x124

#endif /* XPMU_SELFTESTS_SWTLB_MISSES_H */
