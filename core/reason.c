// SPDX-License-Identifier: GPL-2.0
#include "reason.h"

void xpmu_say(struct xpmu_reason *reason, const char *format, ...)
{
	unsigned int room = XPMU_REASON_SIZE - reason->length;
	unsigned int wanted;
	va_list args;

	va_start(args, format);
	wanted = vsnprintf(reason->text + reason->length, room, format, args);
	va_end(args);

	if (wanted < room) {
		reason->length += wanted;
	} else {
		reason->length = XPMU_REASON_SIZE - 1;
		memset(reason->text + reason->length - 3, '.', 3);
	}
}
