// SPDX-License-Identifier: GPL-2.0
#include "reason.h"

void xpmu_vsay(struct xpmu_reason *reason, const char *format, va_list args)
{
	unsigned int room = XPMU_REASON_SIZE - reason->length;
	unsigned int wanted = vsnprintf(reason->text + reason->length, room, format, args);

	if (wanted < room) {
		reason->length += wanted;
	} else {
		reason->length = XPMU_REASON_SIZE - 1;
		memset(reason->text + reason->length - 3, '.', 3);
	}
}

void xpmu_say(struct xpmu_reason *reason, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	xpmu_vsay(reason, format, args);
	va_end(args);
}
