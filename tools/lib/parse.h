/* SPDX-License-Identifier: GPL-2.0 */
/* Event lists, in the syntax of perf -e. */
#ifndef XPMU_PARSE_H
#define XPMU_PARSE_H

#include "model.h"
#include "spec.h"

/* @specs is zeroed, and holds XPMU_LIST_LIMIT. Returns how many there are; 0 for an error. */
unsigned int xpmu_parse(const struct xpmu_model *model, const char *text, struct xpmu_spec *specs,
			struct xpmu_error *error);

#endif /* XPMU_PARSE_H */
