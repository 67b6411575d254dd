/* SPDX-License-Identifier: GPL-2.0 */
/* xpmu's log of reasons, and where events are in the hardware. */
#ifndef XPMU_TEST_REASONS_H
#define XPMU_TEST_REASONS_H

#define REASON_LOG	"/proc/driver/xpmu"
#define REGISTER_DUMP	"/sys/kernel/debug/xpmu_registers"

/* Check that opening fails with @error, and leaves a reason that ends in @text. */
#define EXPECT_REFUSED(opening, error, text)				\
	do {								\
		EXPECT_EQ(opening, -(error));				\
		EXPECT_TRUE(last_reason_is("refused", text));		\
	} while (0)

/* This process's newest line in the log, or "". */
const char *last_entry(void);

/* Whether that line has this verdict and ends in @text. If not, it is printed. */
int last_reason_is(const char *verdict, const char *text);

#endif /* XPMU_TEST_REASONS_H */
