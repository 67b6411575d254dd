/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stock driver's helpers, which are built whoever drives: its classifier of
 * branches, and what Intel PT, KVM and RDPMC expect of the core PMU.
 */
#ifndef XPMU_X86_STOCK_H
#define XPMU_X86_STOCK_H

#include "../../../../arch/x86/events/perf_event.h"

#endif /* XPMU_X86_STOCK_H */
