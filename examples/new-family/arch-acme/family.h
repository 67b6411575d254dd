/* SPDX-License-Identifier: GPL-2.0 */
/* What an Acme table is made of. */
#ifndef XPMU_ACME_FAMILY_H
#define XPMU_ACME_FAMILY_H

#include "core/table.h"

#define ACME_BACKEND	"acme"

/* A raw code is an event's number. */
#define ACME_EVENT	GENMASK(3, 0)
#define ACME_TICKS	0x1	/* one a nanosecond */
#define ACME_SLOW_TICKS	0x2	/* one in 16 of those */

extern const struct xpmu_family acme_family;

#endif /* XPMU_ACME_FAMILY_H */
