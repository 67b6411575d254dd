/* SPDX-License-Identifier: GPL-2.0 */
/* Tables are init data. Those of the CPUs that are present are copied out of it. */
#ifndef XPMU_KEEP_H
#define XPMU_KEEP_H

#include "table.h"

/*
 * An enlisted table as it will last, which look-ups return from now on. NULL if its
 * family does not know how to copy it. Callers must take turns.
 */
const struct xpmu_table *xpmu_keep_table(const struct xpmu_table *table);

/* Take the others off the list, before their memory is freed. */
void xpmu_drop_init_tables(void);

/* How much the copies take. */
size_t xpmu_kept_bytes(void);

#endif /* XPMU_KEEP_H */
