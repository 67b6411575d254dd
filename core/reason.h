/* SPDX-License-Identifier: GPL-2.0 */
/* The one-line reason that goes with every refusal. */
#ifndef XPMU_REASON_H
#define XPMU_REASON_H

#include "base.h"

#define XPMU_REASON_SIZE	320
#define XPMU_NO_MEMORY		"the kernel is out of memory"

struct xpmu_reason {
	unsigned int length;
	char text[XPMU_REASON_SIZE];
};

static inline void xpmu_reason_clear(struct xpmu_reason *reason)
{
	reason->length = 0;
	reason->text[0] = '\0';
}

/* Append. A line that does not fit ends in "...". */
__printf(2, 3) void xpmu_say(struct xpmu_reason *reason, const char *format, ...);
__printf(2, 0) void xpmu_vsay(struct xpmu_reason *reason, const char *format, va_list args);

/* Append to the reason, and evaluate to @error. */
#define xpmu_refuse(reason, error, ...) (xpmu_say(reason, __VA_ARGS__), (error))

#endif /* XPMU_REASON_H */
