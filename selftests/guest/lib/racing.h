/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For a test whose CPUs really race. Its guest has the host's clock, by which a sound test can
 * outlast the harness's 30 seconds. The rig's limit on CPU time ends a hang.
 */
#ifndef XPMU_TEST_RACING_H
#define XPMU_TEST_RACING_H

#include <kselftest_harness.h>

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	3600

#endif /* XPMU_TEST_RACING_H */
