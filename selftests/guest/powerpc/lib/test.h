/* SPDX-License-Identifier: GPL-2.0 */
/* All that a test of the software TLB-miss counter includes. */
#ifndef XPMU_TEST_POWERPC_H
#define XPMU_TEST_POWERPC_H

#include "selftests/guest/lib/test.h"
#include "misses.h"
#include "walk.h"

#endif /* XPMU_TEST_POWERPC_H */
